/** Text as search terms: the twin of `teaparty_site/recall/tokens.py`. */
import { stem } from "porter2";
import { normalised } from "../text";

const CJK =
  "\\u3005-\\u3007\\u3400-\\u4dbf\\u4e00-\\u9fff\\uf900-\\ufaff\\u{20000}-\\u{323af}" +
  "\\u3041-\\u3096\\u30a1-\\u30fa\\u30fc\\uac00-\\ud7a3";
const LONGEST_WORD = 64;
const STARTS_CJK = new RegExp(`^[${CJK}]`, "u");
export const RUN = new RegExp(`([${CJK}]+)|((?:(?![${CJK}])[\\p{L}\\p{N}])+)`, "gu");

export const isCjk = (term: string): boolean => STARTS_CJK.test(term);

export function termOf(word: string): string {
  const cut = [...word].slice(0, LONGEST_WORD).join("");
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
