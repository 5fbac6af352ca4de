"""Questions about one seat's knowledge graph, answered as plain data."""

from collections import deque
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Any, NamedTuple

from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import NotePath, suggest, word
from teaparty_site.graph.hubs import hubs, orphans
from teaparty_site.graph.knowledge import Knowledge
from teaparty_site.graph.links import Links
from teaparty_site.memory.graph_names import node_named
from teaparty_site.memory.markdown import markdown_of

Row = dict[str, Any]

# How many nodes each question takes.
QUESTIONS = {"neighbours": 1, "backlinks": 1, "path": 2, "hubs": 0, "orphans": 0, "communities": 0}


class _Step(NamedTuple):
    node: str
    distance: int
    via: str  # the node before it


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
        near = takewhile(lambda step: step.distance <= depth, self._walk(start))
        return map(self._reached, sorted(near, key=lambda s: (s.distance, s.node))[1:])

    def path(self, start: str, end: str) -> list[Row]:
        steps = {}
        for step in self._walk(start):
            steps[step.node] = step
            if step.node == end:
                way = [step]
                while way[-1].distance:
                    way.append(steps[way[-1].via])
                return [self._reached(passed) for passed in reversed(way)]
        return []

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
                number = note.document.refs[refs[source]].line
                line = note.source.line_in_file(number)
                text = "".join(markdown_of(links, note).split("\n")[number - 1 : number]).strip()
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
        # Numbers, since Louvain walks sets, and a set of strings has another order in each process.
        number = {id: place for place, id in enumerate(ids)}
        graph: networkx.Graph[int] = networkx.empty_graph(len(ids))
        graph.add_edges_from(sorted((number[a], number[b]) for a, b in pairs))
        groups = networkx.community.louvain_communities(graph, seed=0)
        for group in sorted(groups, key=lambda group: (-len(group), min(group))):
            ranked = sorted((-len(group.intersection(graph[n])), n) for n in group)
            yield {"size": len(group), "nodes": [self._node(ids[n]) for _, n in ranked]}

    def _walk(self, start: str) -> Iterator[_Step]:
        """Breadth first, along edges either way. Of equally short ways, one by notes is taken."""
        nodes = self.knowledge.nodes
        seen, queue = {start}, deque([_Step(start, 0, "")])
        while queue:
            yield (step := queue.popleft())
            fresh = [id for id in self._between[step.node] if id not in seen]
            seen.update(fresh)
            fresh.sort(key=lambda id: (nodes[id].kind != "note", id))
            queue.extend(_Step(id, step.distance + 1, step.node) for id in fresh)

    def _reached(self, step: _Step) -> Row:
        edges = self._between[step.node].get(step.via, [])
        how = {"distance": step.distance, "via": step.via or None, "edges": edges}
        return self._node(step.node) | how

    def _node(self, id: str) -> Row:
        node = self.knowledge.nodes[id]
        return {"id": id, "kind": node.kind, "title": node.title}
