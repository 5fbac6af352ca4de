"""Obsidian's `^block` names: which lines each covers, and an id to land on."""

import re

from teaparty_site.notes.anchors import block_id

_PIECE = re.compile(
    r'<(?P<open>p|li|ul|ol|blockquote|table|h[1-6])\b(?: data-sourcepos="(?P<first>[0-9]{1,9})'
    r':[0-9]+-(?P<last>[0-9]{1,9}):[0-9]+")?[^>]*>|</(?P<close>p|li|ul|ol|blockquote|table|h[1-6])>'
    r"|(?:(?<=[>\n\ufdd1])|[ \t]|(?<=[^\x00-\x7f]))\^(?P<name>[A-Za-z0-9-]+)"
    r"(?=[ \t]*(?:</(?:p|li|td|h[1-6])>|<br|\n))"
)
_ANY = re.compile(r"\^[A-Za-z0-9-]+[ \t]*[<\n]")


def name_blocks(html: str) -> tuple[str, dict[str, tuple[int, int]]]:
    blocks: dict[str, tuple[int, int]] = {}
    if not _ANY.search(html):
        return html, blocks
    inside: list[tuple[str, tuple[int, int], int]] = []  # tag, lines, where its content starts
    previous: tuple[int, int] | None = None

    def visit(found: re.Match[str]) -> str:
        nonlocal previous
        if found["open"]:
            lines = (int(found["first"]), int(found["last"])) if found["first"] else (1, 0)
            inside.append((found["open"], lines, found.end()))
        elif found["close"]:
            previous = inside.pop()[1] if inside else None
        elif inside:
            tag, lines, start = inside[-1]
            if tag == "p" and start == found.start() and previous:
                lines = previous  # on a line of its own, it names the block above
            elif tag == "p" and len(inside) > 1:
                lines = inside[-2][1]  # the item or quotation that the paragraph is in
            name = found["name"].lower()
            if name in blocks:
                return ""
            blocks[name] = lines
            return f'<span class="tp-block" id="{block_id(name)}"></span>'
        return found[0]

    return _PIECE.sub(visit, html), blocks
