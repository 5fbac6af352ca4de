"""A few of a note's neighbours, found without listing every edge of the view."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, zip_longest

from teaparty_site.base.names import NotePath, fold
from teaparty_site.graph.links import Links
from teaparty_site.view import Note

# Its kind; its name; → from the note, ← to it, or ↔; the type of the relation, if it has one.
Neighbour = tuple[str, str, str, str]


class Nearby:
    def __init__(self, links: Links) -> None:
        self._links = links
        self._typed: dict[str, dict[tuple[str, str], Neighbour]] = {}
        self._facts: dict[str, list[str]] = {}
        for start, end, relation in self._relations():
            for (kind, path), other, arrow in ((start, end, "→"), (end, start, "←")):
                if kind == "note" and start != end:
                    self._typed.setdefault(path, {}).setdefault(other, (*other, arrow, relation))
        for fact in links.view.facts.values():
            if fact.source:
                self._facts.setdefault(fact.source, []).append(fact.id)

    def around(self, note: Note, most: int) -> tuple[list[Neighbour], int]:
        """At most so many neighbours, each sort taking its turn, and how many there are in all."""
        path, leads = note.path, self._links.leads
        outgoing, incoming = leads[path], self._links.backlinks.get(path, ())
        sorts: list[list[Neighbour]] = [
            [("note", to, "↔" if path in leads[to] else "→", "") for to in outgoing],
            [("note", source, "←", "") for source in incoming if source not in outgoing],
            [("fact", name, "←", "") for name in self._facts.get(path, ())],
            [("tag", fold(tag), "→", "") for tag in note.tags],
        ]
        if typed := self._typed.get(path):
            sorts = [[*typed.values()], *([n for n in s if n[:2] not in typed] for s in sorts)]
        if (total := sum(map(len, sorts))) > most:
            shares = _shares(tuple([min(len(sort), most) for sort in sorts]), most)
            sorts = [sort[:share] for sort, share in zip(sorts, shares, strict=True)]
        return [*chain(*sorts)], total

    def among(self, shown: Sequence[Neighbour]) -> list[tuple[int, int]]:
        """The places of each two of these neighbours that link to each other."""
        places = {NotePath(n[1]): place for place, n in enumerate(shown) if n[0] == "note"}
        leads, names = self._links.leads, places.keys()
        pairs = {
            (here, there) if here < (there := places[other]) else (there, here)
            for name, here in places.items()
            for other in leads[name].keys() & names
        }
        return sorted(pairs)

    def _relations(self) -> Iterator[tuple[tuple[str, str], tuple[str, str], str]]:
        yield from ((("note", a), ("note", b), kind) for a, b, kind in self._links.typed())
        yield from self._links.view.relations


@lru_cache(maxsize=4096)
def _shares(sizes: tuple[int, ...], most: int) -> list[int]:
    """How many of each sort to show, dealt out one at a time."""
    turns = zip_longest(*[[sort] * size for sort, size in enumerate(sizes)])
    dealt = list(islice((sort for sort in chain(*turns) if sort is not None), most))
    return [dealt.count(sort) for sort in range(len(sizes))]
