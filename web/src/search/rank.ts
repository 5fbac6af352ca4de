/** BM25F, and then what it cannot see: words in a row, names, typos and superseded facts. */
import { normalised } from "../text";
import { keyOf, type Named, named } from "./names";
import { type Query, sieve } from "./query";
import { LEVELS, pairOf } from "./shard";
import { respelt } from "./spelling";
import type { Store } from "./store";
import { isCjk, lastWord, queryTokens, RUN, termOf, unaccented, wordsOf } from "./tokens";

export interface Hit {
  entry: number;
  score: number;
  /** The passage to quote. */
  passage: number;
  /** The alias or file name that the query is, if it is not the title. */
  alias?: string;
}
export interface Ranking {
  hits: Hit[];
  /** The weight of each term that matched. */
  terms: Map<string, number>;
  /** Each word that no entry has, and what was looked for instead. */
  corrections: [typed: string, meant: string][];
}
interface Matching {
  scores: Map<number, number>;
  /** The weight of the terms that each passage is the first of its entry to show. */
  shown: Map<number, number>;
  terms: Map<string, number>;
  /** The entries with every term, and with the words side by side as they were typed. */
  whole: Set<number>;
  /** The terms that no entry has. */
  unknown: string[];
}

export const MOST_TERMS = 64;
export const MOST_PAIRS = 5; // each is a download
const MOST_CORRECTIONS = 3;
const COMPLETION = 0.6; // what a longer word counts for, against the word as typed
const LONGEST_ENDING = 5;
const PAIR = 0.2; // of the lighter word's weight, for two words in a row
const WHOLE_TERMS = 4; // from so many, an entry with the whole query goes before all without it
const READ = 6; // hits whose passages are read for the query; their rows need them anyway
const OUTDATED = 0.8; // of its successor's score, at most

export async function rank(store: Store, query: Query): Promise<Ranking> {
  let text = query.text;
  let [passes, names, found] = await Promise.all([
    sieve(store, query.filters),
    named(store, text),
    match(store, text),
  ]);
  names = names.filter(({ entry }) => passes(entry));
  const exact = names.filter(({ closeness }) => closeness);
  // One typo from a very short name is most likely another word.
  const isLong = keyOf(text).length >= ([...text].some(isCjk) ? 2 : 3);
  const near = exact.length || !isLong ? [] : names;
  const isWrittenSomewhere = found.whole.size > 0;
  const corrections = await corrected(store, text, found.unknown, near);
  if (corrections.length) {
    const meant = new Map(corrections);
    text = normalised(text).replace(RUN, (word) => meant.get(word) ?? word);
    found = await match(store, `${text} `);
    exact.push(...(await named(store, text)).filter(({ closeness }) => closeness));
  }

  const { scores, shown, terms, whole } = found;
  if (!queryTokens(text).length && query.filters.length) {
    for (const entry of store.starts.keys()) scores.set(entry, 0);
  }
  const best = (most: number) =>
    [...scores]
      .filter(([entry]) => passes(entry))
      .sort((a, b) => b[1] - a[1] || a[0] - b[0])
      .slice(0, most);
  const passageOf = (entry: number) => {
    let passage = store.starts[entry] ?? 0;
    for (let next = passage + 1; store.owners[next] === entry; next++) {
      if ((shown.get(next) ?? 0) > (shown.get(passage) ?? 0)) passage = next;
    }
    return passage;
  };
  const top = best(1)[0]?.[1] || 1;
  const lift = (entry: number, by: number) => scores.set(entry, (scores.get(entry) ?? 0) + by);

  const inOrder = (words: string) => ` ${queryTokens(words).join(" ")} `;
  if (whole.size > 1 && !exact.length && queryTokens(text).length >= WHOLE_TERMS) {
    const finalists = best(READ).filter(([entry]) => whole.has(entry));
    const read = await Promise.all(finalists.map(([entry]) => store.passage(passageOf(entry))));
    for (const [place, [entry]] of finalists.entries()) {
      if (inOrder(read[place]?.text ?? "").includes(inOrder(text))) lift(entry, top);
    }
  }

  const aliases = new Map<number, string | undefined>();
  // What is written somewhere may be no typo, so then a name that is near it comes second at best.
  const second = Math.min(best(2).at(-1)?.[1] ?? top, top * 0.99) * 1.001;
  for (const { entry, name, alias, closeness } of [...exact, ...near]) {
    if (aliases.has(entry)) continue;
    aliases.set(entry, alias ? name : undefined);
    if (closeness || !isWrittenSomewhere) lift(entry, 3 * top * (closeness + 1));
    else if (scores.has(entry)) scores.set(entry, Math.max(scores.get(entry) ?? 0, second));
  }
  if (terms.size) rankUnderSuccessors(scores, store.index.successors);
  const hits = best(scores.size).map(([entry, score]) => {
    return { entry, score, passage: passageOf(entry), alias: aliases.get(entry) };
  });
  return { hits, terms, corrections };
}

