/** A worker that finds communities and positions. The same graph always gives the same picture. */
import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { UndirectedGraph } from "graphology";
import louvain from "graphology-communities-louvain";

export interface Question {
  count: number;
  pairs: [number, number][];
}

export interface Layout {
  positions: Float32Array; // x and y of each node
  communities: Int32Array; // -1 for a node with no edge
  settled: boolean;
}

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
// A graph with more nodes than this first shows its starting places. There is only that one draft:
// each report makes the page index and draw everything again.
const DRAFT_FROM = 500;

self.onmessage = ({ data: { count, pairs } }: MessageEvent<Question>) => {
  const graph = new UndirectedGraph();
  for (const [from, to] of pairs) graph.mergeEdge(from, to);
  const communities = new Int32Array(count).fill(-1);
  const groups = new Map<number, number[]>();
  const found = graph.size ? louvain(graph, { randomWalk: false }) : {};
  for (const [key, community] of Object.entries(found)) {
    communities[Number(key)] = community;
    if (!groups.get(community)?.push(Number(key))) groups.set(community, [Number(key)]);
  }

  const bodies = startingPlaces([...groups.values()].sort((a, b) => b.length - a.length));
  const byPlace = new Map(bodies.map((body) => [String(body.place), body]));
  const links = graph.mapEdges((_, __, from, to) => ({
    source: byPlace.get(from) as Body,
    target: byPlace.get(to) as Body,
  }));
  // Weak ties between communities let them stand apart instead of knotting into one ball.
  const strength = ({ source, target }: (typeof links)[number]) =>
    (communities[source.place] === communities[target.place] ? 1 : count > 150 ? 0.12 : 0.6) /
    Math.min(graph.degree(source.place), graph.degree(target.place));
  // Each tick costs more in a larger graph, whose picture also owes more to its starting places.
  const ticks = Math.max(30, Math.min(300, Math.round(250_000 / bodies.length)));
  const simulation = forceSimulation(bodies)
    .stop()
    .alphaDecay(1 - 0.005 ** (1 / ticks))
    .force("links", forceLink(links).distance(40).strength(strength))
    .force("apart", forceManyBody().strength(-90).theta(1.2))
    .force("x", forceX().strength(0.06))
    .force("y", forceY().strength(0.09));

  const report = (settled: boolean) =>
    postMessage({ positions: positions(bodies, communities), communities, settled } as Layout);
  if (bodies.length > DRAFT_FROM) report(false);
  simulation.tick(ticks);
  report(true);
};

interface Body {
  place: number;
  x: number;
  y: number;
}

/** Each community starts as a disc on a spiral, so that few ticks are needed. */
function startingPlaces(groups: number[][]): Body[] {
  let before = 0;
  return groups.flatMap((members, turn) => {
    const far = turn ? 24 * Math.sqrt(before + members.length / 2) : 0;
    before += members.length;
    return members.map((place, index) => {
      const near = 14 * Math.sqrt(index + 0.5);
      return {
        place,
        x: far * Math.cos(turn * GOLDEN_ANGLE) + near * Math.cos(index * GOLDEN_ANGLE),
        y: far * Math.sin(turn * GOLDEN_ANGLE) + near * Math.sin(index * GOLDEN_ANGLE),
      };
    });
  });
}

/** Nodes with no edge cost the simulation nothing: they form a belt around the rest. */
function positions(bodies: Body[], communities: Int32Array): Float32Array {
  const ASPECT = 1.35;
  const all = new Float32Array(communities.length * 2);
  let reach = 0;
  for (const { place, x, y } of bodies) {
    all.set([x, y], place * 2);
    reach = Math.max(reach, Math.hypot(x / ASPECT, y));
  }
  let index = 0;
  communities.forEach((community, place) => {
    if (community >= 0) return;
    const far = Math.sqrt((reach + 25) ** 2 + 300 * index);
    const angle = index++ * GOLDEN_ANGLE;
    all.set([ASPECT * far * Math.cos(angle), far * Math.sin(angle)], place * 2);
  });
  return all;
}
