/** Runs on every page, so it only listens: all the rest loads when search is opened. */
export function startSearch(): void {
  // Keys typed while the code is on its way belong to the query.
  let early: string | undefined;
  const open = async (event: Event) => {
    event.preventDefault();
    if (early !== undefined) return;
    early = "";
    try {
      (await import("./dialog")).openSearch(early);
    } finally {
      early = undefined;
    }
  };
  document.addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest("[data-tp-search]")) open(event);
  });
  document.addEventListener("keydown", (event) => {
    if (event.isComposing || event.defaultPrevented) return;
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey) {
      if (key === "k" && !event.altKey) open(event);
    } else if (early !== undefined && key.length === 1) {
      event.preventDefault();
      early += key;
    } else if (key === "/" && target instanceof HTMLElement) {
      if (!target.isContentEditable && !target.matches("input, textarea, select")) open(event);
    }
  });
}
