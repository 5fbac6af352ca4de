"""A few of a note's neighbours, found without listing every edge of the view."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from teaparty_site.base.names import NotePath, fold
from teaparty_site.graph.links import Links
from teaparty_site.view import Note


class Neighbour(NamedTuple):
    kind: str
    name: str
    arrow: str  # → from the note, ← to it, ↔ both
    relation: str = ""


class Nearby:
    def __init__(self, links: Links) -> None:
        self._links, self._notes = links, links.view.notes
        self._typed: dict[str, dict[tuple[str, str], Neighbour]] = {}
        self._facts: dict[str, list[str]] = {}
        for start, end, relation in self._relations():
            for (kind, path), other, arrow in ((start, end, "→"), (end, start, "←")):
                if kind == "note" and start != end:
                    neighbour = Neighbour(*other, arrow, relation)
                    self._typed.setdefault(path, {}).setdefault(other, neighbour)
        for fact in links.view.facts.values():
            if fact.source:
                self._facts.setdefault(fact.source, []).append(fact.id)

    def around(self, note: Note, most: int) -> tuple[list[Neighbour], int]:
        """At most so many neighbours, each sort taking its turn, and how many there are in all."""
        path, typed = note.path, self._typed.get(note.path, {})
        outgoing = self._from(path)
        incoming = [link.source for link in self._links.backlinks.get(path, ())]
        sorts: list[tuple[str, Sequence[str]]] = [
            ("note", list(outgoing)),
            ("note", [source for source in incoming if source not in outgoing]),
            ("fact", self._facts.get(path, [])),
            ("tag", [fold(tag) for tag in note.tags]),
        ]
        if typed:
            sorts = [(kind, [n for n in names if (kind, n) not in typed]) for kind, names in sorts]
        sizes = [len(typed), *[len(names) for _, names in sorts]]
        shares = _shares(sizes, most)
        shown = list(islice(typed.values(), shares[0]))
        for name in sorts[0][1][: shares[1]]:
            shown.append(Neighbour("note", name, "↔" if path in self._from(name) else "→"))
        for (kind, names), share, arrow in zip(sorts[1:], shares[2:], "←←→", strict=True):
            shown += [Neighbour(kind, name, arrow) for name in names[:share]]
        return shown, sum(sizes)

    def among(self, shown: Sequence[Neighbour]) -> list[tuple[int, int]]:
        """The places of each two of these neighbours that link to each other."""
        places = {n.name: place for place, n in enumerate(shown) if n.kind == "note"}
        pairs = set()
        for name, here in places.items():
            for other in self._from(name).keys() & places.keys():
                there = places[other]
                pairs.add((here, there) if here < there else (there, here))
        return sorted(pairs)

    def _from(self, path: str) -> Mapping[NotePath, object]:
        return self._links.resolver.leads(self._notes[NotePath(path)])

    def _relations(self) -> Iterator[tuple[tuple[str, str], tuple[str, str], str]]:
        yield from ((("note", a), ("note", b), kind) for a, b, kind in self._links.typed())
        yield from self._links.view.relations


def _shares(sizes: list[int], most: int) -> list[int]:
    """How many of each sort to show, dealt out one at a time."""
    if sum(sizes) <= most:
        return sizes
    turns = zip_longest(*[[sort] * min(size, most) for sort, size in enumerate(sizes)])
    dealt = list(islice((sort for sort in chain(*turns) if sort is not None), most))
    return [dealt.count(sort) for sort in range(len(sizes))]
