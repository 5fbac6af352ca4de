"""The order of a team's steps, or of artifacts. Nothing recurses, so any depth will do."""

from collections.abc import Mapping, Sequence

Needs = Mapping[str, Sequence[str]]


def in_order(needs: Needs) -> list[str]:
    """Each step after all it needs. Steps in or behind a cycle are left out."""
    waiting = {step: sum(need in needs for need in found) for step, found in needs.items()}
    after: dict[str, list[str]] = {}
    for step, found in needs.items():
        for need in found:
            after.setdefault(need, []).append(step)
    order = [step for step, count in waiting.items() if not count]
    for step in order:  # it grows as we go
        for later in after.get(step, ()):
            waiting[later] -= 1
            if not waiting[later]:
                order.append(later)
    return order


def depths(needs: Needs) -> dict[str, int]:
    depth: dict[str, int] = {}
    for step in in_order(needs):
        depth[step] = 1 + max((depth.get(need, 0) for need in needs[step]), default=0)
    return depth


def critical_path(needs: Needs) -> list[str]:
    """The longest chain of steps; of equal ones, the first."""
    depth, path = depths(needs), []
    choices = list(depth)
    while choices:
        path.append(max(choices, key=depth.__getitem__))
        choices = [need for need in needs[path[-1]] if need in depth]
    return path[::-1]


def cycles(needs: Needs) -> list[list[str]]:
    """Cycles that share no step, each step needing the next."""
    seen: set[str] = set()
    found = []
    for start in needs:
        if start in seen:
            continue
        seen.add(start)
        trail, places, free = [(start, iter(needs[start]))], {start: 0}, 0
        while trail:
            need = next(trail[-1][1], None)
            if need is None:
                del places[trail.pop()[0]]
                free = min(free, len(trail))
            elif places.get(need, -1) >= free:
                found.append([step for step, _ in trail[places[need] :]])
                free = len(trail)
            elif need in needs and need not in seen:
                seen.add(need)
                places[need] = len(trail)
                trail.append((need, iter(needs[need])))
    return found
