"""Find `> [!private]` callouts, and cut those that a reader may not see."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from teaparty_site.base.findings import Problem
from teaparty_site.base.names import edit_distance, word
from teaparty_site.notes.document import Source
from teaparty_site.notes.ranges import Code, Range, quotations
from teaparty_site.notes.rendered import rendered_as_code, rendered_quotations

# Wider than what opens a callout: whatever looks meant as a private marker must be accounted for.
_MARKER = re.compile(
    r"[\[［【][ \t]*[!！][ \t]*(?P<kind>[^\W_]{1,20})"
    r"|(?<![\w!?])(?:!!!|\?\?\?\+?)[ \t]+(?P<other>private)\b",
    re.IGNORECASE,
)
_OPENING = re.compile(rb">[ \t]*(\[![ \t]*private[ \t]*(?:\|([^\]\n]*))?\])", re.IGNORECASE)
_ANY_MARKER = re.compile(r"[!！?][ \t+]*[pPrR]")


class Passage(NamedTuple):
    """A private callout: its lines in the source, and the seats it names beside the owners."""

    first: int
    last: int
    seats: tuple[str, ...]


def find_passages(source: Source) -> tuple[tuple[Passage, ...], list[Problem]]:
    """The private callouts, and a problem for each marker that opens none."""
    if not _ANY_MARKER.search(source.text):
        return (), []
    markers = _markers(source.text)
    if not markers:
        return (), []
    data = source.text.encode()
    line_starts = [0, *(found.end() for found in re.finditer(b"\n", data))]
    passages, opened = [], set()
    for start, end in quotations(data):
        if opening := _OPENING.match(data, data.find(b">", start)):
            opened.add(opening.start(1))
            names = re.split(r"[,，、;；|]", (opening[2] or b"").decode())
            seats = tuple(word(name) for name in names if name.strip())
            first, last = bisect_right(line_starts, start), bisect_right(line_starts, end - 1)
            passages.append(Passage(first, last, seats))
    # A callout runs to the later of the two ends: CommonMark's, and the one that its owner sees.
    ends = rendered_quotations(source.text) if passages else {}
    passages = [p._replace(last=max(p.last, ends.get(p.first, 0))) for p in passages]
    loose = {start: end for start, end in markers if start not in opened}
    return tuple(passages), [
        _loose_marker(source.line_in_file(bisect_right(line_starts, start)))
        for start in _outside_code(data, loose)
    ]


def _outside_code(data: bytes, markers: dict[int, int]) -> list[int]:
    if not markers:
        return []
    code = Code(data)
    confirmed = rendered_as_code(data, [end for start, end in markers.items() if start in code])
    return [start for start, end in markers.items() if end not in confirmed]


def _loose_marker(line: int) -> Problem:
    return Problem(
        line,
        "unclear-access",
        "this private marker opens no callout",
        "write `> [!private]` as the first line of its own quotation, after a blank line; "
        "to mention the marker, put it in backticks",
    )


def _markers(text: str) -> list[Range]:
    markers, characters, size = [], 0, 0
    for found in _MARKER.finditer(text):
        if edit_distance(word(found["kind"] or found["other"]), "private") <= 1:
            size += len(text[characters : found.start()].encode())
            characters = found.start()
            markers.append((size, size + len(found[0].encode())))
    return markers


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
