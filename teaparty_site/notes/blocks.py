"""Obsidian's `^block` names, and the lines that each stands for."""

import re

from teaparty_site.notes.tree import Node

ANY_BLOCK_NAME = re.compile(r"\^[A-Za-z0-9-]+[ \t]*(?:[\n|<]|\Z)")
_NAME = re.compile(r"(?:^|[ \t]|(?<=[^\x00-\x7f]))\^([A-Za-z0-9-]+)[ \t]*\Z")


def name_blocks(parent: Node) -> None:
    """Turn each `^name` that ends a line below `parent` into a node."""
    previous: Node | None = None
    for node in parent.nodes:
        if node.kind == "table":
            _name_table(node)
        elif node.kind in ("paragraph", "heading", "title"):
            holder = parent if parent.kind in ("item", "quote", "callout") else node
            _take_names(node, node if node.kind == "heading" else holder, previous)
        elif node.first:
            name_blocks(node)
        previous = node if node.kind not in ("footnote", "title") else previous


def _name_table(table: Node) -> None:
    for row in table.nodes:
        for cell in row.nodes:
            _take_names(cell, table, None)
    # A name on the line under a table is parsed as one more row.
    *rows, last = table.nodes
    names = [child for cell in last.nodes for child in cell.children]
    if rows and len(names) == 1 and isinstance(names[0], Node) and names[0].kind == "block_id":
        table.children.pop()
        rows[0].nodes[0].children += names


def _take_names(node: Node, named: Node, previous: Node | None) -> None:
    children = node.children
    for place in reversed(range(len(children))):
        text, after = children[place], children[place + 1 : place + 2]
        if not isinstance(text, str) or "^" not in text:
            continue
        ends_line = all(isinstance(n, Node) and n.kind.endswith("break") for n in after)
        if ends_line and (found := _NAME.search(text)):
            # On a line of its own it names the block above.
            block = previous if previous and place == found.start() == 0 else named
            name = Node("block_id", [], block.first, block.last, found[1].lower())
            children[place : place + 1] = [text[: found.start()], name] if found.start() else [name]
