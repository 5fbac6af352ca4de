"""Typed relations, from notes and from records, as each of their two ends sees them."""

from typing import NamedTuple

from teaparty_site.graph.links import Links
from teaparty_site.registry import typed_relations
from teaparty_site.view import End, Relation


class Related(NamedTuple):
    incoming: bool
    type: str
    other: End


def relations_of(links: Links) -> dict[End, list[Related]]:
    """Each once: outgoing before incoming, then by type."""
    relations = set(typed_relations(links.view))
    relations.update(Relation(End("note", a), End("note", b), kind) for a, b, kind in links.typed())
    related: dict[End, list[Related]] = {}
    for start, end, kind in sorted(relations):
        related.setdefault(start, []).append(Related(False, kind, end))
        related.setdefault(end, []).append(Related(True, kind, start))
    return {end: sorted(found) for end, found in related.items()}
