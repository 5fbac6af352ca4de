/** The word that was meant by one that no note has. */
import { normalised } from "../text";
import { typos } from "./names";
import { LEVELS } from "./shard";
import type { Store } from "./store";
import { termOf, wordsOf } from "./tokens";

const SHORTEST = 4;
const LONGEST = 32;

/** A word of one of these names if there is one, else the commonest that is one typo away. */
export async function respelt(store: Store, word: string, names: string[]): Promise<string> {
  const near = (other: string) => typos([...word], [...other]) === 1;
  const inName = names.flatMap(wordsOf).find(near);
  if (inName) return inName;
  const letters = [...word];
  if (letters.length < SHORTEST || letters.length > LONGEST || /\p{N}/u.test(word)) return "";
  // A file holds the words with the same first two letters, so only a few beginnings are tried.
  const [a = "", b = "", c = ""] = letters;
  for (const starts of [[a + b], [b + a, a + c, b + c]]) {
    const shards = await Promise.all(starts.map((start) => store.shard(termOf(start))));
    const known = new Map(shards.flatMap((shard) => [...shard]));
    const words = [...known.keys()].filter((term) => term[0] === a);
    const alphabet = new Set([..."aeiouys", ...words.join("")]);
    const candidates = [...new Set(variants(letters, [...alphabet]).map(termOf))]
      .flatMap((term) => (known.has(term) ? [{ term, postings: known.get(term) ?? [] }] : []))
      .sort((x, y) => y.postings.length - x.postings.length);
    const [best] = candidates;
    if (!best) continue;
    // The index has only stems. A passage tells how the word is written.
    const { title, text } = await store.passage(Math.floor((best.postings[0] ?? 0) / LEVELS));
    const written = wordsOf(normalised(`${title} ${text}`)).filter((w) => termOf(w) === best.term);
    const guessed = variants(letters, [...alphabet]).find((w) => termOf(w) === best.term);
    return written.find(near) ?? written[0] ?? guessed ?? "";
  }
  return "";
}

function variants(letters: string[], alphabet: string[]): string[] {
  return [...letters, ""].flatMap((letter, at) => {
    const before = letters.slice(0, at).join("");
    const [next = "", ...rest] = letters.slice(at + 1);
    const after = next + rest.join("");
    return [
      before + after,
      before + next + letter + rest.join(""),
      ...alphabet.flatMap((other) => [before + other + after, before + other + letter + after]),
    ];
  });
}
