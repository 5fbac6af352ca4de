"""The order of a team's steps, or of artifacts.

networkx is slow to import, so it is imported only once some step needs another.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import networkx

Needs = Mapping[str, Sequence[str]]


def depths(needs: Needs) -> dict[str, int]:
    """Each step with its depth, after all it needs. Steps in or behind a cycle are left out."""
    if not any(needs.values()):
        return dict.fromkeys(needs, 1)
    import networkx

    depth: dict[str, int] = {}
    with suppress(networkx.NetworkXUnfeasible):  # raised when only such steps remain
        for level, steps in enumerate(networkx.topological_generations(_graph(needs).reverse()), 1):
            depth |= dict.fromkeys(steps, level)
    return depth


def critical_path(needs: Needs) -> list[str]:
    """The longest chain of steps; of equal ones, the first."""
    depth = depths(needs)
    if not any(needs[step] for step in depth):
        return list(depth)[:1]
    import networkx

    # Ties go to the earlier edge and the earlier step, so both are given in order.
    graph: networkx.DiGraph[str] = networkx.DiGraph()
    graph.add_nodes_from(depth)
    graph.add_edges_from((need, step) for step in depth for need in needs[step] if need in depth)
    return list(networkx.dag_longest_path(graph, topo_order=depth))


def cycles(needs: Needs) -> list[list[str]]:
    """A cycle from each group of steps that wait for one another, each step needing the next."""
    if not any(needs.values()):
        return []
    import networkx

    graph, place = _graph(needs), {step: number for number, step in enumerate(needs)}
    found = []
    for group in networkx.strongly_connected_components(graph):
        steps = sorted(group, key=place.__getitem__)
        if len(steps) > 1 or steps[0] in needs[steps[0]]:
            within = _graph({step: needs[step] for step in steps})
            found.append([edge[0] for edge in networkx.find_cycle(within, steps[0])])
    return sorted(found, key=lambda cycle: place[cycle[0]])


def _graph(needs: Needs) -> "networkx.DiGraph[str]":
    """An edge leads from each step to each known step that it needs."""
    import networkx

    graph: networkx.DiGraph[str] = networkx.DiGraph()
    graph.add_nodes_from(needs)
    graph.add_edges_from((step, need) for step in needs for need in needs[step] if need in needs)
    return graph
