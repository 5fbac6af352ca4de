/** Marks, in the page's contents, the section being read. */
import { targetOf } from "./urls";

const READING_LINE = 120; // pixels from the top of the window

export function startContents(): void {
  const contents = document.querySelector<HTMLElement>(".tp-toc");
  if (!contents) return;
  contents.addEventListener("click", ({ target }) => {
    if ((target as Element).closest("a") && contents.matches(":popover-open"))
      contents.hidePopover();
  });

  const sections = [...contents.querySelectorAll("a")].map((link) => ({
    link,
    heading: targetOf(link),
  }));
  let marked: HTMLElement | undefined;
  const mark = () => {
    // The last sections may be too short ever to reach the line.
    const atEnd = scrollY > 0 && innerHeight + scrollY >= document.documentElement.scrollHeight - 2;
    let current = sections[0]?.link;
    for (const { link, heading } of sections) {
      if (!heading?.offsetParent) continue;
      const { top } = heading.getBoundingClientRect();
      if (top > (atEnd ? innerHeight : READING_LINE)) break;
      current = link;
      if (atEnd && top > 0 && link.hash === location.hash) break;
    }
    if (current === marked) return;
    marked?.removeAttribute("aria-current");
    marked = current;
    marked?.setAttribute("aria-current", "location");
    if (marked) keepInSight(marked);
  };
  addEventListener("scroll", mark, { passive: true });
  addEventListener("hashchange", mark);
  mark();
}

function keepInSight(link: HTMLElement): void {
  const rail = link.closest(".tp-rail");
  if (!rail || rail.scrollHeight <= rail.clientHeight || !scrollY) return;
  const [inner, outer] = [link.getBoundingClientRect(), rail.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    rail.scrollTop += inner.top - outer.top - outer.height / 2;
  }
}
