"""A note as a flat run of headings, paragraphs and list items."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Literal, NamedTuple

from teaparty_site.notes.document import Document

_BOUNDARY = re.compile(r"<(/?)(h[1-6]|p|li|[uo]l|hr|pre|table|section|div|summary)\b([^<>]*)>")
_PASSED_OVER = ("pre", "table", "section")  # a section holds the footnotes
_ID = re.compile(r' id="([^"]*)"')
_CODE = re.compile(r"</?code\b[^<>]*>")
_TAG = re.compile(r'<sup class="footnote-ref">.{0,400}?</sup>|<[^<>]*>')
_TICKED = re.compile(r"<input\b[^<>]*\bchecked")


class Block(NamedTuple):
    kind: Literal["heading", "paragraph", "item", "rule"]
    text: str = ""  # plain, with slots (see `Links.plain`), line breaks, and code in backticks
    level: int = 0  # a heading's level, or how deep an item is nested, from 1
    id: str = ""  # a heading's
    ticked: bool = False


def blocks_of(document: Document) -> Iterator[Block]:
    """In order, without code blocks, tables and footnotes."""
    html = document.html
    start = depth = passing = 0
    opened = Block("paragraph")
    for found in _BOUNDARY.finditer(html):
        inner, start = html[start : found.start()], found.end()
        if not passing and (text := unescape(_TAG.sub("", _CODE.sub("`", inner))).strip()):
            yield opened._replace(text=text, ticked=bool(_TICKED.search(inner)))
        closes, tag, attributes = found.groups()
        if tag in _PASSED_OVER:
            passing = max(0, passing + (-1 if closes else 1))
        elif tag in ("ul", "ol"):
            depth = max(0, depth + (-1 if closes else 1))
        elif tag == "hr" and not passing:
            yield Block("rule")
        if tag[1:].isdigit() and not closes:
            named = _ID.search(attributes)
            opened = Block("heading", level=int(tag[1]), id=named[1] if named else "")
        else:
            opened = Block("item" if depth else "paragraph", level=depth)


def topics_of(document: Document) -> list[tuple[Block | None, str]]:
    """Each heading with its first words. A note with no headings gives its blocks instead."""
    blocks = [block for block in blocks_of(document) if block.text]
    if document.title:
        blocks = blocks[1:]
    topics: list[tuple[Block | None, str]] = [
        (block, "" if after.kind == "heading" else after.text)
        for block, after in zip(blocks, [*blocks[1:], Block("rule")], strict=False)
        if block.kind == "heading"
    ]
    return topics or [(None, block.text) for block in blocks]
