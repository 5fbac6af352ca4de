/** Opens search at once, so that no key is lost and a phone raises its keyboard. */
import { LANDING, openSearch } from "./dialog";

/** A result's link describes its match. The address is left as the page's own, to copy or keep. */
async function landOnMatch(): Promise<void> {
  if (!location.hash.startsWith(LANDING)) return;
  const described = location.hash.slice(LANDING.length);
  history.replaceState(history.state, "", location.pathname + location.search);
  (await import("./landing")).land(described);
}

/** `tabsMade` settles once the page has its tabs, one of which may hold the match. */
export function startSearch(tabsMade: Promise<void>): void {
  void tabsMade.finally(landOnMatch);
  addEventListener("hashchange", landOnMatch);
  const open = (event: Event) => {
    event.preventDefault();
    openSearch();
  };
  document.addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest("[data-tp-search]")) open(event);
  });
  document.addEventListener("keydown", (event) => {
    if (event.isComposing || event.defaultPrevented) return;
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey) {
      if (key === "k" && !event.altKey) open(event);
    } else if (key === "/" && target instanceof HTMLElement) {
      if (!target.isContentEditable && !target.matches("input, textarea, select")) open(event);
    }
  });
}
