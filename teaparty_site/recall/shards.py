"""The browser's index: the terms of `tokens()`, scored by BM25F and dealt into binary shards.

A shard is a row of varints and then its words in UTF-8, one to a line:

    the number of CJK terms, the number of words
    for each CJK term, the step to its `code // shards`
    for each CJK term and then each word, the number of its postings
    for each posting, `step to its passage * LEVELS + level`

A CJK term's code is `first << 18 | second`, and it lies in shard `code % shards`. A word's shard
depends on its first two letters alone, so one file holds all that a prefix can become. A posting
scores a whole entry, and names the first of that entry's passages to hold the term.
`web/src/search/shard.ts` reads this format.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from teaparty_site.recall.ranking import LENGTH_EFFECT, SATURATION, WEIGHTS
from teaparty_site.recall.shard_entries import Searchable
from teaparty_site.recall.tokens import CJK, normalised, term_of

Numbers = NDArray[np.int64]

LEVELS = 16  # of a term's saturated frequency
BATCH = 100_000  # characters tokenised at once, which bounds the working memory
_AT_ONCE = 16  # shards

# A posting is one integer, so that a plain sort orders them: term, passage, level.
_CODE_BITS, _PASSAGE_BITS, _LEVEL_BITS = 18, 22, 4
_TERM_SHIFT = _PASSAGE_BITS + _LEVEL_BITS
_WORD = re.compile(f"[^\\W_{CJK}]+")
_PUNCTUATION = [(chr(ord(mark) + 0xFEE0), mark) for mark in ",:;!?()"]


def shard_of_word(term: str, shards: int) -> int:
    return (ord(term[0]) * 1009 + (ord(term[1]) if term[1:] else 0)) % shards


class _Vocabulary(dict[str, int]):
    """Numbers terms so that each shard's are adjacent: its CJK terms, then its words."""

    def __init__(self, shards: int) -> None:
        self.shards = shards
        self.first_word = (1 << 2 * _CODE_BITS) // shards + 1
        self.span = (1 << 63 - _TERM_SHIFT) // shards - 1
        self.words: list[dict[str, int]] = [{} for _ in range(shards)]

    def __missing__(self, word: str) -> int:
        term = term_of(word)
        shard = shard_of_word(term, self.shards)
        known = self.words[shard]
        self[word] = shard * self.span + self.first_word + known.setdefault(term, len(known))
        return self[word]

    def of_codes(self, codes: Numbers) -> Numbers:
        within = codes // self.shards
        return (codes - within * self.shards) * self.span + within


class Shards:
    def __init__(self, entries: Sequence[Searchable], count: int) -> None:
        self._vocabulary = _Vocabulary(count)
        names = _worth("names", [len(entry.names.encode()) for entry in entries])
        text = _worth("text", [sum(len(p.encode()) for p in e.passages) for e in entries])
        batches = [np.empty(0, np.int64)]
        first = 0
        for batch in _batches(entries):
            worth = np.column_stack((text[batch], names[batch]))
            batches.append(self._postings_of(entries[batch], worth, first))
            first += sum(len(entry.passages) for entry in entries[batch])
        # Moved a batch at a time: concatenating would hold every posting twice.
        end = sum(map(len, batches))
        self._postings = np.empty(end, np.int64)
        while batches:
            last = batches.pop()
            self._postings[end - len(last) : end] = last
            end -= len(last)
        self._postings.sort()
        self._files: dict[int, bytes] = {}

    def _postings_of(
        self, entries: Sequence[Searchable], worth: NDArray[np.float64], first: int
    ) -> Numbers:
        # Names and tags come last, so that a posting prefers a passage that shows the term.
        texts = [text for e in entries for text in (*e.passages, "\n".join(e.tags), e.names)]
        sizes = np.array([len(entry.passages) for entry in entries])
        owner = np.repeat(np.arange(len(entries)), sizes + 2)
        start = (np.cumsum(sizes) - sizes)[owner]
        place = np.arange(len(texts)) - start - 2 * owner
        passage = first + start + np.where(place < sizes[owner], place, 0)
        weight = worth[owner, (place > sizes[owner]).astype(np.int64)]

        found = _occurrences(texts, self._vocabulary)
        if not len(found):
            return found
        found.sort()
        terms, where = found >> _TERM_SHIFT, found & (1 << _TERM_SHIFT) - 1
        heads = _changes(terms << _TERM_SHIFT | owner[where])
        counts = np.add.reduceat(weight[where], heads)
        levels = (counts / (counts + SATURATION) * LEVELS).astype(np.int64)
        postings: Numbers = terms[heads] << _TERM_SHIFT | passage[where[heads]] << _LEVEL_BITS
        return postings | levels

    def file(self, shard: int) -> bytes:
        if shard not in self._files:
            self._files = self._files_from(shard)
        return self._files[shard]

    def _files_from(self, first: int) -> dict[int, bytes]:
        """A few shards at once: one alone is so small that numpy's calls would be the cost."""
        vocabulary = self._vocabulary
        shards = range(first, min(first + _AT_ONCE, vocabulary.shards))
        bases = np.arange(first, shards.stop + 1) * vocabulary.span
        cuts = self._postings.searchsorted(bases << _TERM_SHIFT)
        postings = self._postings[cuts[0] : cuts[-1]]
        heads = _changes(postings >> _TERM_SHIFT)
        values = postings & (1 << _TERM_SHIFT) - 1
        steps = values.copy()
        steps[1:] -= values[:-1] & -LEVELS
        steps[heads] = values[heads]

        terms = postings[heads] >> _TERM_SHIFT
        wide = terms[terms % vocabulary.span < vocabulary.first_word]
        codes = np.minimum(np.diff(wide, prepend=0), wide % vocabulary.span)  # anew in each shard
        code_cuts, words = wide.searchsorted(bases), vocabulary.words[first : shards.stop]
        sizes = np.column_stack((np.diff(code_cuts), [len(known) for known in words]))
        parts = zip(
            _varints(sizes.ravel(), np.arange(len(bases)) * 2),
            _varints(codes, code_cuts),
            _varints(np.diff(heads, append=len(postings)), terms.searchsorted(bases)),
            _varints(steps, cuts - cuts[0]),
            ("\n".join(known).encode() for known in words),
            strict=True,
        )
        return dict(zip(shards, map(b"".join, parts), strict=True))


