/** Text as search terms: the twin of `teaparty_site/recall/tokens.py`. */
import { stem } from "porter2";
import { normalised } from "../text";

const CJK =
  "\\u3005-\\u3007\\u3400-\\u4dbf\\u4e00-\\u9fff\\uf900-\\ufaff\\u{20000}-\\u{323af}" +
  "\\u3041-\\u3096\\u30a1-\\u30fa\\u30fc\\uac00-\\ud7a3";
const LONGEST_WORD = 64;
const STARTS_CJK = new RegExp(`^[${CJK}]`, "u");
const MARKS =
  "\\u0300-\\u036f\\u05b0-\\u05bd\\u05c1\\u05c2\\u064b-\\u065f\\u0900-\\u0963\\u0971-\\u0df3";
const EMOJI =
  "[\\u231a-\\u23ff\\u2600-\\u27bf\\u2b05-\\u2b55\\u{1f191}-\\u{1f19a}\\u{1f300}-\\u{1f3fa}" +
  "\\u{1f400}-\\u{1faff}]|[\\u{1f1e6}-\\u{1f1ff}]{2}";
export const RUN = new RegExp(
  `([${CJK}]+)|((?:(?![${CJK}])[\\p{L}\\p{N}${MARKS}])+|${EMOJI})`,
  "gu",
);
const STROKED: Record<string, string> = { ø: "o", ł: "l", đ: "d", ħ: "h", ı: "i" };

export const unaccented = (text: string): string =>
  text.replace(
    /[\u00c0-\u024f\u1e00-\u1eff]/g,
    (letter) => STROKED[letter] ?? letter.normalize("NFD").charAt(0),
  );

/** A text's words, normalised, without what is Chinese, Japanese or Korean. */
export const wordsOf = (text: string): string[] =>
  [...normalised(text).matchAll(RUN)].flatMap(([, , word]) => word ?? []);

export const isCjk = (term: string): boolean => STARTS_CJK.test(term);

export function termOf(word: string): string {
  const cut = unaccented([...word].slice(0, LONGEST_WORD).join("")).replaceAll("i\u0307", "i");
  return /^[a-z]+$/.test(cut) ? stem(cut) : cut;
}

/** The terms that a query looks for, repeats included. */
export function queryTokens(text: string): string[] {
  return [...normalised(text).matchAll(RUN)].flatMap(([run, , word]) => {
    if (word) return [termOf(word)];
    const characters = [...run];
    if (characters.length === 1) return characters;
    return characters.slice(1).map((second, place) => characters[place] + second);
  });
}

/** The word that a query ends in, which its writer may not have finished. */
export function lastWord(text: string): string {
  const normal = normalised(text);
  const word = [...normal.matchAll(RUN)].at(-1)?.[2] ?? "";
  return normal.endsWith(word) ? word : "";
}

/** What capitals begin inside a word, under which a text is found too: "SQL" in "MySQL". */
export function innerWords(word: string): RegExpExecArray[] {
  return [...word.matchAll(/[A-Z](?:[A-Z]+(?![a-z])|[a-z]+)/g)].filter(({ 0: part, index }) =>
    (part.length > 3 ? /([a-z]|[A-Z]{2})$/ : /[a-z]$/).test(word.slice(0, index)),
  );
}
