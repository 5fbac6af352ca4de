"""A note as a flat run of headings, paragraphs and list items."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from teaparty_site.notes.document import Document, slot
from teaparty_site.notes.headings import split_own_id
from teaparty_site.notes.raw_html import BLOCKS
from teaparty_site.notes.references import labelled_ref
from teaparty_site.notes.tree import Child, Node, Tree


class Block(NamedTuple):
    kind: Literal["heading", "paragraph", "item", "rule"]
    text: str = ""  # plain, with slots (see `Links.plain`), line breaks, and code in backticks
    level: int = 0  # a heading's level, or how deep an item is nested, from 1
    id: str = ""  # a heading's
    ticked: bool = False


def blocks_of(tree: Tree, document: Document, redact: bool) -> Iterator[Block]:
    """In order, without code blocks, tables and footnotes. `document` is the tree's own."""
    slots = {ref[:5]: slot(number) for number, ref in enumerate(document.refs)}
    ids = {heading.line: heading.id for heading in document.headings}

    def words(child: Child) -> str:
        if isinstance(child, str):
            return child
        if child.kind == "ref" and child.ref:
            return slots.get(labelled_ref(child, redact)[:5], "")
        if child.kind in ("start_tag", "end_tag"):
            return "\n" if child.text in BLOCKS else ""
        if child.kind in ("code", "image"):
            return f"`{child.text}`" if child.kind == "code" else ""
        return "".join(map(words, child.children)) if child.children else child.words()

    def visit(parent: Node, depth: int) -> Iterator[Block]:
        for place, node in enumerate(parent.nodes):
            if node.kind == "rule":
                yield Block("rule")
            elif node.kind == "heading" and (text := words(split_own_id(node)[0]).strip()):
                yield Block("heading", text, node.number, ids.get(node.first, ""))
            elif node.kind in ("paragraph", "title", "html") and (text := words(node).strip()):
                ticked = parent.kind == "item" and not place and bool(parent.text.strip())
                yield Block("item" if depth else "paragraph", text, depth, ticked=ticked)
            elif node.kind in ("list", "item", "quote", "callout"):
                yield from visit(node, depth + (node.kind == "list"))

    return visit(tree.root, 0)


def topics_of(outline: list[Block], titled: bool) -> list[tuple[Block | None, str]]:
    """Each heading with its first words. A note with no headings gives its blocks instead."""
    blocks = [block for block in outline if block.text]
    if titled:
        blocks = blocks[1:]
    topics: list[tuple[Block | None, str]] = [
        (block, "" if after.kind == "heading" else after.text)
        for block, after in zip(blocks, [*blocks[1:], Block("rule")], strict=False)
        if block.kind == "heading"
    ]
    return topics or [(None, block.text) for block in blocks]