def _batches(entries: Sequence[Searchable]) -> Iterator[slice]:
    start = size = 0
    for end, entry in enumerate(entries, 1):
        size += len(entry.names) + sum(map(len, entry.passages))
        if size >= BATCH or end == len(entries):
            yield slice(start, end)
            start, size = end, 0


def _worth(field: str, lengths: list[int]) -> NDArray[np.float64]:
    """What one occurrence counts for. Lengths are in bytes, which are known before any term."""
    mean = sum(lengths) / len(lengths) if any(lengths) else 1.0
    effect = LENGTH_EFFECT[field]
    return WEIGHTS[field] / (1 - effect + effect * np.array(lengths, np.float64) / mean)


def _occurrences(texts: list[str], vocabulary: _Vocabulary) -> Numbers:
    """Each token of each text, as its term's number and its text's place."""
    places = np.arange(len(texts))
    wide, words = zip(*map(_split, texts), strict=True)
    numbers = np.fromiter(map(vocabulary.__getitem__, chain.from_iterable(words)), np.int64)

    points = np.frombuffer("".join(wide).encode("utf-32-le"), "<u4").astype(np.int64)
    place = np.repeat(places, list(map(len, wide)))
    is_cjk = _cjk_table()[points]
    singles = np.flatnonzero(is_cjk)
    pairs = singles[is_cjk[singles + 1]]
    codes = points[pairs] << _CODE_BITS | points[pairs + 1]
    return np.concatenate(
        (
            numbers << _TERM_SHIFT | np.repeat(places, list(map(len, words))),
            vocabulary.of_codes(points[singles] << _CODE_BITS) << _TERM_SHIFT | place[singles],
            vocabulary.of_codes(codes) << _TERM_SHIFT | place[pairs],
        )
    )


def _split(text: str) -> tuple[str, list[str]]:
    """A text's CJK characters in their places, and its words."""
    text = text.lower() if text.isascii() else _normalised(text)
    return "" if text.isascii() else f"{text}\n", _WORD.findall(text)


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


def _changes(values: Numbers) -> NDArray[np.intp]:
    """Where each run of equal values starts."""
    starts = np.ones(len(values), np.bool_)
    starts[1:] = values[1:] != values[:-1]
    return np.flatnonzero(starts)


def _varints(numbers: Numbers, cuts: Numbers) -> list[bytes]:
    """Those between each two cuts. Seven bits to a byte, lowest first; the top bit says more."""
    width = max(-(-int(numbers.max(initial=0)).bit_length() // 7), 1)
    table = np.empty((len(numbers), width), np.uint8)
    used = np.ones(table.shape, np.bool_)
    for place in range(width - 1):
        more = used[:, place + 1] = numbers > 127
        table[:, place] = numbers.astype(np.uint8) & 127 | more.view(np.uint8) << 7
        numbers = numbers >> 7
    table[:, -1] = numbers
    kept = np.flatnonzero(used)
    data = table.take(kept).tobytes()
    return [data[start:end] for start, end in pairwise(kept.searchsorted(cuts * width).tolist())]
