/** Where this site stands, and what language it speaks. */

/** The site's root, under whatever sub-path it is hosted. Our bundles are in `-/assets/<name>/`. */
export const root = new URL("../../../", import.meta.url);

export function siteUrl(path: string): string {
  return new URL(`./${path}`, root).href;
}

/** What the server said of itself under `name`, in this page's `Server-Timing` header. */
export function announced(name: string): string | undefined {
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return visit?.serverTiming?.find((timing) => timing.name === name)?.description;
}

export function say(english: string, chinese: string): string {
  return document.documentElement.lang.startsWith("zh") ? chinese : english;
}

/** An element. Children that are strings stay text, so that no note can inject markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export async function fetchJson<Data>(path: string): Promise<Data> {
  const response = await fetch(siteUrl(path));
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response.json();
}
