/** A part of a URL as it was written, even if it has a stray `%`. */
export function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** The element that a link's `#fragment` names. */
export function targetOf(link: HTMLAnchorElement, page: Document = document): HTMLElement | null {
  const id = link.hash.slice(1);
  return id ? (page.getElementById(id) ?? page.getElementById(decoded(id))) : null;
}
