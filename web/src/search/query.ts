/** What is typed: words, and filters such as `tag:tea`, `folder:"My notes"` and `kind:fact`. */
import { normalised } from "../text";
import type { Groups, Store } from "./store";

export type Field = "tag" | "folder" | "kind";
export interface Filter {
  field: Field;
  value: string;
}
export interface Query {
  text: string;
  filters: Filter[];
  /** The filter that the query ends in, if nothing has closed it, and where it starts. */
  open?: Filter & { start: number };
}

// A Chinese input method writes its own colon and quotation marks.
const FILTER = /\b(tag|folder|kind)[:：](?:["“]((?:[^"”\\]|\\.)*)(["”])?|(\S*))/gi;

export function parse(typed: string): Query {
  const query: Query = { text: typed.replace(FILTER, " "), filters: [] };
  for (const found of typed.matchAll(FILTER)) {
    const field = found[1]?.toLowerCase() as Field;
    const written = found[2]?.replace(/\\(.)/g, "$1") ?? found[4] ?? "";
    const value = normalised(written).replace(field === "tag" ? /^#|\/$/g : /^\/|\/$/g, "");
    if (value) query.filters.push({ field, value });
    if (found.index + found[0].length === typed.length && !found[3]) {
      query.open = { field, value, start: found.index };
    }
  }
  return query;
}

export function written(field: Field, value: string): string {
  return `${field}:${/[\s"“”]/.test(value) ? `"${value.replace(/["”\\]/g, "\\$&")}"` : value} `;
}

export function without(field: Field, typed: string): string {
  return typed
    .replace(FILTER, (all, name) => (name.toLowerCase() === field ? "" : all))
    .trimStart();
}

/** Whether an entry passes every filter. A tag or folder takes in those nested under it. */
export async function sieve(store: Store, filters: Filter[]): Promise<(entry: number) => boolean> {
  const tests = await Promise.all(
    filters.map(async ({ field, value }) => {
      if (field === "kind") {
        return (entry: number) => (entry < store.index.notes ? "notes" : "facts").startsWith(value);
      }
      const groups = (await store.filters())[field];
      const under = groups.filter(([name]) => `${normalised(name)}/`.startsWith(`${value}/`));
      const entries = new Set(under.flatMap(([, members]) => members));
      return (entry: number) => entries.has(entry);
    }),
  );
  return (entry) => tests.every((passes) => passes(entry));
}

/** The tags or folders that contain `part`, with their sizes: an exact match, then the largest. */
export function completions(groups: Groups, part: string): [string, number][] {
  const members = new Map<string, Set<number>>();
  for (const [name, entries] of groups) {
    const steps = name.split("/");
    for (let depth = 1; depth <= steps.length; depth++) {
      const above = steps.slice(0, depth).join("/");
      if (!normalised(above).includes(part)) continue;
      const found = members.get(above) ?? new Set();
      for (const entry of entries) found.add(entry);
      members.set(above, found);
    }
  }
  const exact = (name: string) => Number(normalised(name) === part);
  return [...members]
    .map(([name, entries]): [string, number] => [name, entries.size])
    .sort((a, b) => exact(b[0]) - exact(a[0]) || b[1] - a[1]);
}
