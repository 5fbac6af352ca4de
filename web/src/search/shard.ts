/** Reads the format that `teaparty_site/recall/shards.py` describes. */
import { isCjk } from "./tokens";

export const LEVELS = 16;

/** Each posting is `step to its passage * LEVELS + level`. */
export type Shard = Map<string, number[]>;

const CODE = 2 ** 18;
const FIRST_PAIR = 0x38000;
const PAIR_CODES = 2 ** 24;

export function crc32(text: string): number {
  let crc = -1;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

const termAt = (code: number) =>
  String.fromCodePoint(...[Math.floor(code / CODE), code % CODE].filter(Boolean));

/** The term for two words' terms in a row. It is a hash, which a few other pairs share. */
export function pairOf(first: string, second: string): string {
  return termAt(FIRST_PAIR * CODE + ((crc32(first) * 31 + crc32(second)) % PAIR_CODES));
}

export function shardOf(term: string, shards: number): number {
  const [first = 0, second = 0] = [...term].map((character) => character.codePointAt(0));
  return (first * (isCjk(term) || first >= FIRST_PAIR ? CODE : 1009) + second) % shards;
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
    return termAt(code);
  });
  const postings = several(cjk + words).map(several);
  const names = terms.concat(new TextDecoder().decode(bytes.subarray(at)).split("\n"));
  return new Map(postings.map((found, place) => [names[place] ?? "", found]));
}
