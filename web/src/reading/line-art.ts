/** Marks pictures drawn on a clear ground, so that the styles can keep them legible. */

const SIDE = 64; // pixels of the copy that is looked at

export function watchLineArt(text: HTMLElement): void {
  for (const image of text.querySelectorAll<HTMLImageElement>(".tp-body img")) {
    // A browser does not let a page read another site's picture, and a JPEG has no clear ground.
    const readable = image.src.startsWith(`${location.origin}/`) || image.src.startsWith("data:");
    if (!readable || /\.jpe?g(#|$)/i.test(image.src) || image.closest("[class*=tp-drawing]"))
      continue;
    const mark = () => image.setAttribute("data-ink", inkOf(image));
    if (image.complete) mark();
    else image.addEventListener("load", mark, { once: true });
  }
}

/** "black" or "white" for one-colour art, "dark" for coloured art with dark lines, else "". */
function inkOf(image: HTMLImageElement): string {
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  const brush = canvas.getContext("2d", { willReadFrequently: true });
  let pixels: Uint8ClampedArray;
  try {
    if (!brush) return "";
    brush.drawImage(image, 0, 0, SIDE, SIDE);
    pixels = brush.getImageData(0, 0, SIDE, SIDE).data;
  } catch {
    return ""; // a broken picture
  }
  let [ink, dark, white] = [0, 0, 0];
  for (let place = 0; place < pixels.length; place += 4) {
    const [red = 0, green = 0, blue = 0, alpha = 0] = pixels.subarray(place, place + 4);
    const weight = alpha / 255;
    ink += weight;
    if (Math.max(red, green, blue) < 110) dark += weight;
    if (Math.min(red, green, blue) > 225) white += weight;
  }
  const covered = ink / SIDE ** 2;
  // A screenshot is clear only at its corners and in its shadow.
  if (!ink || covered > 0.7) return "";
  if (dark > 0.97 * ink) return "black";
  if (white > 0.97 * ink && covered < 0.4) return "white";
  return dark > 0.08 * ink && covered < 0.55 ? "dark" : "";
}