async function corrected(
  store: Store,
  text: string,
  unknown: string[],
  near: Named[],
): Promise<Ranking["corrections"]> {
  const words = [...new Set(wordsOf(text))].filter((word) => unknown.includes(termOf(word)));
  const names = near.map(({ name }) => name);
  const found = await Promise.all(
    words
      .slice(0, MOST_CORRECTIONS)
      .map(async (word): Promise<[string, string]> => [word, await respelt(store, word, names)]),
  );
  return found.filter(([, meant]) => meant);
}

/** A successor inherits a match, since whoever finds the old fact needs the new one. */
function rankUnderSuccessors(scores: Map<number, number>, successors: Record<number, number[]>) {
  const inherit = (old: number, score: number) => {
    for (const next of successors[old] ?? []) {
      if ((scores.get(next) ?? -1) >= score) continue;
      scores.set(next, score);
      inherit(next, score);
    }
  };
  for (const [entry, score] of [...scores]) inherit(entry, score);
  const settled = new Set<number>();
  const settle = (entry: number): number => {
    const later = successors[entry];
    if (later && !settled.has(entry)) {
      settled.add(entry);
      scores.set(entry, OUTDATED * Math.min(scores.get(entry) ?? 0, ...later.map(settle)));
    }
    return scores.get(entry) ?? 0;
  };
  for (const entry of scores.keys()) settle(entry);
}

/** The shards hold each term's saturated frequency; its rarity is worked out here. */
async function match(store: Store, text: string): Promise<Matching> {
  const wanted = [...new Set(queryTokens(text))].slice(0, MOST_TERMS);
  const last = lastWord(text);
  const words = wordsOf(text).map(termOf);
  const pairs = words.slice(1, MOST_PAIRS + 1).map((second, at) => [words[at] ?? "", second]);
  const groups = await Promise.all(
    wanted.map((term) => forms(store, term, termOf(last) === term ? unaccented(last) : "")),
  );
  const total = store.starts.length;
  const rarity = (count: number) => Math.log(1 + (total - count + 0.5) / (count + 0.5));
  const terms = new Map<string, number>();
  const scores = new Map<number, number>();
  const shown = new Map<number, number>();
  const met = new Map<number, number>();
  const add = (to: Map<number, number>, key: number, more: number) =>
    to.set(key, (to.get(key) ?? 0) + more);
  const holders = new Map<string, Map<number, number>>();
  for (const [place, group] of groups.entries()) {
    const exact = wanted[place] ?? "";
    // Or a rare completion would outrank the very word that was typed.
    const ceiling = rarity(group.get(exact)?.length ?? 0);
    const best = new Map<number, number>();
    for (const [term, postings] of group) {
      const weight = Math.min(rarity(postings.length), ceiling) * (term === exact ? 1 : COMPLETION);
      terms.set(term, Math.max(weight, terms.get(term) ?? 0));
      for (const { entry, passage, level } of decoded(store, postings)) {
        best.set(entry, Math.max((weight * (level + 0.5)) / LEVELS, best.get(entry) ?? 0));
        add(shown, passage, weight);
      }
    }
    holders.set(exact, best);
    for (const [entry, score] of best) {
      add(scores, entry, score);
      add(met, entry, 1);
    }
  }
  const weightOf = (term: string) => terms.get(term) ?? 0;
  // Pairs are worth their download only where some entry has every term.
  const paired = await Promise.all(
    ([...met.values()].includes(wanted.length) ? pairs : []).map(async ([a = "", b = ""]) => {
      const pair = pairOf(a, b);
      return (await store.shard(pair)).get(pair);
    }),
  );
  for (const [place, pair] of pairs.entries()) {
    const postings = paired[place] ?? [];
    for (const { entry, passage } of decoded(store, postings)) {
      if (!pair.every((term) => holders.get(term)?.has(entry))) continue;
      add(scores, entry, PAIR * Math.min(...pair.map(weightOf)));
      add(shown, passage, 2 * rarity(postings.length));
      add(met, entry, 1);
    }
  }
  const all = wanted.length + pairs.length;
  const whole = new Set([...met.keys()].filter((entry) => met.get(entry) === all));
  const share = Math.min(1, (Math.max(wanted.length, words.length) - 1) / (WHOLE_TERMS - 1));
  const bonus = share * wanted.reduce((sum, term) => sum + weightOf(term), 0);
  for (const entry of whole) add(scores, entry, bonus);
  return { scores, shown, terms, whole, unknown: wanted.filter((_, at) => !groups[at]?.size) };
}

export function* decoded(store: Store, postings: number[]) {
  let passage = 0;
  for (const posting of postings) {
    passage += Math.floor(posting / LEVELS);
    yield { entry: store.owners[passage] ?? 0, passage, level: posting % LEVELS };
  }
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
