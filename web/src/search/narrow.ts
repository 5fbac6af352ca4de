/** Keeps the hits that have every quoted phrase and nothing that the query excludes. */
import { Phrase } from "./phrase";
import type { Query } from "./query";
import { decoded, type Hit, MOST_PAIRS, MOST_TERMS } from "./rank";
import { pairOf } from "./shard";
import type { Store } from "./store";

const AT_ONCE = 2; // hits whose text is downloaded together
const MOST_READ = 14; // passages, after which no further hit is examined until the reader asks

export interface Narrowed {
  /** The hits that pass, of those examined so far. */
  hits: Hit[];
  /** Whether all have been examined. */
  isComplete: () => boolean;
  /** Examines more, until `count` have passed, none is left, or enough has been downloaded. */
  fill: (count: number) => Promise<void>;
}

/** The index tells which entries have a phrase's terms; only their text tells if they are in a row. */
export async function narrow(store: Store, query: Query, ranked: Hit[]): Promise<Narrowed> {
  const prepare = (texts: string[]) =>
    Promise.all(
      texts
        .map((text) => new Phrase(text))
        .filter(({ terms }) => terms.length)
        .map(async (phrase) => ({ phrase, ...(await holders(store, phrase)) })),
    );
  const [required, excluded] = await Promise.all([prepare(query.phrases), prepare(query.without)]);
  let waiting = ranked.filter(
    ({ entry }) =>
      required.every(({ starts }) => starts.has(entry)) &&
      !excluded.some(({ phrase, starts }) => phrase.isWord && starts.has(entry)),
  );
  const needsText = required.length > 0 || excluded.some(({ phrase }) => !phrase.isWord);
  const hits = needsText ? [] : waiting.splice(0);

  // A hit that lacks one of a phrase's pairs hardly ever has it, so it is only a last resort.
  const isLikely = ({ entry }: Hit) => !required.some(({ doubtful }) => doubtful.has(entry));
  waiting = [...waiting.filter(isLikely), ...waiting.filter((hit) => !isLikely(hit))];
  let passagesRead = 0;
  const read = (number: number) => {
    passagesRead++;
    return store.passage(number);
  };

  async function examine(hit: Hit): Promise<Hit[]> {
    const places = (tests: typeof required) =>
      Promise.all(
        tests.map(({ phrase, starts }) => find(store, read, phrase, starts.get(hit.entry))),
      );
    const [found, unwanted] = await Promise.all([places(required), places(excluded)]);
    if (found.includes(undefined) || unwanted.some((place) => place !== undefined)) return [];
    return [{ ...hit, passage: found[0] ?? hit.passage }];
  }

  let left = waiting.length;
  let filled = Promise.resolve();
  const fill = (count: number) => {
    filled = filled.then(async () => {
      passagesRead = 0;
      while (hits.length < count && left && passagesRead < MOST_READ) {
        hits.push(...(await Promise.all(waiting.splice(0, AT_ONCE).map(examine))).flat());
        if (hits.length) waiting = waiting.filter(isLikely);
        left = waiting.length;
      }
    });
    return filled;
  };
  return { hits, fill, isComplete: () => !left };
}

/** For each entry that may hold a phrase, the first passage in which it could end. */
async function holders(store: Store, phrase: Phrase) {
  const { words } = phrase;
  const pairs = words.slice(1, MOST_PAIRS + 1).map((next, at) => pairOf(words[at] ?? "", next));
  const look = (terms: string[]) => Promise.all(terms.map((term) => firstPassages(store, term)));
  const [terms, paired] = await Promise.all([look(phrase.terms.slice(0, MOST_TERMS)), look(pairs)]);
  // The index lacks a pair that the end of a passage cuts, so a longer phrase may miss one.
  const needed = pairs.length > 2 ? pairs.length - 1 : pairs.length;
  const starts = new Map<number, number>();
  const doubtful = new Set<number>();
  for (const entry of terms[0]?.keys() ?? []) {
    const firsts = (lists: typeof terms) => lists.flatMap((list) => list.get(entry) ?? []);
    const [ofTerms, ofPairs] = [firsts(terms), firsts(paired)];
    if (ofTerms.length < terms.length || ofPairs.length < needed) continue;
    starts.set(entry, Math.max(...ofTerms, ...ofPairs));
    if (ofPairs.length < pairs.length) doubtful.add(entry);
  }
  return { starts, doubtful };
}

async function firstPassages(store: Store, term: string): Promise<Map<number, number>> {
  const postings = (await store.shard(term)).get(term) ?? [];
  return new Map([...decoded(store, postings)].map(({ entry, passage }) => [entry, passage]));
}

/** The passage that holds the phrase, from `first` to the end of its entry. */
async function find(
  store: Store,
  read: Store["passage"],
  phrase: Phrase,
  first?: number,
): Promise<number | undefined> {
  if (first === undefined) return undefined;
  const entry = store.owners[first];
  let before = "";
  for (let number = first; store.owners[number] === entry; number++) {
    const { title, aliases, tags, text } = await read(number);
    if ([text, title, ...aliases, ...tags].some((part) => phrase.isIn(part))) return number;
    // Passages are cut anywhere between two words, so a phrase may span two of them.
    if (phrase.isIn(before + text)) return number - 1;
    before = text;
  }
  if (store.owners[first - 1] !== entry) return undefined;
  const pair = await Promise.all([read(first - 1), read(first)]);
  return phrase.isIn(pair[0].text + pair[1].text) ? first - 1 : undefined;
}
