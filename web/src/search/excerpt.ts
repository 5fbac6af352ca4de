/** The part of a text that best shows a match, with the matches marked. */
import { element } from "../site";
import { normalised } from "../text";
import { RUN, termOf } from "./tokens";

type Terms = Map<string, number>;
interface Match {
  start: number;
  end: number;
  term: string;
}

/** Runs are normalised one by one, so that places stay those of the text as written. */
function matches(text: string, terms: Terms): Match[] {
  const found: Match[] = [];
  const add = (start: number, written: string, term: string) => {
    if (terms.has(term)) found.push({ start, end: start + written.length, term });
  };
  for (const { 0: run, 2: word, index } of text.matchAll(RUN)) {
    if (word) {
      add(index, word, termOf(normalised(word)));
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

export function marked(text: string, terms: Terms): (Node | string)[] {
  const spans: Match[] = [];
  for (const match of matches(text, terms)) {
    const last = spans.at(-1);
    if (last && match.start <= last.end) last.end = Math.max(last.end, match.end);
    else spans.push(match);
  }
  const parts = spans.flatMap(({ start, end }, place) => [
    text.slice(spans[place - 1]?.end ?? 0, start),
    element("mark", {}, text.slice(start, end)),
  ]);
  return [...parts, text.slice(spans.at(-1)?.end ?? 0)];
}

export function excerpt(passage: string, terms: Terms): string {
  const text = passage.normalize("NFC").replace(/\s+/g, " ").trim();
  const wide = text.replace(/[ -\u2e7f]/g, "").length / (text.length || 1);
  const width = Math.round(170 / (1 + wide));
  const found = matches(text, terms);
  let best = { start: 0, weight: 0 };
  for (const [place, { start }] of found.entries()) {
    const near = found.slice(place, place + width).filter(({ end }) => end < start + width * 0.6);
    const distinct = [...new Set(near.map(({ term }) => term))];
    const weight = distinct.reduce((sum, term) => sum + (terms.get(term) ?? 0), 0);
    if (weight > best.weight) best = { start, weight };
  }
  let start = best.start < width / 3 ? 0 : best.start - Math.round(width / 5);
  if (start) start += Math.max(text.slice(start, best.start).search(/[ ，。；]/) + 1, 0);
  const end = start + width;
  const cut = text.slice(start, end).replace(/^\p{Cs}|\p{Cs}$/gu, "");
  return `${start ? "…" : ""}${cut}${end < text.length ? "…" : ""}`;
}
