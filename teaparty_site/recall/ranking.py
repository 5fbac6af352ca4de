"""BM25F over live postings and exact lengths: how entries fall into segments changes no score."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from math import log

from teaparty_site.recall.entries import FIELDS
from teaparty_site.recall.hits import Hit
from teaparty_site.recall.segments import Segment
from teaparty_site.recall.snippets import snippet
from teaparty_site.recall.tokens import query_tokens

SATURATION = 1.0  # BM25's k1
WEIGHTS = {"names": 4.0, "text": 1.0}
LENGTH_EFFECT = {"names": 0.5, "text": 0.65}  # BM25's b
MOST_TERMS = 512  # distinct terms of one query


class Ranker:
    """One state of an index. Its entries are numbered through all of its segments."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self._segments: list[tuple[int, Segment]] = []
        self._places: list[tuple[Segment, int]] = []
        for segment in segments:
            self._segments.append((len(self._places), segment))
            self._places += ((segment, number) for number in range(len(segment.rows)))
        self._rows = [row for segment in segments for row in segment.rows]
        self._worth = {
            field: _worth(field, [row.lengths[position] for row in self._rows])
            for position, field in enumerate(FIELDS)
        }

    def search(self, query: str, limit: int) -> list[Hit]:
        """Any one term makes a match, and every match is scored before the best are taken."""
        scores: dict[int, float] = defaultdict(float)
        rarities: dict[str, float] = {}
        # Sorted, because the order of a sum shows in its last digits.
        for term in sorted(list(dict.fromkeys(query_tokens(query)))[:MOST_TERMS]):
            if counts := self._counts(term):
                rarity = log(1 + (len(self._rows) - len(counts) + 0.5) / (len(counts) + 0.5))
                rarities[term] = rarity
                for number, count in counts.items():
                    scores[number] += rarity * count * (SATURATION + 1) / (count + SATURATION)
        rows = self._rows
        best = heapq.nsmallest(limit, scores, key=lambda n: (-scores[n], rows[n].path, rows[n].id))
        return [self._hit(number, scores[number], rarities) for number in best]

    def _counts(self, term: str) -> dict[int, float]:
        """How often each entry has the term, weighted by field and length."""
        counts: dict[int, float] = defaultdict(float)
        for field, worth in self._worth.items():
            for first, segment in self._segments:
                for number, count in segment.postings(field, term):
                    counts[first + number] += count * worth[first + number]
        return counts

    def _hit(self, number: int, score: float, rarities: dict[str, float]) -> Hit:
        segment, place = self._places[number]
        entry = segment.entry(place)
        text = snippet((entry.body, entry.about), rarities)
        return Hit(entry.kind, entry.path, entry.title, text, score, entry.id)


def _worth(field: str, lengths: list[int]) -> list[float]:
    """What one occurrence in this field counts for, in each entry."""
    mean = sum(lengths) / len(lengths) if any(lengths) else 1.0
    weight, effect = WEIGHTS[field], LENGTH_EFFECT[field]
    return [weight / (1 - effect + effect * length / mean) for length in lengths]
