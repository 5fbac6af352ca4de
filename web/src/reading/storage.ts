/** What the browser remembers for a reader. */

type Store = "localStorage" | "sessionStorage";

// A browser may refuse storage, even the naming of it; the page then merely forgets.
export function stored(where: Store, key: string): string | null {
  try {
    return window[where].getItem(key);
  } catch {
    return null;
  }
}

export function store(where: Store, key: string, value: string): void {
  try {
    window[where].setItem(key, value);
  } catch {}
}

/** Saves `state()` when the page is left. After Back or Forward, returns what was saved. */
export function asLeft<State>(name: string, state: () => State): State | undefined {
  const key = `tp-left:${name}:${location.pathname}`;
  addEventListener("pagehide", () => store("sessionStorage", key, JSON.stringify(state())));
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const saved = visit?.type === "back_forward" && stored("sessionStorage", key);
  return saved ? JSON.parse(saved) : undefined;
}
