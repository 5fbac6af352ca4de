"""The browser's index: the terms of `tokens()`, scored by BM25F and dealt into binary shards.

A shard is a row of varints and then its words in UTF-8, one to a line:

    the number of CJK terms, the number of words
    for each CJK term, the step to its `code // shards`
    for each CJK term and then each word, the number of its postings
    for each posting, `step to its passage * LEVELS + level`

A CJK term's code is `first << 18 | second`, and it lies in shard `code % shards`. A word's shard
depends on its first two letters alone, so one file holds all that a prefix can become. A posting
scores a whole entry, and names the first of that entry's passages to hold the term.
Two words in a row are stored like a CJK term, under a hash from `FIRST_PAIR_CODE` up.
`web/src/search/shard.ts` reads this format.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from teaparty_site.recall.ranking import LENGTH_EFFECT, SATURATION, WEIGHTS
from teaparty_site.recall.shard_counts import (
    CODE_BITS,
    FIRST_CJK_CODE,
    Numbers,
    TermCounter,
    changes,
)
from teaparty_site.recall.shard_entries import Searchable

LEVELS = 16  # of a term's saturated frequency
_AT_ONCE = 16  # shards

# A posting is one integer, so that a plain sort orders them: term, passage, level.
_PASSAGE_BITS, _LEVEL_BITS = 22, 4
_TERM_SHIFT = _PASSAGE_BITS + _LEVEL_BITS
_VALUE = (1 << _TERM_SHIFT) - 1


def shard_of_word(term: str, shards: int) -> int:
    return (ord(term[0]) * 1009 + (ord(term[1]) if term[1:] else 0)) % shards


class _Vocabulary:
    """Numbers terms so that each shard's are adjacent: its CJK terms, then its words, in order."""

    def __init__(self, shards: int, words: list[str], codes: set[int]) -> None:
        """Of `words`, only those with these `codes` are the view's."""
        self.shards = shards
        self.first_word = (1 << 2 * CODE_BITS) // shards + 1
        self.span = (1 << 63 - _TERM_SHIFT) // shards - 1
        self.words: list[list[str]] = [[] for _ in range(shards)]
        self._of_word = np.zeros(len(words) + 1, np.int64)
        for code in sorted(codes, key=words.__getitem__):
            shard = shard_of_word(words[code], shards)
            self._of_word[code] = shard * self.span + self.first_word + len(self.words[shard])
            self.words[shard].append(words[code])

    def numbers(self, codes: Numbers) -> Numbers:
        """For codes in order, among which those of words come first."""
        words, wide = np.split(codes, [codes.searchsorted(FIRST_CJK_CODE)])
        within = wide // self.shards
        of_wide = (wide - within * self.shards) * self.span + within
        return np.concatenate((self._of_word[words], of_wide))


class Shards:
    def __init__(
        self, entries: Sequence[Searchable], count: int, counter: TermCounter | None = None
    ) -> None:
        counter = counter or TermCounter()
        batches = list(_postings(entries, counter))
        used: set[int] = set()
        for postings in batches:
            codes = postings[: postings.searchsorted(FIRST_CJK_CODE << _TERM_SHIFT)] >> _TERM_SHIFT
            used.update(codes[changes(codes)].tolist())
        self._vocabulary = _Vocabulary(count, counter.words, used)
        # Moved a batch at a time: concatenating would hold every posting twice.
        end = sum(map(len, batches))
        self._postings = np.empty(end, np.int64)
        while batches:
            last = batches.pop()
            terms = self._vocabulary.numbers(last >> _TERM_SHIFT)
            self._postings[end - len(last) : end] = terms << _TERM_SHIFT | last & _VALUE
            end -= len(last)
        self._postings.sort()
        self._files: dict[int, bytes] = {}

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
        heads = changes(postings >> _TERM_SHIFT)
        values = postings & _VALUE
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


def _postings(entries: Sequence[Searchable], counter: TermCounter) -> Iterator[Numbers]:
    """A batch at a time, in the order of their terms' codes, which they still carry."""
    names = _worth("names", [len(entry.names.encode()) for entry in entries])
    text = _worth("text", [sum(len(p.encode()) for p in e.passages) for e in entries])
    firsts = np.cumsum([0, *(len(entry.passages) for entry in entries)])
    places = {id(entry): place for place, entry in enumerate(entries)}
    for counts in counter.counts(entries) if entries else ():
        place = np.array([places.get(id(entry), -1) for entry in counts.entries]).take(counts.entry)
        worth = counts.in_text * text[place] + counts.in_names * names[place]
        levels = (worth / (worth + SATURATION) * LEVELS).astype(np.int64)
        postings = counts.code << _TERM_SHIFT | firsts[place] + counts.passage << _LEVEL_BITS
        yield (postings | levels)[place >= 0]  # without the entries of other seats


def _worth(field: str, lengths: list[int]) -> NDArray[np.float64]:
    """What one occurrence counts for. Lengths are in bytes, which are known before any term."""
    mean = sum(lengths) / len(lengths) if any(lengths) else 1.0
    effect = LENGTH_EFFECT[field]
    return WEIGHTS[field] / (1 - effect + effect * np.array(lengths, np.float64) / mean)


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
