"""The nearest of many names, without comparing against them all."""

from bisect import bisect_left
from collections.abc import Iterable

from teaparty_site.base.names import closest, fold


class Suggestions:
    """Compares a name with its sorted neighbours, forwards and backwards: a typo spares one end."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {fold(name): name for name in sorted(names, reverse=True)}
        self._forwards = sorted(self._names)
        self._backwards = sorted(name[::-1] for name in self._names)
        self._known: dict[str, str | None] = {}

    def nearest(self, typed: str) -> str | None:
        key = fold(typed)
        if key not in self._known:
            near = [*_beside(self._forwards, key)]
            near += [name[::-1] for name in _beside(self._backwards, key[::-1])]
            alike = [name for name in near if abs(len(name) - len(key)) <= len(key) // 2 + 1]
            found = closest(key, alike, cutoff=0.72)
            self._known[key] = self._names[found] if found else None
        return self._known[key]


def _beside(names: list[str], name: str) -> list[str]:
    place = bisect_left(names, name)
    return names[max(place - 2, 0) : place + 2]
