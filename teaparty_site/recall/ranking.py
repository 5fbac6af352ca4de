"""BM25F over live postings and exact lengths: how entries fall into segments changes no score."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import fsum, log
from typing import TYPE_CHECKING

from teaparty_site.recall.entries import FIELDS, IndexEntry
from teaparty_site.recall.spelling import Vocabulary
from teaparty_site.recall.words import FUNCTION_WORDS, other_forms
from teaparty_site.view import End

if TYPE_CHECKING:
    from teaparty_site.recall.segments import Segment

SATURATION = 1.0  # BM25's k1
WEIGHTS = {"names": 4.0, "text": 1.0}
LENGTH_EFFECT = {"names": 0.5, "text": 0.65}  # BM25's b
FUNCTION_WEIGHT = 0.2  # the weight of a word of asking or of grammar
OTHER_FORM = 0.8  # what "bought" counts for, when the query says "buy"
PASSAGE_LENGTH = 30  # terms; about what a passage holds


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
            lambda term: len(self._in_any_form(term)),
        )

    def scores(self, terms: Sequence[str]) -> tuple[dict[int, float], dict[str, float]]:
        """The score of each entry that has any term, and the weight of each term that any has."""
        scores: dict[int, float] = defaultdict(float)
        weights: dict[str, float] = {}
        # Sorted, because the order of a sum shows in its last digits.
        for term in sorted(terms):
            if counts := self._in_any_form(term):
                weight = log(1 + (len(self.rows) - len(counts) + 0.5) / (len(counts) + 0.5))
                weights[term] = weight = weight * _importance(term)
                for number, count in counts.items():
                    scores[number] += weight * count * (SATURATION + 1) / (count + SATURATION)
        return dict(scores), weights

    def passage_weight(self, term: str) -> float:
        """How rare a term is among passages. Some entry must have it.

        A word that every long note has once says nothing of which note to read, but much of where.
        """
        # An exact sum, because the order of the entries depends on the history of the index.
        occurrences = fsum(self._in_any_form(term).values())
        return log(1 + self._passages / occurrences) * _importance(term)

    @cached_property
    def _passages(self) -> float:
        """About how many passages all entries hold."""
        return max(len(self.rows), sum(sum(row.lengths) for row in self.rows) / PASSAGE_LENGTH)

    def having(self, terms: Sequence[str]) -> set[int]:
        """The entries that have every one of these terms."""
        return set.intersection(*(set(self._counts(term)) for term in set(terms)))

    def entry(self, number: int) -> IndexEntry:
        segment, place = self._places[number]
        return segment.entry(place)

    def _in_any_form(self, term: str) -> dict[int, float]:
        counts = self._counts(term)
        for form in other_forms(term):
            more = self._counts(form).items()
            counts = counts | {n: counts.get(n, 0) + OTHER_FORM * count for n, count in more}
        return counts

    def _count(self, term: str) -> dict[int, float]:
        """How often each entry has the term, weighted by field and length."""
        counts: dict[int, float] = defaultdict(float)
        for field, worth in self._worth.items():
            for first, segment in self._segments:
                for number, count in segment.postings(field, term):
                    counts[first + number] += count * worth[first + number]
        return counts


def _importance(term: str) -> float:
    return FUNCTION_WEIGHT if term in FUNCTION_WORDS else 1.0


def _worth(field: str, lengths: list[int]) -> list[float]:
    """What one occurrence in this field counts for, in each entry."""
    mean = sum(lengths) / len(lengths) if any(lengths) else 1.0
    weight, effect = WEIGHTS[field], LENGTH_EFFECT[field]
    return [weight / (1 - effect + effect * length / mean) for length in lengths]
