/** The notes that a whole query names: the reader of `teaparty_site/recall/shard_names.py`. */
import { normalised } from "../text";
import { crc32 } from "./shard";
import type { Store } from "./store";
import { RUN, unaccented } from "./tokens";

export interface Named {
  entry: number;
  name: string;
  /** An alias or a file name, and not the title. */
  alias: boolean;
  /** 0 with a typo; more for the very punctuation that was typed, and for a title. */
  closeness: number;
}

const SHORT_NAME = 4;

const tidy = (name: string) => normalised(name).trim().replace(/\s+/g, " ");

export function keyOf(name: string): string[] {
  return [...(unaccented(normalised(name).match(RUN)?.join("") ?? "") || tidy(name))];
}

/** The names that are what was typed or one typo from it, the closest first. */
export async function named(store: Store, typed: string): Promise<Named[]> {
  const key = keyOf(typed);
  if (!key.length) return [];
  const widths = [key.length - 1, key.length + 1].map((length) => (length <= SHORT_NAME ? 1 : 2));
  const ends = widths.flatMap((width) => [key.slice(0, width), key.slice(-width)]);
  const numbers = new Set(ends.map((end) => crc32(end.join("")) % store.index.names));
  const files = await Promise.all([...numbers].map((number) => store.names(number)));
  const found = files.flat().flatMap(([name, entry, alias]) => {
    const count = typos(key, keyOf(name));
    if (count > 1) return [];
    const closeness = count ? 0 : 1 + 2 * Number(!alias) + Number(tidy(name) === tidy(typed));
    return [{ entry, name, alias: alias > 0, closeness }];
  });
  return found.sort((a, b) => b.closeness - a.closeness || Number(a.alias) - Number(b.alias));
}

/** 0 if equal; 1 for a character added, dropped, changed or swapped with the next; else 2. */
export function typos(a: string[], b: string[]): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const agree = (inA: number, inB: number) =>
    a.slice(at + inA).join("") === b.slice(at + inB).join("");
  if (agree(0, 0)) return 0;
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && agree(2, 2);
  return swapped || agree(1, 1) || agree(1, 0) || agree(0, 1) ? 1 : 2;
}
