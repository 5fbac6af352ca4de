/** The graph as the reader has filtered it. A node is known by its place in `graph.json`. */
import { UndirectedGraph } from "graphology";
import { bidirectional } from "graphology-shortest-path/unweighted";
import { normalised } from "../text";

export interface GraphNode {
  id: string;
  kind: string;
  title: string;
  url: string;
  aliases?: string[];
}

export interface GraphFile {
  nodes: GraphNode[];
  edges: { source: string; target: string; kind: string }[];
}

/** All the edges that lead from one node to another. */
export interface Tie {
  from: number;
  to: number;
  kinds: string[];
}

const UNTYPED = new Set(["link", "embed", "tag", "about", "source"]);

export const isTyped = (kind: string): boolean => !UNTYPED.has(kind);

export class Model {
  readonly nodes: GraphNode[];
  readonly places: Map<string, number>;
  readonly ties: Tie[] = [];
  readonly tiesAt: Tie[][];
  hiddenKinds = new Set<string>();
  hiddenRelations = new Set<string>();
  private names?: string[];
  private titles?: Map<string, number>;

  constructor(file: GraphFile) {
    this.nodes = file.nodes;
    this.places = new Map(file.nodes.map((node, place) => [node.id, place]));
    this.tiesAt = file.nodes.map(() => []);
    const known = new Map<number, Tie>();
    for (const { source, target, kind } of file.edges) {
      const [from, to] = [this.places.get(source), this.places.get(target)];
      if (from === undefined || to === undefined || from === to) continue;
      const key = from * file.nodes.length + to;
      let tie = known.get(key);
      if (!tie) {
        tie = { from, to, kinds: [] };
        known.set(key, tie);
        this.ties.push(tie);
        this.at(from).push(tie);
        this.at(to).push(tie);
      }
      tie.kinds.push(kind);
    }
    // A typed link is also listed as a plain one, which would outlive its relation's filter.
    for (const tie of this.ties) {
      if (tie.kinds.some(isTyped)) tie.kinds = tie.kinds.filter((kind) => kind !== "link");
    }
  }

  node(place: number): GraphNode {
    return this.nodes[place] as GraphNode;
  }

  /** The folder of a note that shares its title with another node; else nothing. */
  distinction(place: number): string {
    this.titles ??= new Map(tally(this.nodes.map((node) => node.title)));
    const { id, kind, title } = this.node(place);
    if (kind !== "note" || this.titles.get(title) === 1) return "";
    return id.slice(0, id.lastIndexOf("/") + 1) || "/";
  }

  at(place: number): Tie[] {
    return this.tiesAt[place] ?? [];
  }

  shows(place: number): boolean {
    return !this.hiddenKinds.has(this.node(place).kind);
  }

  /** The kinds of a tie that pass the filters. */
  kindsOf(tie: Tie): string[] {
    if (!this.shows(tie.from) || !this.shows(tie.to)) return [];
    if (!this.hiddenRelations.size) return tie.kinds;
    return tie.kinds.filter((kind) => !this.hiddenRelations.has(kind));
  }

  /** Each visible neighbour, with the ties to it. */
  neighbours(place: number): Map<number, Tie[]> {
    const found = new Map<number, Tie[]>();
    for (const tie of this.at(place)) {
      const other = tie.from === place ? tie.to : tie.from;
      if (this.kindsOf(tie).length) found.set(other, [...(found.get(other) ?? []), tie]);
    }
    return found;
  }

  /** Visible nodes that hold every word: the best title first, then the best connected. */
  search(query: string, most: number): number[] {
    this.names ??= this.nodes.map(({ title, id, aliases = [] }) =>
      normalised(["", title, ...aliases, id].join("\n")),
    );
    const whole = normalised(query).trim();
    const words = whole.split(/\s+/);
    const found: { place: number; rank: number }[] = [];
    this.names.forEach((name, place) => {
      if (!this.shows(place) || !words.every((word) => name.includes(word))) return;
      const start = name.indexOf(whole);
      const inTitle = start >= 0 && start < name.indexOf("\n", 1);
      const signs = [name.includes(`\n${whole}\n`), name.includes(`\n${whole}`), inTitle];
      found.push({ place, rank: signs.filter(Boolean).length });
    });
    found.sort((a, b) => b.rank - a.rank || this.at(b.place).length - this.at(a.place).length);
    return found.slice(0, most).map(({ place }) => place);
  }

  /** A shortest way over visible edges, whichever way they point; empty if there is none. */
  path(from: number, to: number): number[] {
    const graph = new UndirectedGraph();
    graph.mergeNode(from);
    graph.mergeNode(to);
    for (const tie of this.ties) if (this.kindsOf(tie).length) graph.mergeEdge(tie.from, tie.to);
    return (bidirectional(graph, from, to) ?? []).map(Number);
  }
}

/** Each name with how often it occurs, the commonest first. */
export function tally(names: Iterable<string>): [string, number][] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}
