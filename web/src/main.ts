import { startGraphs } from "./graph/start";
import { reloadOnChange } from "./live";
import { startSearch } from "./search/start";

startSearch();
startGraphs();
reloadOnChange();
