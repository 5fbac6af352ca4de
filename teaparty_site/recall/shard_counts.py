"""How often each term of `tokens()` stands in each entry, for many entries at once.

A count depends on its own entry alone, so seats that read an entry alike can share it.
"""

import re
import zlib
from array import array
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from teaparty_site.base.lazy import Lazy
from teaparty_site.recall.shard_entries import Searchable
from teaparty_site.recall.tokens import CJK, INNER_WORD, WORD, normalised, term_of

Numbers = NDArray[np.int64]

BATCH = 100_000  # characters tokenised at once, which bounds the working memory
# A CJK term's code is `first << CODE_BITS | second`. The codes below all those number the words.
CODE_BITS = 18
FIRST_CJK_CODE = ord(CJK[0]) << CODE_BITS
# Two words in a row are a term too. Its code is a hash, and lies above those of all CJK terms.
FIRST_PAIR_CODE, _PAIR_CODES = 0x38000 << CODE_BITS, 1 << 24

_TEXT_BITS = 26
_WORD, _ASCII_WORD = re.compile(WORD), re.compile("[a-z0-9]+")
# Most texts hold only ASCII, CJK and common punctuation. `_ASCII_WORD` finds their words faster.
_OTHER_SCRIPT = re.compile(f"[^\x00-\x7f{CJK}\u2010-\u2027\u3001\u3002\u3008-\u3011]")
_PUNCTUATION = [(chr(ord(mark) + 0xFEE0), mark) for mark in ",:;!?()"]


class Counts(NamedTuple):
    """A row for each term of each entry of a batch."""

    entries: Sequence[Searchable]
    entry: NDArray[np.uint16]  # its place among `entries`
    code: Numbers
    passage: NDArray[np.uint16]  # the first of the entry's that holds the term, else 0
    in_text: NDArray[np.uint16]
    in_names: NDArray[np.uint8]


class TermCounter:
    def __init__(self, shared: bool = False) -> None:
        """If `shared`, the counts are kept for reuse by the seats that follow."""
        self._codes: dict[str, int] = {}
        self._hashes = array("q")  # of each word, at its code
        self._code_of = Lazy(self._word_code)
        self._kept: list[Counts] | None = [] if shared else None

    @property
    def words(self) -> list[str]:
        """Each word at its code. No output may follow this order, which other seats affect."""
        return list(self._codes)

    def counts(self, entries: Sequence[Searchable]) -> Iterator[Counts]:
        """Batches that cover these entries. If shared, they also hold other seats' entries."""
        kept = list(self._kept or ())
        yield from kept
        known = {id(entry) for counts in kept for entry in counts.entries}
        for batch in _batches([entry for entry in entries if id(entry) not in known]):
            yield (counts := self._count(batch))
            if self._kept is not None:
                self._kept.append(counts)

    def _word_code(self, word: str) -> int:
        term = term_of(word.lower())
        if term not in self._codes:
            self._codes[term] = len(self._codes)
            self._hashes.append(zlib.crc32(term.encode()))
        return self._codes[term]

    def _coded(self, words: Sequence[list[str]]) -> tuple[Numbers, Numbers]:
        """The code of each word of each text, and its text's place."""
        codes = np.fromiter(map(self._code_of.__getitem__, chain.from_iterable(words)), np.int64)
        return codes, np.repeat(np.arange(len(words)), list(map(len, words)))

    def _count(self, entries: Sequence[Searchable]) -> Counts:
        # Names and tags come last, so that a row prefers a passage that shows the term.
        texts = [text for e in entries for text in (*e.passages, "\n".join(e.tags), e.names)]
        sizes = np.array([len(entry.passages) for entry in entries])
        owner = np.repeat(np.arange(len(entries)), sizes + 2)
        place = np.arange(len(texts)) - (np.cumsum(sizes + 2) - sizes - 2)[owner]
        passage, is_names = np.where(place < sizes[owner], place, 0), place > sizes[owner]

        found = np.sort(self._occurrences(texts))
        codes, where = found >> _TEXT_BITS, found & (1 << _TEXT_BITS) - 1
        heads = changes(codes << _TEXT_BITS | owner[where])
        in_names = np.add.reduceat(is_names[where], heads, dtype=np.int64)
        in_text = np.diff(heads, append=len(found)) - in_names
        return Counts(
            entries,
            owner[where[heads]].astype(np.uint16),
            codes[heads],
            passage[where[heads]].astype(np.uint16),
            np.minimum(in_text, 0xFFFF).astype(np.uint16),
            np.minimum(in_names, 0xFF).astype(np.uint8),
        )

    def _occurrences(self, texts: list[str]) -> Numbers:
        """Each token of each text, as its term's code and its text's place."""
        places = np.arange(len(texts))
        wide, words = zip(*map(_split, texts), strict=True)
        codes, owner = self._coded(words)
        inner, inner_owner = self._coded(list(map(INNER_WORD.findall, texts)))
        hashes = np.frombuffer(self._hashes, np.int64)[codes]
        in_a_row = FIRST_PAIR_CODE + (hashes[:-1] * 31 + hashes[1:]) % _PAIR_CODES

        points = np.frombuffer("".join(wide).encode("utf-32-le"), "<u4").astype(np.int64)
        place = np.repeat(places, list(map(len, wide)))
        is_cjk = _cjk_table()[points]
        singles = np.flatnonzero(is_cjk)
        pairs = singles[is_cjk[singles + 1]]
        return np.concatenate(
            (
                codes << _TEXT_BITS | owner,
                inner << _TEXT_BITS | inner_owner,
                (in_a_row << _TEXT_BITS | owner[1:])[owner[1:] == owner[:-1]],
                points[singles] << CODE_BITS + _TEXT_BITS | place[singles],
                (points[pairs] << CODE_BITS | points[pairs + 1]) << _TEXT_BITS | place[pairs],
            )
        )


def changes(values: Numbers) -> NDArray[np.intp]:
    """Where each run of equal values starts."""
    starts = np.ones(len(values), np.bool_)
    starts[1:] = values[1:] != values[:-1]
    return np.flatnonzero(starts)


def _batches(entries: Sequence[Searchable]) -> Iterator[Sequence[Searchable]]:
    start = size = 0
    for end, entry in enumerate(entries, 1):
        size += 10 + len(entry.names) + sum(map(len, entry.passages))  # empty ones count too
        if size >= BATCH or end == len(entries):
            yield entries[start:end]
            start, size = end, 0


def _split(text: str) -> tuple[str, list[str]]:
    """A text's CJK characters in their places, and its words."""
    text = text.lower() if text.isascii() else _normalised(text)
    if text.isascii():
        return "", _ASCII_WORD.findall(text)
    return f"{text}\n", (_WORD if _OTHER_SCRIPT.search(text) else _ASCII_WORD).findall(text)


def _normalised(text: str) -> str:
    # NFKC would do this too, but it is several times faster on text that it need not change.
    for wide, narrow in _PUNCTUATION:
        text = text.replace(wide, narrow)
    return normalised(text)


@cache
def _cjk_table() -> NDArray[np.bool_]:
    table = np.zeros(0x110000, np.bool_)
    for low, high in re.findall("(.)(?:-(.))?", CJK):
        table[ord(low) : ord(high or low) + 1] = True
    return table
