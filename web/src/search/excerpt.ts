/** Where a text matches a query, and the part of it that shows this best. */
import { element } from "../site";
import { normalised } from "../text";
import { Phrase } from "./phrase";
import { innerWords, queryTokens, RUN, termOf } from "./tokens";

export interface Sought {
  /** The weight of each term to mark. */
  terms: Map<string, number>;
  /** What stood in quotes, which is marked whole. */
  phrases: string[];
  /** The query's words, which match best where they stand in a row. */
  words: string;
  /** How the match in a result's excerpt begins, so that its page opens at the same one. */
  lead?: string;
}
export interface Span {
  start: number;
  end: number;
}
type Match = Span & { term: string };

const NEAR = 80; // characters within which terms make one match
const LEAD = 24; // letters

const GRAMMAR = new Set(
  queryTokens(
    "what which who when where why how do does did i my we our you your it its they their s" +
      " a an the this that these those am is are was were be been has have had" +
      " and or but if as than of to in on at by for from with into 的 了 是 什么 怎么 如何",
  ),
);

/** The terms worth marking: no words of grammar, unless there are no others. */
export function telling(terms: Map<string, number>): Map<string, number> {
  const kept = [...terms].filter(([term]) => !GRAMMAR.has(term));
  return kept.length ? new Map(kept) : terms;
}

/** Runs are normalised one by one, so that places stay those of the text as written. */
function matches(text: string, terms: Sought["terms"]): Match[] {
  const found: Match[] = [];
  const add = (start: number, written: string, term: string) => {
    if (terms.has(term)) found.push({ start, end: start + written.length, term });
  };
  for (const { 0: run, 2: word, index } of text.matchAll(RUN)) {
    if (word) {
      add(index, word, termOf(normalised(word)));
      for (const inner of innerWords(word)) {
        add(index + inner.index, inner[0], termOf(normalised(inner[0])));
      }
      continue;
    }
    const characters = [...run];
    let start = index;
    for (const [place, character] of characters.entries()) {
      const pair = character + (characters[place + 1] ?? "");
      add(start, character, normalised(character));
      if (pair !== character) add(start, pair, normalised(pair));
      start += character.length;
    }
  }
  return found;
}

export const termsIn = (text: string, { terms }: Sought): Set<string> =>
  new Set(matches(text, terms).map(({ term }) => term));

const quoted = (text: string, { phrases }: Sought): Span[] =>
  phrases.flatMap((phrase) => new Phrase(phrase).spans(text));

/** What to mark, in order and without overlaps. */
export function spans(text: string, sought: Sought): Span[] {
  const found = [...matches(text, sought.terms), ...quoted(text, sought)];
  const merged: Span[] = [];
  for (const span of found.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else merged.push(span);
  }
  return merged;
}

export function marked(text: string, sought: Sought): (Node | string)[] {
  const found = spans(text, sought);
  const parts = found.flatMap(({ start, end }, place) => [
    text.slice(found[place - 1]?.end ?? 0, start),
    element("mark", {}, text.slice(start, end)),
  ]);
  return [...parts, text.slice(found.at(-1)?.end ?? 0)];
}

export const leadAt = (text: string, start: number): string =>
  [...text.slice(start, start + 4 * LEAD).replace(/[^\p{L}\p{N}]/gu, "")].slice(0, LEAD).join("");

/** Where the best match starts: a quoted phrase, else the words in a row, else the most of them. */
export function focus(text: string, sought: Sought): number | undefined {
  const { terms, words, lead } = sought;
  const isQuotedByResult = ({ start }: Span) => !!lead && leadAt(text, start).startsWith(lead);
  const isHeading = ({ start, end }: Span) =>
    (text[start - 1] ?? "\n") + (text[end] ?? "\n") === "\n\n";
  for (const exact of [quoted(text, sought), terms.size ? new Phrase(words).spans(text) : []]) {
    const best = exact.find(isHeading) ?? exact.find(isQuotedByResult) ?? exact[0];
    if (best && (terms.size > 1 || sought.phrases.length || isHeading(best))) return best.start;
  }
  const found = matches(text, terms);
  let best: { start?: number; weight: number } = { weight: -1 };
  for (const [place, match] of found.entries()) {
    if (isQuotedByResult(match)) return match.start;
    const near = found.slice(place, place + NEAR).filter(({ end }) => end < match.start + NEAR);
    const distinct = [...new Set(near.map(({ term }) => term))];
    const weight = distinct.reduce((sum, term) => sum + (terms.get(term) ?? 0), 0);
    if (weight > best.weight) best = { start: match.start, weight };
  }
  return best.start;
}

/** About two lines of a passage, around the match that starts at `match`. */
export function excerpt(passage: string, match = 0): string {
  const flat = (part: string) => part.replace(/\s+/g, " ").trimStart();
  const [text, at] = [flat(passage).trimEnd(), flat(passage.slice(0, match)).length];
  const wide = text.replace(/[ -\u2e7f]/g, "").length / (text.length || 1);
  const width = Math.round(150 / (1 + wide));
  let start = at < width / 3 ? 0 : at - Math.round(width / 5);
  if (start) start += Math.max(text.slice(start, at).search(/[ ，。；]/) + 1, 0);
  const end = start + width;
  const cut = text.slice(start, end).replace(/^\p{Cs}|\p{Cs}$/gu, "");
  return `${start ? "…" : ""}${cut}${end < text.length ? "…" : ""}`;
}
