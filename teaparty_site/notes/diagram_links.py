"""The nodes of a Mermaid flowchart that have the class `internal-link`, and so name a note."""

import re

from teaparty_site.notes.document import Ref

_CLASS_LINE = re.compile(r"(?m)(?:^|;)[ \t]*+class +([^;\n]{1,2000}?) internal-link\b")
# An id, perhaps with its text in one of the shapes' brackets, perhaps with `:::class`.
_NODE = re.compile(
    r'(?<!\w)(?P<id>\w++(?:-\w++)*+)(?:(?:[\[({]{1,3}+[/\\]?|>)(?:"(?P<quoted>[^"\n]{1,300}+)"'
    r'|(?P<text>[^\[\](){}"\n]{1,300}?))[/\\]?[\])}]{1,3}+)?(?P<linked>:::internal-link\b)?'
)


def linked_nodes(diagram: str, line: int) -> dict[str, Ref]:
    """Each such node's text, with a link to the note that the text names."""
    if "internal-link" not in diagram:
        return {}
    classed = [
        name.strip(' "') for names in _CLASS_LINE.findall(diagram) for name in names.split(",")
    ]
    texts: dict[str, str] = {}
    for node in _NODE.finditer(_CLASS_LINE.sub("", diagram)):
        name = node["id"]
        texts[name] = (node["quoted"] or node["text"] or texts.get(name, name)).strip()
        if node["linked"]:
            classed.append(name)
    shown = set(texts.values())
    links = {}
    for name in classed:
        text = texts.get(name, name)
        target, _, anchor = text.partition("#")
        if text in shown and target:
            links[text] = Ref("link", target.strip(), anchor.strip(), line=line)
    return links
