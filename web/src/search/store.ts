/** The files under `-/search/`, each fetched when it is first needed. */
import { siteUrl } from "../site";
import { readShard, type Shard, shardOf } from "./shard";

export interface Passage {
  title: string;
  /** A note's other names, its file name among them. */
  aliases: string[];
  url: string;
  place: string;
  tags: string[];
  superseded: boolean;
  text: string;
}
export type Groups = [name: string, entries: number[]][];
type Row = [string, string[], string, string, string[], number, string];

interface Index {
  notes: number;
  facts: number;
  shards: number;
  texts: number;
  names: number;
  /** The facts that replace each superseded one. */
  successors: Record<number, number[]>;
  long: Record<number, number>;
}

const STAMP = 8;

/** The site was rebuilt after its index was read. */
export class Stale extends Error {}

async function get(name: string): Promise<Response> {
  const response = await fetch(siteUrl(`-/search/${name}`), { cache: "no-cache" });
  if (response.status === 404) throw new Stale(name);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response;
}

export class Store {
  /** The entry of each passage. Entries are the notes and then the facts. */
  readonly owners: number[] = [];
  /** The first passage of each entry. */
  readonly starts: number[] = [];
  private readonly files = new Map<string, Promise<unknown>>();

  static async open(): Promise<Store> {
    const [stamp, index] = await (await get("index.json")).json();
    return new Store(stamp, index);
  }

  private constructor(
    private readonly stamp: string,
    readonly index: Index,
  ) {
    for (let entry = 0; entry < index.notes + index.facts; entry++) {
      this.starts.push(this.owners.length);
      for (let left = index.long[entry] ?? 1; left > 0; left--) this.owners.push(entry);
    }
  }

  shard(term: string): Promise<Shard> {
    const number = shardOf(term, this.index.shards);
    return this.file(`terms-${number}.bin`, async (response) => {
      const bytes = new Uint8Array(await response.arrayBuffer());
      const stamp = new TextDecoder().decode(bytes.subarray(0, STAMP));
      if (stamp !== this.stamp) throw new Stale();
      return readShard(bytes.subarray(STAMP), number, this.index.shards);
    });
  }

  async passage(number: number): Promise<Passage> {
    const rows = await this.json<Row[]>(`text-${number % this.index.texts}.json`);
    const row = rows[Math.floor(number / this.index.texts)];
    if (!row) throw new Stale();
    const [title, aliases, url, place, tags, superseded, text] = row;
    return { title, aliases, url, place, tags, superseded: superseded > 0, text };
  }

  names(number: number): Promise<[name: string, entry: number, alias: number][]> {
    return this.json(`names-${number}.json`);
  }

  async groups(by: "tag" | "folder" | "project" | "date"): Promise<Groups> {
    if (by === "date") return this.json("dates.json");
    return (await this.json<Record<typeof by, Groups>>("filters.json"))[by];
  }

  private json<Data>(name: string): Promise<Data> {
    return this.file(name, async (response) => {
      const [stamp, data] = await response.json();
      if (stamp !== this.stamp) throw new Stale();
      return data;
    });
  }

  private file<Data>(name: string, read: (response: Response) => Promise<Data>): Promise<Data> {
    if (!this.files.has(name)) this.files.set(name, get(name).then(read));
    return this.files.get(name) as Promise<Data>;
  }
}
