"""Find `> [!private]` callouts, and cut those that a reader may not see."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from teaparty_site.base.findings import Problem
from teaparty_site.base.names import edit_distance, word
from teaparty_site.notes.document import Source
from teaparty_site.notes.literals import in_code
from teaparty_site.notes.scan import LINE_START

# Wider than what opens a callout: whatever looks meant as a private marker must be accounted for.
_MARKER = re.compile(
    r"[\[［【][ \t]*[!！][ \t]*(?P<kind>[^\W_]{1,20})"
    r"|(?<![\w!?])(?:!!!|\?\?\?\+?)[ \t]+(?P<other>private)\b"
    r"|(?<![`~])(?:```++|~~~++) *ad-private\b",
    re.IGNORECASE,
)
_OPENING = re.compile(
    rf"(?:\[\^[^\]]+\]:)?{LINE_START}"
    r"(?P<marker>\[![ \t]*private[ \t]*(?:\|(?P<seats>[^\]\n]*))?\]|[`~]+ *ad-private\s)",
    re.IGNORECASE,
)
_ANY_MARKER = re.compile(r"[!！?][ \t+]*[pPrR]|-(?<=[dD]-)[pP][rR]")
_CONTAINERS = ("quote", "callout", "list")


class Passage(NamedTuple):
    """A private callout: its lines in the source, and the seats it names beside the owners."""

    first: int
    last: int
    seats: tuple[str, ...]


def find_passages(source: Source) -> tuple[tuple[Passage, ...], list[Problem]]:
    """The private callouts, and a problem for each marker that opens none."""
    text = source.text
    if not _ANY_MARKER.search(text):
        return (), []
    markers = {
        found.start(): found.end()
        for found in _MARKER.finditer(text)
        if edit_distance(word(found["kind"] or found["other"] or "private"), "private") <= 1
    }
    if not markers:
        return (), []
    from teaparty_site.notes.parse import parse  # most notes are read without the parser

    line_starts = [0, *(found.end() for found in re.finditer("\n", text)), len(text)]
    passages = []
    tree = parse(text)
    # To some readers raw HTML right under a quotation still belongs to it.
    html_ends = {block.first: block.last for block in tree.find("html")}
    for node in tree.root.walk():
        if node.kind not in ("quote", "callout"):
            continue
        line = line_starts[node.first - 1], line_starts[node.first]
        # Of quotations that open on one line, the marker is the innermost one's.
        inner = any(n.first == node.first and n.kind in _CONTAINERS for n in node.nodes[:1])
        if not inner and (opening := _OPENING.match(text, *line)):
            markers.pop(opening.start("marker"), None)
            names = re.split(r"[,，、;；|]", opening["seats"] or "")
            seats = tuple(word(name) for name in names if name.strip())
            last = max(inside.last for inside in node.walk())
            passages.append(Passage(node.first, html_ends.get(last + 1, last), seats))
    places = [(end, end) for end in markers.values()]
    return tuple(passages), [
        _loose_marker(source.line_in_file(bisect_right(line_starts, end - 1)))
        for end, _ in sorted(set(places) - in_code(text, places))
    ]


def _loose_marker(line: int) -> Problem:
    return Problem(
        line,
        "unclear-access",
        "this private marker opens no callout",
        "write `> [!private]` as the first line of its own quotation, after a blank line; "
        "to mention the marker, put it in backticks",
    )


def cut_passages(source: Source, passages: Iterable[Passage]) -> Source:
    gone = {line for passage in passages for line in range(passage.first, passage.last + 1)}
    if not gone:
        return source
    kept = [pair for pair in enumerate(source.text.split("\n"), 1) if pair[0] not in gone]
    return Source(
        "\n".join(line for _, line in kept),
        source.first_line,
        tuple(source.line_in_file(number) for number, _ in kept),
    )
