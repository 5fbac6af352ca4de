"""Find the runs of words that several texts share, by winnowed rolling hashes.

A token is a word or one CJK character, without case, accents or punctuation. Texts that share
`SHINGLE + WINDOW - 1` tokens in a row are certain to share a fingerprint.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SHINGLE, WINDOW = 12, 8  # `_fingerprints` is unrolled for these
GAP, LETTER, CJK = 0, 1, 2
_CJK_RANGES = ((0x3041, 0x3097), (0x30A1, 0x30FB), (0x3400, 0x4DC0), (0x4E00, 0xA000))
_HANGUL = (0xAC00, 0xD7A4)
_BATCH = 1 << 16  # characters hashed at once: few enough to stay in the processor's cache
_ODD = 0x9E3779B97F4A7C15

Indexes = NDArray[np.intp]


class Tokens(NamedTuple):
    hashes: NDArray[np.uint32]
    ends: Indexes  # the offset of each token's last character
    kinds: NDArray[np.uint8]  # of each character

    def starts(self) -> Indexes:
        kinds = self.kinds
        opens = kinds != GAP
        opens[1:] &= (kinds[1:] & kinds[:-1]) != LETTER
        return np.flatnonzero(opens)


class Repeats(NamedTuple):
    """A row for each fingerprint that occurs twice or more, by group, text and position."""

    group: Indexes
    text: Indexes
    position: Indexes  # in tokens


def tokenize(text: str) -> Tokens:
    kind_of, value_of = _alphabet()
    codes = np.frombuffer(f"{text} ".encode("utf-32-le", "replace"), np.uint32).astype(np.intp)
    kinds = kind_of.take(codes, mode="clip")
    ends = np.flatnonzero((kinds[:-1] != GAP) & ((kinds[:-1] & kinds[1:]) != LETTER))
    # A word's hash is the sum of its letters': anagrams collide, but hardly twelve in a row.
    sums = value_of.take(codes, mode="clip").cumsum(dtype=np.uint32).take(ends)
    sums[1:] -= sums[:-1].copy()
    return Tokens(sums, ends, kinds)


def repeats(texts: Sequence[str]) -> Repeats:
    # A fingerprint and its position share eight bytes, so that one sort in place groups them.
    bits = (sum(map(len, texts)) + 1).bit_length()
    parts, firsts, total = [], [], 0
    for batch in _batches(texts):
        tokens = tokenize("\n".join(batch))
        offsets = np.cumsum([0, *(len(text) + 1 for text in batch[:-1])])
        firsts.append(tokens.ends.searchsorted(offsets) + total)
        parts.append(_fingerprints(tokens.hashes, total, bits))
        total += len(tokens.hashes)
    keys = np.concatenate(parts)
    parts.clear()
    keys.sort()
    same = (keys[1:] ^ keys[:-1]) < np.uint64(1 << bits)
    repeated = np.zeros(len(keys), np.bool_)
    repeated[1:] = same
    repeated[:-1] |= same
    keys = keys[repeated]
    first = np.concatenate([*firsts, np.array([total])])
    position = (keys & np.uint64((1 << bits) - 1)).astype(np.intp)
    text = first.searchsorted(position, "right") - 1
    inside = position + SHINGLE <= first[text + 1]
    group = changes(keys[inside] >> np.uint64(bits)).cumsum() - 1
    return Repeats(group, text[inside], (position - first[text])[inside])


def changes(values: NDArray[np.generic]) -> NDArray[np.bool_]:
    """True where a value differs from the one before it."""
    changed = np.ones(len(values), np.bool_)
    changed[1:] = values[1:] != values[:-1]
    return changed


def common_length(one: NDArray[np.uint32], other: NDArray[np.uint32]) -> int:
    """How many tokens agree from the start, in time proportional to the answer."""
    most, done, step = min(len(one), len(other)), 0, 64
    while done < most:
        end = min(done + step, most)
        differs = one[done:end] != other[done:end]
        if differs[first := int(differs.argmax())]:
            return done + first
        done, step = end, step * 2
    return most


def _batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    cuts, size = [0], 0
    for index, text in enumerate(texts):
        if size > _BATCH:
            cuts.append(index)
            size = 0
        size += len(text)
    return (texts[start:end] for start, end in pairwise([*cuts, len(texts)]))


def _fingerprints(tokens: NDArray[np.uint32], first: int, bits: int) -> NDArray[np.uint64]:
    keys = tokens.astype(np.uint64)
    if len(keys) < SHINGLE + WINDOW - 1:
        return keys[:0]
    two = keys[:-1] * _power(1) + keys[1:]
    four = two[:-2] * _power(2) + two[2:]
    keys = four[:-8] * _power(4)
    keys += four[4:-4]
    keys *= _power(4)
    keys += four[8:]
    keys *= _power(1)
    keys &= ~np.uint64((1 << bits) - 1)
    keys |= np.arange(first, first + len(keys), dtype=np.uint64)
    for step in (1, 2, 4):
        keys = np.minimum(keys[:-step], keys[step:])
    return keys.compress(changes(keys))


def _power(exponent: int) -> np.uint64:
    return np.uint64(pow(_ODD, exponent, 1 << 64))


@cache
def _alphabet() -> tuple[NDArray[np.uint8], NDArray[np.uint32]]:
    """Each character's kind and hash. Whatever is past U+FFFF is clipped to a gap."""
    kinds, plain = np.zeros(0x10000, np.uint8), np.zeros(0x10000, np.uint64)
    for start, end in (*_CJK_RANGES, _HANGUL):
        kinds[start:end], plain[start:end] = CJK, np.arange(start, end)
    for code in (*range(0x2000), *range(0xFF10, 0xFF5B)):
        if (character := chr(code)).isalnum():
            kinds[code] = LETTER
            plain[code] = ord(unicodedata.normalize("NFKD", character)[0].casefold()[0])
    kinds[0x300:0x370] = LETTER  # a combining accent continues its word, and adds nothing
    plain[0x300:0x370] = 0
    for _ in range(2):
        plain *= _power(1)
        plain ^= plain >> np.uint64(29)
    return kinds, plain.astype(np.uint32)
