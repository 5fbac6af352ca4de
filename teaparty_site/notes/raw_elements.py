"""Raw tags that amount to one of the tree's own nodes: links, images, headings and code."""

from teaparty_site.notes import references
from teaparty_site.notes.raw_html import HEADINGS
from teaparty_site.notes.tree import Child, Node

_PAIRED = {"a", "code", *HEADINGS}


def with_elements(children: list[Child]) -> list[Child]:
    """Other tags stay as they are, and so does one that ends in a later block."""
    out: list[Child] = []
    opened: dict[str, tuple[int, Node]] = {}
    for child in children:
        if isinstance(child, str) or child.kind not in ("start_tag", "end_tag"):
            out.append(child)
        elif child.kind == "start_tag":
            if child.text in _PAIRED:
                opened[child.text] = len(out), child
            out += _started(child)
        elif child.text in opened:
            place, start = opened[child.text]
            opened = {name: entry for name, entry in opened.items() if entry[0] < place}
            inside = out[place + 1 :]
            in_pre = bool(place) and _starts(out[place - 1], "pre") and start.text == "code"
            out[place - in_pre :] = [*_anchor(start), *_element(start, inside, in_pre)]
        else:
            out.append(child)
    return out


def _starts(child: Child, name: str) -> bool:
    return isinstance(child, Node) and child.kind == "start_tag" and child.text == name


def _started(tag: Node) -> list[Child]:
    given = tag.attributes
    if tag.text == "br":
        return [Node("break", text="<br>")]
    if tag.text == "img":
        url, label, title, width = (given.get(k, "") for k in ("src", "alt", "title", "width"))
        return [*_anchor(tag), *references.image(url, [label], title, tag.first, width)]
    if tag.text in ("audio", "video", "source") and "src" in given:
        return [references.with_player_source(tag, given["src"])]
    if tag.text == "a" and "name" in given:
        tag.attributes = {"id": given["name"], **given}
    return [tag]


def _anchor(tag: Node) -> list[Child]:
    name = tag.attributes.get("id")
    return [Node("anchor", [], tag.first, tag.first, name)] if name else []


def _element(start: Node, inside: list[Child], in_pre: bool) -> list[Child]:
    given, line = start.attributes, start.first
    if start.text == "a":
        label = [
            c.text if isinstance(c, Node) and c.text[:1] == "#" and c.ref else c for c in inside
        ]
        return references.link(given.get("href", ""), label, given.get("title", ""), line)
    if start.text in HEADINGS:
        return [Node("heading", inside, line, line, number=HEADINGS[start.text])]
    code = "".join(c if isinstance(c, str) else c.text if c.ref else c.words() for c in inside)
    raw = {"raw": "", "info": given.get("class", "").partition("language-")[2]}
    return [Node("fence" if in_pre else "code", [], line, line, code, attributes=raw)]
