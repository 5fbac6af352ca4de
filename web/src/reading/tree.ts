/** The navigation tree. Only open folders are drawn, and a long one a stretch at a time. */
import { element, fetchJson, root, say, siteUrl } from "../site";
import { asLeft, store, stored } from "./storage";
import { decoded } from "./urls";

type Entry = [title: string, url: string, children?: Entry[]];

const STRETCH = 60;
const OPEN = `tp-open:${root.pathname}`;
const SCROLL = `tp-scroll:${root.pathname}`;
const here = decoded(location.pathname)
  .slice(decoded(root.pathname).length)
  .replace(/index\.html$/, "")
  .replace(/\/-\d+\/$/, "/"); // a later page of a long list

export function startTree(): void {
  const sidebar = document.querySelector<HTMLElement>(".tp-sidebar");
  if (!sidebar) return;
  for (const place of sidebar.querySelectorAll<HTMLAnchorElement>(".tp-places a")) {
    if (place.href === siteUrl(here)) place.setAttribute("aria-current", "page");
    else if (place.href !== root.href && siteUrl(here).startsWith(place.href)) {
      place.setAttribute("aria-current", "location");
    }
    if (place.hasAttribute("aria-current")) place.closest("details")?.setAttribute("open", "");
  }
  // A phone fetches the tree only once its drawer opens.
  const observer = new ResizeObserver(() => {
    if (!sidebar.offsetWidth) return;
    observer.disconnect();
    plant(sidebar).catch(() => sidebar.setAttribute("data-treeless", ""));
  });
  observer.observe(sidebar);
}

async function plant(sidebar: HTMLElement): Promise<void> {
  const file = sidebar.querySelector<HTMLElement>("[data-tree]")?.dataset.tree;
  const entries = await fetchJson<Entry[]>(file ?? "-/navigation.json");
  if (!entries.length) return;
  const trail = trailIn(entries);
  const open: Set<string> = new Set(
    asLeft("folders", () => [...open]) ?? [...openFolders(), ...trail.map((entry) => entry[1])],
  );
  const tree = element("div", { class: "tp-tree" }, list(entries, new Set(trail), open, 0));
  sidebar.append(tree);
  sidebar.querySelector(".tp-nearby")?.remove();

  tree.scrollTop = Number(stored("sessionStorage", SCROLL));
  addEventListener("pagehide", () => store("sessionStorage", SCROLL, `${tree.scrollTop}`));
  const current = tree.querySelector("[aria-current]")?.closest("li")?.getBoundingClientRect();
  const box = tree.getBoundingClientRect();
  // The top third may lie under the folders that stick there, and the last line is easily missed.
  if (current && (current.top < box.top + box.height / 3 || current.top > box.bottom - 60)) {
    tree.scrollTop += current.top - box.top - box.height / 2;
  }
}

/** The entries from the top down to this page. */
function trailIn(entries: Entry[]): Entry[] {
  for (const entry of entries) {
    if (entry[1] === here) return [entry];
    const below = entry[2] && trailIn(entry[2]);
    if (below?.length) return [entry, ...below];
  }
  return [];
}

function list(entries: Entry[], trail: Set<Entry>, open: Set<string>, depth: number): HTMLElement {
  const place = entries.findIndex((entry) => trail.has(entry));
  const start = Math.max(0, Math.min(place - STRETCH / 2, entries.length - STRETCH));
  const items = (some: Entry[]) => some.map((entry) => item(entry, trail, open, depth));

  const more = (rest: Entry[], earlier: boolean): HTMLElement[] => {
    if (!rest.length) return [];
    const words = earlier
      ? say(`${rest.length} earlier…`, `前面还有 ${rest.length} 项…`)
      : say(`${rest.length} more…`, `后面还有 ${rest.length} 项…`);
    const button = element("button", { type: "button", class: "tp-tree__more" }, words);
    const row = element("li", {}, button);
    button.addEventListener("click", () => {
      const step = 4 * STRETCH;
      const shown = items(earlier ? rest.slice(-step) : rest.slice(0, step));
      if (earlier) row.replaceWith(...more(rest.slice(0, -step), true), ...shown);
      else row.replaceWith(...shown, ...more(rest.slice(step), false));
      shown
        .at(earlier ? -1 : 0)
        ?.querySelector("a")
        ?.focus();
    });
    return [row];
  };

  return element(
    "ul",
    {},
    ...more(entries.slice(0, start), true),
    ...items(entries.slice(start, start + STRETCH)),
    ...more(entries.slice(start + STRETCH), false),
  );
}

function item(entry: Entry, trail: Set<Entry>, open: Set<string>, depth: number): HTMLElement {
  const [title, url, children] = entry;
  const link = element("a", { href: siteUrl(url) }, title);
  if (url === here) link.setAttribute("aria-current", "page");
  if (!children) return element("li", {}, link);

  const toggle = element("button", {
    type: "button",
    class: "tp-icon-button",
    "aria-label": title,
  });
  const head = element("div", { class: "tp-tree__folder", title }, toggle, link);
  head.style.setProperty("--depth", `${depth}`);
  const row = element("li", {}, head);
  let inside: HTMLElement | undefined;
  const show = (shown: boolean) => {
    toggle.setAttribute("aria-expanded", `${shown}`);
    if (shown) inside ??= row.appendChild(list(children, trail, open, depth + 1));
    if (inside) inside.hidden = !shown;
  };
  show(open.has(url));
  toggle.addEventListener("click", () => {
    const shown = toggle.getAttribute("aria-expanded") !== "true";
    show(shown);
    if (!shown) head.scrollIntoView({ block: "nearest" }); // it may have been stuck far below its place
    const folders = openFolders();
    for (const remembered of [folders, open]) {
      if (shown) remembered.add(url);
      else remembered.delete(url);
    }
    store("localStorage", OPEN, [...folders].join("\n"));
  });
  return row;
}

function openFolders(): Set<string> {
  return new Set(stored("localStorage", OPEN)?.split("\n"));
}
