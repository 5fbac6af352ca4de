/** Reads the format that `teaparty_site/recall/shards.py` describes. */
import { isCjk } from "./tokens";

export const LEVELS = 16;

/** Each posting is `step to its passage * LEVELS + level`. */
export type Shard = Map<string, number[]>;

const CODE = 2 ** 18;

export function shardOf(term: string, shards: number): number {
  const [first = 0, second = 0] = [...term].map((character) => character.codePointAt(0));
  return (first * (isCjk(term) ? CODE : 1009) + second) % shards;
}

export function readShard(bytes: Uint8Array, number: number, shards: number): Shard {
  let at = 0;
  const next = () => {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = bytes[at++] ?? 0;
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  };
  const several = (length: number) => Array.from({ length }, next);
  const cjk = next();
  const words = next();
  let code = number;
  const terms = several(cjk).map((step) => {
    code += step * shards;
    return String.fromCodePoint(...[Math.floor(code / CODE), code % CODE].filter(Boolean));
  });
  const postings = several(cjk + words).map(several);
  const names = terms.concat(new TextDecoder().decode(bytes.subarray(at)).split("\n"));
  return new Map(postings.map((found, place) => [names[place] ?? "", found]));
}
