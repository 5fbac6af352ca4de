/** Draws labels on a halo of paper, and leaves out any that would cover an earlier one. */
import type { Palette } from "./colours";

interface Dot {
  x: number;
  y: number;
  size: number;
  label?: string | null;
}

const LONGEST = 150; // px

export class Labels {
  private taken: [number, number, number][] = []; // middle, top and half width
  private fitted = new Map<string, [string, number]>();
  private longest = LONGEST;

  constructor(private palette: () => Palette) {}

  /** Sets how wide a label may be, in pixels. */
  limit(longest = LONGEST): void {
    this.longest = longest;
    this.fitted.clear();
  }

  newFrame(): void {
    this.taken = [];
  }

  node = (pen: CanvasRenderingContext2D, { x, y, size, label }: Dot): void => {
    if (!label) return;
    pen.font = `12px ${this.palette().font}`;
    const [text, width] = this.fit(pen, label);
    const top = y + size + 11;
    if (this.claim(x, top, width)) this.write(pen, text, x, top, this.palette().text);
  };

  /** The node under the pointer, and those that the reader chose. */
  marked = (pen: CanvasRenderingContext2D, { x, y, size, label }: Dot): void => {
    const { text, paper, font } = this.palette();
    pen.beginPath();
    pen.arc(x, y, size + 3, 0, 2 * Math.PI);
    pen.lineWidth = 1.5;
    pen.strokeStyle = pen.fillStyle = text;
    pen.stroke();
    if (!label) return;
    pen.font = `600 12px ${font}`;
    const shown = cut(pen, label, Math.min(360, pen.canvas.clientWidth - 30));
    const width = pen.measureText(shown).width + 14;
    pen.beginPath();
    pen.roundRect(x - width / 2, y + size + 5, width, 21, 6);
    pen.fill();
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.fillStyle = paper;
    pen.fillText(shown, x, y + size + 16);
  };

  edge = (pen: CanvasRenderingContext2D, edge: Pick<Dot, "label">, from: Dot, to: Dot): void => {
    if (!edge.label || Math.hypot(to.x - from.x, to.y - from.y) < 40) return;
    pen.font = `italic 11px ${this.palette().font}`;
    const [x, y] = [(from.x + to.x) / 2, (from.y + to.y) / 2];
    if (this.claim(x, y, pen.measureText(edge.label).width)) {
      this.write(pen, edge.label, x, y, this.palette().accent);
    }
  };

  private claim(x: number, y: number, width: number): boolean {
    const half = width / 2 + 3;
    if (this.taken.some(([a, b, c]) => Math.abs(b - y) < 15 && Math.abs(a - x) < c + half)) {
      return false;
    }
    this.taken.push([x, y, half]);
    return true;
  }

  private fit(pen: CanvasRenderingContext2D, label: string): [string, number] {
    let known = this.fitted.get(label);
    if (!known) {
      const text = cut(pen, label, this.longest);
      known = [text, pen.measureText(text).width];
      this.fitted.set(label, known);
    }
    return known;
  }

  private write(pen: CanvasRenderingContext2D, text: string, x: number, y: number, ink: string) {
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.lineJoin = "round";
    pen.lineWidth = 4;
    pen.strokeStyle = this.palette().paper;
    pen.strokeText(text, x, y);
    pen.fillStyle = ink;
    pen.fillText(text, x, y);
  }
}

function cut(pen: CanvasRenderingContext2D, label: string, most: number): string {
  const [letters, width] = [[...label], pen.measureText(label).width];
  const kept = Math.floor((letters.length * most) / width) - 1;
  return width > most ? `${letters.slice(0, kept).join("")}…` : label;
}
