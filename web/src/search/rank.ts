/** BM25F. The shards hold each term's saturated frequency; its rarity is worked out here. */
import { type Query, sieve } from "./query";
import { LEVELS } from "./shard";
import type { Store } from "./store";
import { lastWord, queryTokens, termOf } from "./tokens";

export interface Hit {
  entry: number;
  score: number;
  /** The passage to quote. */
  passage: number;
}
export interface Ranking {
  hits: Hit[];
  /** The weight of each term that matched. */
  terms: Map<string, number>;
}

const MOST_TERMS = 64;
const COMPLETION = 0.6; // what a longer word counts for, against the word as typed
const LONGEST_ENDING = 5;

export async function rank(store: Store, query: Query): Promise<Ranking> {
  const wanted = [...new Set(queryTokens(query.text))].slice(0, MOST_TERMS);
  const word = lastWord(query.text);
  const [passes, ...groups] = await Promise.all([
    sieve(store, query.filters),
    ...wanted.map((term) => forms(store, term, word && termOf(word) === term ? word : "")),
  ]);
  const terms = new Map<string, number>();
  const total = store.starts.length;
  const rarity = (count: number) => Math.log(1 + (total - count + 0.5) / (count + 0.5));
  const scores = new Map<number, number>();
  const shown = new Map<number, number>();
  for (const [place, group] of groups.entries()) {
    const exact = wanted[place] ?? "";
    // Or a rare completion would outrank the very word that was typed.
    const ceiling = rarity(group.get(exact)?.length ?? 0);
    const best = new Map<number, number>();
    for (const [term, postings] of group) {
      const weight = Math.min(rarity(postings.length), ceiling) * (term === exact ? 1 : COMPLETION);
      terms.set(term, Math.max(weight, terms.get(term) ?? 0));
      let passage = 0;
      for (const posting of postings) {
        passage += Math.floor(posting / LEVELS);
        const entry = store.owners[passage] ?? 0;
        const score = (weight * ((posting % LEVELS) + 0.5)) / LEVELS;
        best.set(entry, Math.max(score, best.get(entry) ?? 0));
        shown.set(passage, (shown.get(passage) ?? 0) + weight);
      }
    }
    for (const [entry, score] of best) scores.set(entry, (scores.get(entry) ?? 0) + score);
  }
  if (!wanted.length && query.filters.length) {
    for (const entry of store.starts.keys()) scores.set(entry, 0);
  }
  const hits: Hit[] = [];
  for (const [entry, score] of scores) {
    if (!passes(entry)) continue;
    let passage = store.starts[entry] ?? 0;
    for (let next = passage + 1; store.owners[next] === entry; next++) {
      if ((shown.get(next) ?? 0) > (shown.get(passage) ?? 0)) passage = next;
    }
    hits.push({ entry, score, passage });
  }
  return { hits: hits.sort((a, b) => b.score - a.score || a.entry - b.entry), terms };
}

/** The postings of a term and, if it stands for an unfinished word, of what that may become. */
async function forms(store: Store, term: string, word: string): Promise<Map<string, number[]>> {
  const exact = (await store.shard(term)).get(term);
  const found = new Map(exact ? [[term, exact]] : []);
  if (word.length < 2) return found;
  for (const [other, postings] of await store.shard(word)) {
    // "runni" has gone past its stem, "run", and "copyi" past "copi".
    const passed =
      !exact &&
      other.length >= 3 &&
      word.length - other.length <= LONGEST_ENDING &&
      (word.startsWith(other) || word.startsWith(other.replace(/i$/, "y"))) &&
      ENDINGS.some((ending) => isOnTheWay(word, other, ending));
    if (other.startsWith(word) || passed) found.set(other, postings);
  }
  return found;
}

const ENDINGS = (
  "ing ingly ed edly es er ers ly ation ations ator ated ating ative ition ion ions ity ities " +
  "ive ment ments ness ful ous able ible ance ence ant ent al ally ic ical ism ize ized ization"
).split(" ");

/** Whether `word`, finished with some tail of `ending`, has this stem. */
function isOnTheWay(word: string, stem: string, ending: string): boolean {
  return [...ending].some((_, cut) => termOf(word + ending.slice(cut)) === stem);
}
