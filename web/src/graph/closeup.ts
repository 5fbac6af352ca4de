/** Places for a neighbourhood or a path, in pixels from the stage's middle, with room for labels. */
import type { Model } from "./model";

export interface Closeup {
  places: Map<number, [number, number]>;
  labelWidth: number;
}

export interface Focus {
  chosen: number[]; // one node, or a path
  /** The nodes to draw, the nearest first, each with the one through which it was reached. */
  reached: Map<number, number>;
}

export const MOST_DRAWN = 300;
const ROW = 46;

export function neighbourhood(model: Model, centre: number, depth: number): Focus {
  const reached = new Map([[centre, centre]]);
  let ring = [centre];
  for (let step = 0; step < depth; step++) {
    const next: number[] = [];
    for (const from of ring) {
      const found = [...model.neighbours(from).keys()].filter((place) => !reached.has(place));
      found.sort((a, b) => model.at(b).length - model.at(a).length);
      for (const place of found.slice(0, MOST_DRAWN - reached.size)) {
        reached.set(place, from);
        next.push(place);
      }
      if (reached.size >= MOST_DRAWN) return { chosen: [centre], reached };
    }
    ring = next;
  }
  return { chosen: [centre], reached };
}

export function closeup({ chosen, reached }: Focus, width: number, height: number): Closeup {
  if (chosen.length > 1) {
    const step = Math.max(ROW, Math.min(120, (height - 40) / (chosen.length - 1)));
    const top = (step * (chosen.length - 1)) / 2;
    const places = chosen.map((place, row): [number, [number, number]] => [
      place,
      [0, top - row * step],
    ]);
    return { places: new Map(places), labelWidth: width };
  }
  // A few nodes spread out to fill the stage. Many keep their size, and run past its edges.
  const column = Math.max(110, Math.min(190, width / 3));
  const row = Math.max(ROW, Math.min(90, (width * height) / column / reached.size / 3));
  const free = cells(reached.size * 2 + 8, column, row, width / height);
  const places: Closeup["places"] = new Map();
  for (const [place, from] of reached) {
    const [x, y] = places.get(from) ?? [0, 0];
    const distance = ([a, b]: [number, number]) => Math.hypot((a - x) / width, (b - y) / height);
    const cell = free.reduce((best, other) => (distance(other) < distance(best) ? other : best));
    free.splice(free.indexOf(cell), 1);
    places.set(place, cell);
  }
  return { places, labelWidth: column - 12 };
}

/** So many cells of a brick pattern, nearest to the middle first. */
function cells(count: number, column: number, row: number, aspect: number): [number, number][] {
  const reach = Math.ceil(Math.sqrt(count)) + 2;
  const all: [number, number][] = [];
  for (let y = -2 * reach; y <= 2 * reach; y++) {
    // Each row is shifted its own way, so that an edge seldom runs through a third node.
    const shift = (y * 0.5 + y * y * y * 0.087) % 1;
    for (let x = -reach; x <= reach; x++) {
      // The chosen node's label is wider than the others, so it gets more room.
      if (y || !x || Math.abs(x) > 1) all.push([(x + shift) * column, y * row]);
    }
  }
  const far = ([x, y]: [number, number]) => Math.hypot(x / aspect, y);
  return all.sort((a, b) => far(a) - far(b)).slice(0, count);
}
