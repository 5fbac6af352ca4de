/** Shows a linked note, or a footnote, beside a link that is hovered or focused. */
import { element, root } from "../site";
import { enrich } from "./prose";
import { targetOf } from "./urls";

const LINKS = ".md-content :is(a.tp-link, .footnote-ref a)";
const [SHOW_AFTER, HIDE_AFTER] = [300, 200]; // milliseconds
const [GAP, TALLEST] = [8, 360]; // pixels

const pages = new Map<string, Promise<Document | null>>();
let wanted: HTMLAnchorElement | null = null;
let shown: { link: HTMLElement; card: HTMLElement } | null = null;
let timer = 0;

export function startPreviews(): void {
  document.addEventListener("pointerover", ({ target, pointerType }) => {
    if (pointerType !== "touch") aimAt(target as Element);
  });
  document.addEventListener("focusin", ({ target }) => {
    if ((target as Element).matches(":focus-visible")) aimAt(target as Element);
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && dismiss());
  document.addEventListener("click", ({ target }) => {
    if (!shown?.card.contains(target as Node) || (target as Element).closest("a")) dismiss();
  });
  addEventListener("scroll", () => shown && place(shown.card, shown.link), { passive: true });
}

function aimAt(target: Element): void {
  if (shown?.card.contains(target)) {
    clearTimeout(timer);
    wanted = shown.link as HTMLAnchorElement;
    return;
  }
  const link = target.closest<HTMLAnchorElement>(LINKS);
  if (link === wanted) return;
  wanted = link;
  clearTimeout(timer);
  if (!link) timer = setTimeout(hide, HIDE_AFTER);
  else if (link !== shown?.link) timer = setTimeout(() => show(link), SHOW_AFTER);
}

function dismiss(): void {
  clearTimeout(timer);
  wanted = null;
  hide();
}

function hide(): void {
  shown?.link.removeAttribute("aria-describedby");
  shown?.card.remove();
  shown = null;
}

async function show(link: HTMLAnchorElement): Promise<void> {
  const parts = link.closest(".footnote-ref") ? footnote(link) : await note(link);
  if (wanted !== link) return;
  hide();
  if (!parts) return;
  const card = element(
    "div",
    { class: "tp-preview md-typeset", id: "tp:preview", role: "tooltip" },
    ...parts,
  );
  // Tab goes on through the page; the card is only to be read.
  for (const stop of card.querySelectorAll("a, summary, [tabindex]"))
    stop.setAttribute("tabindex", "-1");
  document.body.append(card);
  link.setAttribute("aria-describedby", card.id);
  shown = { link, card };
  const settle = () => {
    place(card, link);
    const aimed = card.querySelector(".tp-aimed");
    if (aimed)
      card.scrollTop += aimed.getBoundingClientRect().top - card.getBoundingClientRect().top - 16;
  };
  settle();
  await enrich(card);
  settle();
}

function footnote(link: HTMLAnchorElement): Node[] | null {
  const text = targetOf(link)?.cloneNode(true) as HTMLElement | undefined;
  if (!text) return null;
  for (const back of text.querySelectorAll(".footnote-backref")) back.remove();
  for (const named of text.querySelectorAll("[id]")) named.removeAttribute("id");
  return [element("div", { class: "tp-body" }, ...text.childNodes)];
}

async function note(link: HTMLAnchorElement): Promise<Node[] | null> {
  const url = link.origin + link.pathname;
  if (!url.startsWith(root.href)) return null;
  const page = (await pageAt(url))?.cloneNode(true) as Document | undefined;
  const title = page?.querySelector(".md-content h1");
  if (!page || !title) return null;
  const body = page.querySelector(".tp-body");

  let aimed = targetOf(link, page);
  if (aimed?.matches(".tp-block") && aimed.parentElement !== body) aimed = aimed.parentElement;
  aimed?.classList.add("tp-aimed");
  for (let fold = aimed?.closest("details"); fold; fold = fold.parentElement?.closest("details"))
    fold.open = true;

  for (const frame of page.querySelectorAll("iframe")) frame.remove();
  for (const named of page.querySelectorAll("[id]")) named.removeAttribute("id");
  for (const name of ["href", "src"]) {
    for (const part of page.querySelectorAll(`.md-content [${name}]`)) {
      try {
        part.setAttribute(name, new URL(part.getAttribute(name) ?? "", url).href);
      } catch {
        part.removeAttribute(name);
      }
    }
  }
  return body ? [title, body] : [title];
}

/** A page of this site, fetched once. Change only a copy of it. */
export async function pageAt(url: string): Promise<Document | null | undefined> {
  if (!pages.has(url)) pages.set(url, fetchPage(url));
  return pages.get(url);
}

async function fetchPage(url: string): Promise<Document | null> {
  try {
    const response = await fetch(url);
    if (response.ok) return new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {} // offline: the link is still a link
  pages.delete(url);
  return null;
}

function place(card: HTMLElement, link: HTMLElement): void {
  const box = link.getBoundingClientRect();
  const [above, below] = [box.top - 2 * GAP, innerHeight - box.bottom - 2 * GAP];
  const under = below >= Math.min(TALLEST, card.scrollHeight) || below >= above;
  const rightmost = document.documentElement.clientWidth - card.offsetWidth - GAP;
  Object.assign(card.style, {
    left: `${Math.max(GAP, Math.min(box.left, rightmost))}px`,
    top: under ? `${box.bottom + GAP}px` : "",
    bottom: under ? "" : `${innerHeight - box.top + GAP}px`,
    maxHeight: `${Math.min(TALLEST, under ? below : above)}px`,
  });
}
