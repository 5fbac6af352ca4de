/** Opens search at once, so that no key is lost and a phone raises its keyboard. */
import { openSearch } from "./dialog";

export function startSearch(): void {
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
