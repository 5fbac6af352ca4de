/** Diagrams. A bundle of its own; each type of diagram is a chunk, fetched when first drawn. */
import mermaid from "mermaid";
import { say } from "../site";

const SMALLEST_SCALE = 0.6; // a wider diagram scrolls, so that its words can still be read

let queue = Promise.resolve();

new MutationObserver(() => {
  void draw([...document.querySelectorAll<HTMLElement>(".tp-mermaid[data-drawn]")]);
}).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });

export function draw(diagrams: HTMLElement[]): Promise<void> {
  queue = queue.then(async () => {
    configure();
    for (const diagram of diagrams) {
      try {
        const image = await picture(diagram.querySelector("code")?.textContent ?? "");
        diagram.querySelector("img")?.remove();
        diagram.append(image);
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

// An image, not inline SVG: whatever a note puts in a diagram can then run no script, fetch
// nothing and restyle nothing.
async function picture(source: string): Promise<HTMLImageElement> {
  const { svg } = await mermaid.render("diagram", source);
  const drawing = new DOMParser().parseFromString(svg, "text/html").querySelector("svg");
  if (!drawing) throw new Error();
  const image = new Image();
  const { width, height } = drawing.viewBox.baseVal;
  if (width && height) {
    drawing.setAttribute("width", `${width}`);
    drawing.setAttribute("height", `${height}`);
    image.style.minWidth = `${Math.round(width * SMALLEST_SCALE)}px`;
  }
  const described = [...drawing.querySelectorAll(":scope > title, :scope > desc")];
  image.alt = described.map((part) => part.textContent).join(" ") || source.trim();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(drawing))}`;
  await image.decode();
  return image;
}

function configure(): void {
  const style = getComputedStyle(document.body);
  const brush = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  // Painted and read back, since a palette's colours come in notations that Mermaid cannot mix.
  const colour = (name: string) => {
    const value = style.getPropertyValue(`--tp-${name}`).trim();
    if (value.startsWith("#") || !brush) return value;
    brush.fillStyle = value;
    brush.fillRect(0, 0, 1, 1);
    return `rgb(${brush.getImageData(0, 0, 1, 1).data.slice(0, 3).join(", ")})`;
  };
  const series = ["accent", "warn", "info", "violet", "bad", "good", "muted"];
  mermaid.initialize({
    startOnLoad: false,
    securityLevel: "strict",
    suppressErrorRendering: true,
    theme: "base",
    themeVariables: {
      darkMode: document.body.dataset.mdColorScheme === "slate",
      background: colour("bg"),
      primaryColor: colour("accent-soft"),
      primaryBorderColor: colour("accent"),
      primaryTextColor: colour("text"),
      secondaryColor: colour("sunken"),
      tertiaryColor: colour("surface"),
      lineColor: colour("muted"),
      textColor: colour("text"),
      edgeLabelBackground: colour("bg"),
      clusterBorder: colour("line"),
      noteBkgColor: colour("mark"),
      noteTextColor: colour("text"),
      pieSectionTextColor: colour("bg"),
      pieOpacity: "1",
      ...Object.fromEntries(series.map((name, place) => [`pie${place + 1}`, colour(name)])),
    },
  });
}
