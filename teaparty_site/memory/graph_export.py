"""One seat's graph in other tools' formats. The same view gives the same bytes."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from teaparty_site.base.terminal import json_text
from teaparty_site.graph.knowledge import Knowledge

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# With an underscore that would read as the start of an escape, so that no two names share an id.
_NOT_IN_TOKEN = re.compile(r"[^-.:\w\u4e00-\u9fa5]|_(?=[0-9a-f]+(?![-.:0-9A-Za-z]))", re.ASCII)
_SHAPES = {"note": "[{}]", "tag": "([{}])", "fact": "({})", "subject": "{{{{{}}}}}"}


def _json(knowledge: Knowledge) -> str:
    nodes = [{"id": n.id, "kind": n.kind, "title": n.title} for n in knowledge.nodes.values()]
    edges = [edge._asdict() for edge in knowledge.edges]
    data = {"directed": True, "multigraph": True, "nodes": nodes, "edges": edges}
    return json_text(data) + "\n"


# Not networkx's writers: its GEXF holds today's date and its own version, and both of them
# repeat edge ids or change their bytes with what else is installed.
def _graphml(knowledge: Knowledge) -> str:
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for owner, name in ("node", "kind"), ("node", "title"), ("node", "path"), ("edge", "kind"):
        key = {"id": f"{owner}_{name}", "for": owner, "attr.name": name, "attr.type": "string"}
        SubElement(root, "key", key)
    graph = SubElement(root, "graph", edgedefault="directed")
    for node in knowledge.nodes.values():
        element = SubElement(graph, "node", id=_token(node.id))
        SubElement(element, "data", key="node_path").text = node.id
        SubElement(element, "data", key="node_kind").text = node.kind
        SubElement(element, "data", key="node_title").text = node.title
    for number, edge in enumerate(knowledge.edges):
        source, target = _token(edge.source), _token(edge.target)
        element = SubElement(graph, "edge", id=f"e{number}", source=source, target=target)
        SubElement(element, "data", key="edge_kind").text = edge.kind
    return _xml(root)


def _token(name: str) -> str:
    """A GraphML id must be an XML name token: `a/b.md` becomes `a_2f_b.md`."""
    return _NOT_IN_TOKEN.sub(lambda found: f"_{ord(found[0]):x}_", name)


def _gexf(knowledge: Knowledge) -> str:
    root = Element("gexf", xmlns="http://www.gexf.net/1.2draft", version="1.2")
    graph = SubElement(root, "graph", defaultedgetype="directed", mode="static")
    for owner in "node", "edge":
        attributes = SubElement(graph, "attributes", {"class": owner, "mode": "static"})
        SubElement(attributes, "attribute", id="kind", title="kind", type="string")

    def add(parent: Element, tag: str, kind: str, **attributes: str) -> None:
        values = SubElement(SubElement(parent, tag, attributes), "attvalues")
        SubElement(values, "attvalue", {"for": "kind", "value": kind})

    nodes, edges = SubElement(graph, "nodes"), SubElement(graph, "edges")
    for node in knowledge.nodes.values():
        add(nodes, "node", node.kind, id=node.id, label=node.title)
    for number, (source, target, kind) in enumerate(knowledge.edges):
        add(edges, "edge", kind, id=str(number), source=source, target=target, label=kind)
    return _xml(root)


def _xml(root: Element) -> str:
    indent(root)
    text = _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _mermaid(knowledge: Knowledge) -> str:
    names = {id: f"n{number}" for number, id in enumerate(knowledge.nodes)}
    lines = [
        names[n.id] + _SHAPES[n.kind].format(_label(n.title)) for n in knowledge.nodes.values()
    ]
    for source, target, kind in knowledge.edges:
        arrow = "-->" if kind == "link" else f"-->|{_label(kind)}|"
        lines.append(f"{names[source]} {arrow} {names[target]}")
    return "flowchart LR\n" + "".join(f"  {line}\n" for line in lines)


def _label(text: str) -> str:
    """Every ASCII mark as an entity: Mermaid reads HTML, Markdown and directives within quotes."""
    words = "".join(c if c.isprintable() else " " for c in text).strip() or " "
    coded = (c if c.isalnum() or c == " " or not c.isascii() else f"#{ord(c)};" for c in words)
    # Mermaid takes `direction LR` for a statement wherever it stands on a line.
    return '"' + "".join(coded).replace("direction ", "direction#32;") + '"'


FORMATS: dict[str, Callable[[Knowledge], str]] = {
    "json": _json,
    "graphml": _graphml,
    "gexf": _gexf,
    "mermaid": _mermaid,
}
