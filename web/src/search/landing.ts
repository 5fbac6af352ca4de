/** Shows the match in a page: in the one that a result opened, or in its preview. */
import { element } from "../site";
import { focus, type Sought, type Span, spans } from "./excerpt";

const UNREAD = "script, style, svg, button, .tp-anchor, .tp-math, .tp-mermaid, .tp-tabs";
const BLOCK = "p, li, td, th, dt, dd, pre, summary, div, h1, h2, h3, h4, h5, h6";
const PASSAGE = 400; // characters around the match in which an opened page marks words

/** Goes to the match that a result's link describes. */
export function land(described: string): void {
  const article = document.querySelector<HTMLElement>(".md-content__inner");
  const sought = soughtIn(described);
  if (!article || !sought) return;
  for (const old of article.querySelectorAll(".tp-found")) old.replaceWith(...old.childNodes);
  article.normalize();
  const match = markMatch(article, sought, PASSAGE);
  if (!match) return;
  match.tabIndex = -1;
  match.focus({ preventScroll: true });
  // Pictures and diagrams above the match take their room late, so follow it until the reader acts.
  const follow = new ResizeObserver(() =>
    match.scrollIntoView({ block: "center", behavior: "instant" }),
  );
  follow.observe(article);
  const stop = () => follow.disconnect();
  for (const act of ["wheel", "pointerdown", "keydown"])
    addEventListener(act, stop, { once: true });
  setTimeout(stop, 5000);
}

export function describe({ terms, ...rest }: Sought): string {
  return encodeURIComponent(JSON.stringify({ ...rest, terms: [...terms] }));
}

function soughtIn(described: string): Sought | undefined {
  try {
    const { terms, phrases, words, lead } = JSON.parse(decodeURIComponent(described));
    return {
      terms: new Map(terms),
      phrases: phrases.map(String),
      words: `${words}`,
      lead: `${lead}`,
    };
  } catch {
    return undefined; // an address that was cut short still opens its page
  }
}

/** Marks the words within `reach` of the best match, unfolds what hides it, and gives its mark. */
export function markMatch(root: HTMLElement, sought: Sought, reach = Infinity) {
  const { text, pieces } = textOf(root);
  const best = focus(text, sought);
  if (best === undefined) return undefined;
  const near = spans(text, sought).filter(({ start }) => Math.abs(start - best) <= reach);
  let match: HTMLElement | undefined;
  let next = 0;
  for (const { node, start, end } of pieces) {
    while ((near[next]?.end ?? Infinity) <= start) next++;
    let [rest, done] = [node, start];
    for (let place = next; (near[place]?.start ?? Infinity) < end; place++) {
      const span = near[place] as Span;
      const from = Math.max(span.start, start);
      const inside = rest.splitText(from - done);
      done = Math.min(span.end, end);
      rest = inside.splitText(done - from);
      if (!inside.data.trim()) continue;
      const mark = element("mark", { class: "tp-found" });
      inside.replaceWith(mark);
      mark.append(inside);
      if (done > best) match ??= mark;
    }
  }
  if (match) unfold(match);
  return match;
}

/** The text of an element, a line to each block, and where each text node stands in it. */
function textOf(root: HTMLElement): { text: string; pieces: (Span & { node: Text })[] } {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const pieces = [];
  let text = "";
  let block: Element | null | undefined;
  while (walker.nextNode()) {
    const node = walker.currentNode as Text;
    if (node.parentElement?.closest(UNREAD)) continue;
    const within = node.parentElement?.closest(BLOCK);
    if (within !== block || node.previousSibling?.nodeName === "BR") text += "\n";
    block = within;
    pieces.push({ node, start: text.length, end: text.length + node.length });
    text += node.data;
  }
  return { text, pieces };
}

function unfold(match: HTMLElement): void {
  for (let box = match.parentElement; box; box = box.parentElement) {
    if (box instanceof HTMLDetailsElement) box.open = true;
    if (box.matches("[role=tabpanel]")) {
      document.getElementById(box.getAttribute("aria-labelledby") ?? "")?.click();
    }
  }
}
