"""Questions about one seat's knowledge graph, answered as plain data."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, pairwise
from typing import TYPE_CHECKING, Any

from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import NotePath, suggest, word
from teaparty_site.graph.hubs import hubs, orphans
from teaparty_site.graph.knowledge import Knowledge
from teaparty_site.graph.links import Links
from teaparty_site.memory.graph_names import node_named
from teaparty_site.memory.markdown import markdown_of, property_lines

if TYPE_CHECKING:
    import networkx  # slow to import, so only the questions that need it do

Row = dict[str, Any]

# How many nodes each question takes.
QUESTIONS = {"neighbours": 1, "backlinks": 1, "path": 2, "hubs": 0, "orphans": 0, "communities": 0}


def ask(
    links: Links, question: str, *nodes: str, limit: int | None = None, depth: int = 1
) -> list[Row]:
    """At most `limit` rows, each a node (`id`, `kind`, `title`) with what the question adds.

    neighbours, path: `distance`, `via` and the `edges` between the two. A path is never cut
    short, and is empty if there is none. backlinks: `edges`, `line`, `text`. hubs: `backlinks`.
    communities: a row is `size` and `nodes`, the best connected first.
    """
    question = word(question).replace("neighbors", "neighbours")
    if question not in QUESTIONS:
        raise UsageError(
            f"{quoted(question)} is no question about the graph\n"
            f"  help: {suggest(question, QUESTIONS)}"
        )
    if len(nodes) != (count := QUESTIONS[question]):
        takes = ("no node", "one node", "two nodes")[count]
        raise UsageError(f"`{question}` takes {takes}, and got {len(nodes)}")
    if depth < 1 or (limit is not None and limit < 1):
        raise UsageError("depth and limit must be 1 or more")
    answers = _Answers(Knowledge(links))
    ids = [node_named(answers.knowledge, typed) for typed in nodes]
    if question == "path":
        return answers.path(*ids)
    if question == "neighbours":
        rows = answers.neighbours(ids[0], depth)
    else:
        rows = getattr(answers, question)(*ids)
    return list(islice(rows, limit and min(limit, len(answers.knowledge.nodes))))


class _Answers:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self._between: dict[str, dict[str, list[Row]]] = {id: {} for id in knowledge.nodes}
        for edge in knowledge.edges:
            if edge.source != edge.target:
                for one, other in (edge.source, edge.target), (edge.target, edge.source):
                    self._between[one].setdefault(other, []).append(edge._asdict())

    def neighbours(self, start: str, depth: int) -> Iterator[Row]:
        import networkx

        ways = networkx.single_source_shortest_path(self._both_ways, start, depth)
        for _, id in sorted((len(way), id) for id, way in ways.items() if id != start):
            yield self._reached(id, len(ways[id]) - 1, ways[id][-2])

    def path(self, start: str, end: str) -> list[Row]:
        import networkx

        way = networkx.single_source_shortest_path(self._both_ways, start).get(end, [])
        steps = enumerate(pairwise(["", *way]))
        return [self._reached(id, distance, via) for distance, (via, id) in steps]

    def backlinks(self, target: str) -> Iterator[Row]:
        links = self.knowledge.links
        end = NotePath(target)
        refs: dict[str, int] = {s: links.leads[s][end] for s in links.backlinks.get(end, ())}
        for source, edges in sorted(self._between[target].items()):
            if not (inward := [edge for edge in edges if edge["target"] == target]):
                continue
            line, text = None, ""
            if source in refs:
                note = links.view.notes[NotePath(source)]
                ref = note.refs[refs[source]]
                if refs[source] < len(note.document.refs):
                    line, lines = note.source.line_in_file(ref.line), markdown_of(links, note)
                    text = "".join(lines.split("\n")[ref.line - 1 : ref.line]).strip()
                else:  # a property, whose line would count the unseen ones above it
                    header = property_lines(links, note)
                    text = next((t for t in header if word(t).startswith(f"{ref.relation}:")), "")
            yield self._node(source) | {"edges": inward, "line": line, "text": text}

    def hubs(self) -> Iterator[Row]:
        for note, count in hubs(self.knowledge.links, len(self.knowledge.nodes)):
            yield self._node(note.path) | {"backlinks": count}

    def orphans(self) -> Iterator[Row]:
        return (self._node(note.path) for note in orphans(self.knowledge.links))

    def communities(self) -> Iterator[Row]:
        import networkx

        pairs = {(a, b) for a, b in self.knowledge.network.edges() if a != b}
        if not (ids := sorted({id for pair in pairs for id in pair})):
            return
        # Nodes are numbered: Louvain walks sets, and sets of strings differ in order between runs.
        number = {id: place for place, id in enumerate(ids)}
        graph: networkx.Graph[int] = networkx.empty_graph(len(ids))
        graph.add_edges_from(sorted((number[a], number[b]) for a, b in pairs))
        groups = networkx.community.louvain_communities(graph, seed=0)
        for group in sorted(groups, key=lambda group: (-len(group), min(group))):
            ranked = sorted((-len(group.intersection(graph[n])), n) for n in group)
            yield {"size": len(group), "nodes": [self._node(ids[n]) for _, n in ranked]}

    @cached_property
    def _both_ways(self) -> "networkx.DiGraph[str]":
        """Each node's neighbours have notes first, so of equally short ways one by notes wins."""
        import networkx

        nodes = self.knowledge.nodes
        in_order: dict[str, Iterable[str]] = {
            id: sorted(others, key=lambda other: (nodes[other].kind != "note", other))
            for id, others in self._between.items()
        }
        return networkx.DiGraph(in_order)

    def _reached(self, id: str, distance: int, via: str) -> Row:
        edges = self._between[id].get(via, [])
        return self._node(id) | {"distance": distance, "via": via or None, "edges": edges}

    def _node(self, id: str) -> Row:
        node = self.knowledge.nodes[id]
        return {"id": id, "kind": node.kind, "title": node.title}
