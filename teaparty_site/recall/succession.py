"""A superseded fact ranks under the facts that replace it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

OUTDATED = 0.8  # of its successor's score, at most


def rank_under_successors(
    scores: dict[int, float], successors: Mapping[int, Sequence[int]]
) -> None:
    """A successor inherits a match, since whoever finds the old fact needs the new one."""
    sorter = TopologicalSorter(successors)
    with suppress(CycleError):  # facts that supersede each other keep their scores
        sorter.prepare()
    newest_first: list[int] = []
    while ready := sorter.get_ready():
        newest_first += ready
        sorter.done(*ready)
    for old in reversed(newest_first):
        if old in scores:
            for new in successors.get(old, ()):
                scores[new] = max(scores.get(new, 0.0), scores[old])
    for old in newest_first:
        if old in scores and old in successors:
            scores[old] = OUTDATED * min(scores[n] for n in (old, *successors[old]))
