/** The pane beside the results: the chosen result's page, scrolled to the match. */
import { pageAt } from "../reading/previews";
import { element } from "../site";
import { marked, type Sought } from "./excerpt";
import { markMatch } from "./landing";

export interface Subject {
  title: string;
  text: string;
  sought: Sought;
  /** The note's page. A fact has none: its text is all of it. */
  page?: string;
  /** Whether the match is the note's name, so that the note is shown from its top. */
  named: boolean;
  /** Whether the page is too large to download before the reader turns to it. */
  large: boolean;
}

// These would download files, some from other sites, for a result that was only glanced at.
const MEDIA = "img, picture, video, audio, iframe, object, embed, .tp-mermaid";

let turn = 0;

/** Shows the page, or the passage that search already has if the page is not to be had. */
export async function preview(pane: HTMLElement, subject: Subject, asked: boolean): Promise<void> {
  const mine = ++turn;
  const { title, text, sought, page, named, large } = subject;
  const lines = text.split("\n").filter((line) => line.trim());
  const show = (parts: Element[]) => {
    const sheet = element("div", { class: "md-typeset" }, ...parts);
    pane.replaceChildren(element("strong", {}, ...marked(title, sought)), sheet);
    const match = markMatch(sheet, sought);
    pane.scrollTop = 0;
    if (!match || named) return;
    const below = match.getBoundingClientRect().top - pane.getBoundingClientRect().top;
    pane.scrollTop = below - pane.clientHeight / 3;
  };
  show(lines.map((line) => element("p", {}, line)));
  if (!page || (large && !asked)) return;
  const body = (await pageAt(page))?.querySelector(".tp-body");
  if (body && mine === turn) show([onlyToRead(body)]);
}

/** A copy with nothing to download, follow or focus, and no id that the page also has. */
function onlyToRead(body: Element): Element {
  const copy = body.cloneNode(true) as Element;
  for (const media of copy.querySelectorAll(MEDIA)) media.remove();
  for (const part of copy.querySelectorAll("*")) {
    for (const name of ["id", "href", "tabindex"]) part.removeAttribute(name);
    if (part.matches("summary, button, input")) part.setAttribute("tabindex", "-1");
    if (part.matches("input")) part.setAttribute("aria-hidden", "true");
  }
  return copy;
}
