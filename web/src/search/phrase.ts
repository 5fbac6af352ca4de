/** The twin of `Phrase` in `teaparty_site/recall/query.py`. */
import { normalised } from "../text";
import type { Span } from "./excerpt";
import { queryTokens, RUN, termOf, wordsOf } from "./tokens";

const GAP = "[^\\p{L}\\p{N}]";

/** Words in this very order and form, whatever their case and the marks between them. */
export class Phrase {
  readonly terms: string[];
  /** The terms of its words, without what is Chinese, Japanese or Korean. */
  readonly words: string[];
  readonly isWord: boolean;
  private readonly pattern: RegExp;

  constructor(text: string) {
    const runs = [...normalised(text).matchAll(RUN)];
    this.terms = queryTokens(text);
    this.words = wordsOf(text).map(termOf);
    this.isWord = runs.length === 1 && this.terms.length === 1;
    const parts = runs.map(([run, , word], place) => {
      const gap = word && runs[place - 1]?.[2] ? `${GAP}+` : `${GAP}*`;
      return (place ? gap : "") + run.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    });
    this.pattern = new RegExp(parts.join("") || "(?!)", "giu");
  }

  isIn(text: string): boolean {
    return this.spans(normalised(text)).length > 0;
  }

  spans(text: string): Span[] {
    return [...text.matchAll(this.pattern)]
      .map(({ 0: found, index }) => ({ start: index, end: index + found.length }))
      .filter(({ start, end }) => !insideWord(text, start) && !insideWord(text, end));
  }
}

function insideWord(text: string, place: number): boolean {
  const [around] = place ? text.slice(place - 1, place + 1).matchAll(RUN) : [];
  return around?.[2]?.length === 2;
}
