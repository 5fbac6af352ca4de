"""A superseded fact ranks under the facts that replace it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

OUTDATED = 0.8  # of its successor's score, at most


def rank_under_successors(
    scores: dict[int, float], successors: Mapping[int, Sequence[int]]
) -> None:
    """A successor inherits a match, since whoever finds the old fact needs the new one."""
    newest_first = _newest_first([old for old in successors if old in scores], successors)
    for old in reversed(newest_first):
        if old in scores:
            for new in successors.get(old, ()):
                scores[new] = max(scores.get(new, 0.0), scores[old])
    for old in newest_first:
        if old in scores and old in successors:
            scores[old] = OUTDATED * min(scores[n] for n in (old, *successors[old]))


def _newest_first(matched: list[int], successors: Mapping[int, Sequence[int]]) -> list[int]:
    # Importing networkx takes as long as a whole query, and only a chain of facts needs ordering.
    if not any(new in successors for old in matched for new in successors[old]):
        return matched
    import networkx

    graph = networkx.DiGraph((new, old) for old in successors for new in successors[old])
    order: list[int] = []
    with suppress(networkx.NetworkXUnfeasible):  # facts that supersede each other keep their scores
        for generation in networkx.topological_generations(graph):
            order += generation
    return order
