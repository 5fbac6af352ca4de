/** Diagrams. A bundle of its own; each type of diagram is a chunk, fetched when first drawn. */
import mermaid from "mermaid";
import { element, say } from "../site";
import { diagramColours } from "./diagram-colours";
import { linksOver } from "./diagram-links";

const SMALLEST_SCALE = 0.6; // a wider diagram scrolls, so that its words can still be read
const GANTT_WIDTH = 760; // pixels; left alone, a chart is as wide as the window and is then shrunk

let queue = Promise.resolve();

new MutationObserver(() => {
  void draw([...document.querySelectorAll<HTMLElement>(".tp-mermaid[data-drawn]")]);
}).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });

export function draw(diagrams: HTMLElement[]): Promise<void> {
  queue = queue.then(async () => {
    mermaid.initialize({
      startOnLoad: false,
      securityLevel: "strict",
      suppressErrorRendering: true,
      theme: "base",
      gantt: { useWidth: GANTT_WIDTH },
      ...diagramColours(),
    });
    for (const diagram of diagrams) {
      try {
        const source = diagram.querySelector("code")?.textContent ?? "";
        const drawing = await drawingOf(source);
        const image = await picture(drawing, source);
        const sheet = element("span", { class: "tp-mermaid__sheet" }, image);
        sheet.style.minWidth = `${Math.round(drawing.viewBox.baseVal.width * SMALLEST_SCALE)}px`;
        sheet.append(...linksOver(drawing, diagram));
        diagram.querySelector(".tp-mermaid__sheet")?.remove();
        diagram.append(sheet);
        // The picture loaded before it was in the page, so the page has not heard of it.
        image.dispatchEvent(new Event("load"));
        diagram.setAttribute("data-drawn", "");
      } catch (error) {
        const reason = error instanceof Error ? error.message.split("\n")[0] : "";
        diagram.dataset.failed =
          say("This diagram could not be drawn. ", "无法绘制此图。") + reason;
      }
    }
  });
  return queue;
}

async function drawingOf(source: string): Promise<SVGSVGElement> {
  const { svg } = await mermaid.render("diagram", source);
  const drawing = new DOMParser().parseFromString(svg, "text/html").querySelector("svg");
  if (!drawing) throw new Error();
  const { width, height } = drawing.viewBox.baseVal;
  if (width && height) {
    drawing.setAttribute("width", `${width}`);
    drawing.setAttribute("height", `${height}`);
  }
  return drawing;
}

// An image, not inline SVG: whatever a note puts in a diagram can then run no script, fetch
// nothing and restyle nothing.
async function picture(drawing: SVGSVGElement, source: string): Promise<HTMLImageElement> {
  const image = new Image();
  const described = [...drawing.querySelectorAll(":scope > title, :scope > desc")];
  image.alt = described.map((part) => part.textContent).join(" ") || source.trim();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(drawing))}`;
  await image.decode();
  return image;
}
