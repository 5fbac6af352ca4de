"""BM25F over live postings and exact lengths: how entries fall into segments changes no score."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import log
from typing import TYPE_CHECKING

from teaparty_site.recall.entries import FIELDS, IndexEntry
from teaparty_site.recall.spelling import Vocabulary
from teaparty_site.recall.tokens import query_tokens
from teaparty_site.view import End

if TYPE_CHECKING:
    from teaparty_site.recall.segments import Segment

SATURATION = 1.0  # BM25's k1
WEIGHTS = {"names": 4.0, "text": 1.0}
LENGTH_EFFECT = {"names": 0.5, "text": 0.65}  # BM25's b
QUESTION_WEIGHT = 0.2  # the weight of a question word: it is rare in notes, yet says little

_QUESTION_WORDS = frozenset(
    query_tokens(
        "what which who whom whose when where why how do does did i me my we our you about"
        " 什么 为什么 怎么 怎样 如何 为何 多少 哪里 哪个 哪些 是否 谁 是什么 我的 我们 关于"
    )
)


class Ranker:
    """One state of an index. Its entries are numbered through all of its segments."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self._segments: list[tuple[int, Segment]] = []
        self._places: list[tuple[Segment, int]] = []
        for segment in segments:
            self._segments.append((len(self._places), segment))
            self._places += ((segment, number) for number in range(len(segment.rows)))
        self.rows = [row for segment in segments for row in segment.rows]
        self._worth = {
            field: _worth(field, [row.lengths[position] for row in self.rows])
            for position, field in enumerate(FIELDS)
        }
        # Scores, phrases and suggestions all ask about the same terms.
        self._counts = lru_cache(maxsize=256)(self._count)
        self.successors = {
            number: [self.numbers[End("fact", name)] for name in row.superseded_by]
            for number, row in enumerate(self.rows)
            if row.superseded_by
        }

    @cached_property
    def numbers(self) -> dict[End, int]:
        return {row.end: number for number, row in enumerate(self.rows)}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(
            lambda: (word for _, segment in self._segments for word in segment.words()),
            lambda term: len(self._counts(term)),
        )

    def scores(self, terms: Sequence[str]) -> tuple[dict[int, float], dict[str, float]]:
        """The score of each entry that has any term, and the weight of each term that any has."""
        scores: dict[int, float] = defaultdict(float)
        weights: dict[str, float] = {}
        # Sorted, because the order of a sum shows in its last digits.
        for term in sorted(terms):
            if counts := self._counts(term):
                weight = log(1 + (len(self.rows) - len(counts) + 0.5) / (len(counts) + 0.5))
                weights[term] = weight = weight * (
                    QUESTION_WEIGHT if term in _QUESTION_WORDS else 1
                )
                for number, count in counts.items():
                    scores[number] += weight * count * (SATURATION + 1) / (count + SATURATION)
        return dict(scores), weights

    def having(self, terms: Sequence[str]) -> set[int]:
        """The entries that have every one of these terms."""
        return set.intersection(*(set(self._counts(term)) for term in set(terms)))

    def entry(self, number: int) -> IndexEntry:
        segment, place = self._places[number]
        return segment.entry(place)

    def _count(self, term: str) -> dict[int, float]:
        """How often each entry has the term, weighted by field and length."""
        counts: dict[int, float] = defaultdict(float)
        for field, worth in self._worth.items():
            for first, segment in self._segments:
                for number, count in segment.postings(field, term):
                    counts[first + number] += count * worth[first + number]
        return counts


def _worth(field: str, lengths: list[int]) -> list[float]:
    """What one occurrence in this field counts for, in each entry."""
    mean = sum(lengths) / len(lengths) if any(lengths) else 1.0
    weight, effect = WEIGHTS[field], LENGTH_EFFECT[field]
    return [weight / (1 - effect + effect * length / mean) for length in lengths]
