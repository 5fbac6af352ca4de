import { startGraphs } from "./graph/start";
import { reloadOnChange } from "./live";
import { landOnOldAnchor } from "./oldAnchors";
import { startContents } from "./reading/contents";
import { startPreviews } from "./reading/previews";
import { startProse } from "./reading/prose";
import { startTree } from "./reading/tree";
import { startResults } from "./results/start";
import { startSearch } from "./search/start";

startTree();
startProse();
void startResults();
startContents();
startPreviews();
startSearch();
startGraphs();
landOnOldAnchor();
reloadOnChange();
