/** Lays links over the nodes of a diagram that name notes. The build has resolved them. */
import { element } from "../site";

export function linksOver(drawing: SVGSVGElement, diagram: HTMLElement): HTMLElement[] {
  const list = diagram.nextElementSibling;
  if (!(list instanceof HTMLElement && list.matches(".tp-diagram-links"))) return [];
  const waiting = new Set(list.querySelectorAll<HTMLElement>("[data-node]:has(a)"));

  // A node has a size only while it is in a page. The shadow root keeps its styles out of ours.
  const stage = element("div", { style: "position: fixed; visibility: hidden" });
  const copy = stage.attachShadow({ mode: "open" }).appendChild(drawing.cloneNode(true));
  document.body.append(stage);
  const whole = (copy as Element).getBoundingClientRect();
  const links: HTMLElement[] = [];
  for (const node of (copy as Element).querySelectorAll(".node")) {
    const entry = [...waiting].find(({ dataset }) => dataset.node === node.textContent.trim());
    if (!entry) continue;
    waiting.delete(entry);
    const link = element("a", {
      class: "tp-link",
      href: entry.querySelector("a")?.href ?? "",
      "aria-label": entry.textContent,
    });
    const box = node.getBoundingClientRect();
    Object.assign(link.style, {
      left: `${(100 * (box.left - whole.left)) / whole.width}%`,
      top: `${(100 * (box.top - whole.top)) / whole.height}%`,
      width: `${(100 * box.width) / whole.width}%`,
      height: `${(100 * box.height) / whole.height}%`,
    });
    links.push(link);
  }
  stage.remove();
  list.hidden = !waiting.size;
  return links;
}
