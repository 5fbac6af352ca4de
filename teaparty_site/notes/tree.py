"""A note's Markdown as one tree. Every question about a note's structure is put to it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal, NamedTuple

from teaparty_site.notes.document import Ref

Kind = Literal[
    # Blocks.
    "document",
    "paragraph",
    "heading",  # `number` is its level
    "rule",
    "quote",
    "callout",  # `text` is its type; its first child is its title
    "title",
    "list",  # `attributes` has `start` if it is numbered, and `tight`
    "item",  # `text` is what a task has between its brackets; empty for an item that is no task
    "fence",  # `text` is the code; `attributes` has `info` unless it is indented
    "table",
    "row",
    "cell",
    "footnote",  # a definition; `text` is its name
    "html",  # a block of raw HTML
    # Inside a block.
    "em",
    "strong",
    "del",
    "mark",
    "code",
    "math",  # `text` is the formula; `attributes` has `display` for `$$`
    "soft_break",
    "break",  # `text` is "<br>" where it was typed so
    "ref",  # a link, embed or tag that leads into the workspace; `text` is a wikilink as typed
    "link",  # to the web; `text` is the address
    "image",  # on the web; `text` is the address
    "field",  # made for drawing only; `text` is its bracket, and its first child is its key
    "footnote_mark",
    "block_id",  # `^name`; its lines are those of the block that it names
    "anchor",  # raw HTML with an id, which is `text`
    "start_tag",  # raw HTML; `text` is the element's name
    "end_tag",
]


@dataclass(slots=True, eq=False)
class Node:
    kind: Kind
    children: list["Node | str"] = field(default_factory=list)
    first: int = 0  # lines of the parsed text, from 1; 0 for most nodes inside a block
    last: int = 0
    text: str = ""
    number: int = 0
    attributes: Mapping[str, str] = field(default_factory=dict)
    ref: Ref | None = None

    @property
    def nodes(self) -> list["Node"]:
        return [child for child in self.children if isinstance(child, Node)]

    @property
    def language(self) -> str:
        """A fence's language, in lower case."""
        return "".join(self.attributes.get("info", "").lower().split()[:1])

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in the order of the text."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.nodes)

    def words(self) -> str:
        """The text inside, with each link as its words. For matching: it redacts nothing."""
        if self.ref and not self.children:
            return self.ref.words
        if self.kind in ("soft_break", "break"):
            return "\n"
        if self.kind in ("code", "math", "fence"):
            return self.text
        return "".join(c if isinstance(c, str) else c.words() for c in self.children)


Child = Node | str


class Tree(NamedTuple):
    text: str  # what was parsed
    root: Node

    def find(self, kind: Kind) -> Iterator[Node]:
        return (node for node in self.root.walk() if node.kind == kind)

    def top_level(self, kind: Kind) -> list[Node]:
        """Those that stand inside no list, quotation or callout."""
        return [node for node in self.root.nodes if node.kind == kind]

    def code_lines(self) -> set[int]:
        return {line for fence in self.find("fence") for line in range(fence.first, fence.last + 1)}

    def between(self, first: int, last: int | None) -> list[Child]:
        """The blocks on these lines: a section, or what a `^name` stands for."""
        return _between(self.root, first, last or self.root.last)


def _between(parent: Node, first: int, last: int) -> list[Child]:
    kept: list[Child] = []
    for node in parent.nodes:
        if node.last < first or node.first > last or node.kind == "title":
            continue
        whole = node.first >= first and node.last <= last
        if whole or node.kind not in ("list", "item", "quote", "callout"):
            kept.append(node)
        elif node.kind == "item" and node.first >= first:
            kept.append(replace(node, children=_between(node, first, last)))
        else:  # it is cut, so only what it holds is kept; items still need their list
            for are_items, group in groupby(_between(node, first, last), key=is_item):
                children = list(group)
                kept += [replace(node, children=children)] if are_items else children
    return kept


def is_item(child: Child) -> bool:
    return isinstance(child, Node) and child.kind == "item"
