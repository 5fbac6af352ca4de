/** Runs on every page, so it only looks for the explorer. */
export function startGraphs(): void {
  const host = document.querySelector<HTMLElement>("[data-tp-explorer]");
  if (host) import("./open").then(({ openExplorer }) => openExplorer(host));
}
