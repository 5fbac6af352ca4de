"""The links, images, tags and typed relations of a tree."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import takewhile
from urllib.parse import unquote

from teaparty_site.base import limits
from teaparty_site.notes.document import Ref
from teaparty_site.notes.inline import words_alone
from teaparty_site.notes.raw_html import SCHEMES
from teaparty_site.notes.tree import Child, Node
from teaparty_site.notes.wikilinks import split_size

SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):|//")
_ON_THE_WEB = re.compile(r"https?:|//", re.IGNORECASE)
_DATA_IMAGE = re.compile(r"data:image/(?:png|gif|jpeg|webp|avif)[;,]")
_HASH = re.compile(r"#(?<![^\s，。；：、（]#)(?=[^\s#])")
_TAG_LETTER = re.compile("[\\w/\\-\u2600-\u27bf\U0001f000-\U0001faff\u200c\u200d]")
_BULLETED = re.compile(r"([a-z][a-z0-9_-]*+) +")
_FIELD = re.compile(r"([^\W\d][\w-]{0,40}+):: *")


def link(url: str, label: list[Child], title: str, line: int) -> list[Child]:
    """A link into the workspace or to the web. Any other, such as `javascript:`, is its label."""
    if scheme := SCHEME.match(url):
        if (scheme[1] or "https").lower() not in SCHEMES:
            return label
        return [Node("link", label, text=url, attributes={"title": title} if title else {})]
    target, anchor = target_of(url)
    if not (target or anchor):
        return label
    return [Node("ref", label, ref=Ref("link", target, anchor, line=line))]


def image(url: str, label: list[Child], title: str, line: int, width: str = "") -> list[Child]:
    given = {"title": title, "width": width}
    if _ON_THE_WEB.match(url) or _DATA_IMAGE.match(url):
        return [Node("image", label, text=url, attributes=given)]
    target, anchor = target_of(url)
    if SCHEME.match(url) or not target:
        return label
    return [Node("ref", label, attributes=given, ref=Ref("embed", target, anchor, line=line))]


def labelled_ref(node: Node, redact: bool) -> Ref:
    """A node's ref, with the words of its label if it was typed as Markdown or HTML."""
    assert node.ref
    if node.text:  # a wikilink or a tag
        return node.ref
    if node.ref.kind == "embed":
        label, size = image_label(node, redact)
        return node.ref._replace(label=label, size=size)
    return node.ref._replace(label=_label_words(node, redact).strip())


def image_label(node: Node, redact: bool) -> tuple[str, str]:
    """An image's description and its size."""
    label, size = split_size(_label_words(node, redact).strip())
    return label, size or split_size(node.attributes.get("width", ""))[1]


def _label_words(child: Child, redact: bool) -> str:
    if isinstance(child, str):
        return child
    if child.kind == "ref" and child.ref and child.text:
        return child.ref.label if child.ref.kind == "embed" else words_alone(child.ref, redact)
    if child.children or child.ref:
        return "".join(_label_words(inner, redact) for inner in child.children)
    return child.words()


def with_player_source(tag: Node, url: str) -> Node:
    """`<video src>` and its like. A workspace's file has no address until the seat is known."""
    tag.attributes = {name: value for name, value in tag.attributes.items() if name != "src"}
    if _ON_THE_WEB.match(url):
        tag.attributes = {**tag.attributes, "src": url}
    elif not SCHEME.match(url):
        tag.ref = Ref("source", target_of(url)[0], line=tag.first)
    return tag


def target_of(url: str) -> tuple[str, str]:
    """The path and the fragment of a relative address."""
    path, _, fragment = url.partition("#")
    return _decoded(path), _decoded(fragment)


def _decoded(part: str) -> str:
    return re.sub("[\ufdd0-\ufdef\x00]", "", unquote(part)).strip()


def with_tags(text: str, may_open: bool, line: int) -> Iterator[Child]:
    """`text` with each `#tag` as a node. `may_open`: whether one may stand at its very start."""
    done = 0
    for found in _HASH.finditer(text):
        start = found.end()
        typed = text[start : start + limits.TAG_CHARACTERS + 1]
        name = "".join(takewhile(_is_tag_letter, typed)).rstrip("/")
        if (start > 1 or may_open) and _is_tag(name):
            if start - 1 > done:
                yield text[done : start - 1]
            yield Node("ref", text=f"#{name}", ref=Ref("tag", name, line=line))
            done = start + len(name)
    if done < len(text):
        yield text[done:]


def _is_tag_letter(letter: str) -> bool:
    return bool(_TAG_LETTER.match(letter)) or unicodedata.category(letter)[0] == "M"


def _is_tag(name: str) -> bool:
    """As in Obsidian, `#1984` is no tag and `#1984-05` is one."""
    if not name.strip("/-_") or name.rstrip("-_").isdecimal() or name[0] == "/":
        return False
    return len(name) <= limits.TAG_CHARACTERS and unicodedata.category(name[0])[0] != "M"


def read_bulleted_relation(item: Node) -> None:
    """`- depends_on [[X]]`, perhaps with a remark in brackets."""
    paragraph = item.children[0] if item.children and not item.text else ""
    if isinstance(paragraph, Node) and paragraph.kind == "paragraph":
        match paragraph.children:
            case [str(words), Node(ref=Ref()) as target, *rest] if named := _BULLETED.fullmatch(
                words
            ):
                if not rest or (isinstance(rest[0], str) and re.match(" +[(（]", rest[0])):
                    _relate(target, named[1])


def read_field_relations(children: list[Child]) -> None:
    """`up:: [[X]], [[Y]]`."""
    relation = ""
    for child in children:
        if isinstance(child, Node):
            if child.ref and relation:
                _relate(child, relation)
            else:
                relation = ""
        elif named := _FIELD.fullmatch(child.rpartition("\n")[2]):
            relation = named[1]
        elif child.strip(" ,，、"):
            relation = ""


def _relate(node: Node, relation: str) -> None:
    node.ref = node.ref and node.ref._replace(relation=relation)
