"""The knowledge graph of a view: notes, tags, facts, their subjects, and typed links."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from teaparty_site.base.lazy import Lazy
from teaparty_site.base.names import fold, folder_of
from teaparty_site.graph.arrows import arrow_edges
from teaparty_site.graph.links import Links
from teaparty_site.graph.topics import Tag, subjects_of, tags_of
from teaparty_site.registry import typed_relations
from teaparty_site.view import Fact

if TYPE_CHECKING:
    import networkx


class Node(NamedTuple):
    id: str
    kind: str  # note, tag, fact or subject
    name: str  # a note's path, a folded tag, a fact's id or a subject
    title: str


class Edge(NamedTuple):
    source: str
    target: str
    kind: str


def node_id(kind: str, name: str) -> str:
    return name if kind == "note" else f"{kind}:{name}"


class Knowledge:
    def __init__(self, links: Links) -> None:
        self.links, self.view = links, links.view

    @cached_property
    def tags(self) -> dict[str, Tag]:
        return tags_of(self.view)

    @cached_property
    def subjects(self) -> dict[str, list[Fact]]:
        return subjects_of(self.view)

    @cached_property
    def nodes(self) -> dict[str, Node]:
        named = [
            *(("note", path, note.title) for path, note in self.view.notes.items()),
            *(("tag", key, f"#{tag.name}") for key, tag in self.tags.items()),
            *(("subject", subject, subject) for subject in self.subjects),
            *(("fact", fact.id, _shortened(fact.text)) for fact in self.view.facts.values()),
        ]
        return {
            (id := node_id(kind, name)): Node(id, kind, name, title) for kind, name, title in named
        }

    @cached_property
    def edges(self) -> list[Edge]:
        return [*map(Edge._make, self.plain_edges())]

    def plain_edges(self) -> list[tuple[str, str, str]]:
        """Each once, in the view's order. Tuples are much quicker to make than `edges`."""
        return list(dict.fromkeys(chain(self._from_notes(), self._from_records())))

    @cached_property
    def network(self) -> "networkx.MultiDiGraph[str]":
        """For graph algorithms. Importing networkx is slow, so nothing else needs it."""
        import networkx

        graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
        graph.add_nodes_from(
            (n.id, {"kind": n.kind, "title": n.title}) for n in self.nodes.values()
        )
        graph.add_edges_from((e.source, e.target, {"kind": e.kind}) for e in self.edges)
        return graph

    def _from_notes(self) -> Iterator[tuple[str, str, str]]:
        notes = self.view.notes
        for path, note in notes.items():
            for ref, target in zip(note.refs, self.links.targets(note), strict=True):
                if target and target in notes and target != path:
                    yield path, target, "embed" if ref.kind == "embed" else "link"
                    if ref.relation:
                        yield path, target, ref.relation
        yield from arrow_edges(self.view, self.links.resolver)
        tag_ids = Lazy[str, str](lambda tag: node_id("tag", fold(tag)))
        for path, note in notes.items():
            for tag in note.tags:
                yield path, tag_ids[tag], "tag"
        for key in self.tags:
            if "/" in key:
                yield Edge(node_id("tag", key), node_id("tag", folder_of(key)), "tag")

    def _from_records(self) -> Iterator[Edge]:
        for fact in self.view.facts.values():
            node = node_id("fact", fact.id)
            if fact.subject:
                yield Edge(node, node_id("subject", fact.subject), "about")
            if fact.source:
                yield Edge(node, fact.source, "source")
            yield from (Edge(node, node_id("tag", fold(tag)), "tag") for tag in fact.tags)
            yield from (Edge(node, node_id("fact", old), "supersedes") for old in fact.supersedes)
        for start, end, kind in typed_relations(self.view):
            yield Edge(node_id(*start), node_id(*end), kind)


def _shortened(text: str, most: int = 120) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"
