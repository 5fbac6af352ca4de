"""Find `> [!private]` callouts and remarks in diagrams, and cut those that a reader may not see."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from teaparty_site.base.findings import Problem
from teaparty_site.base.names import edit_distance, word
from teaparty_site.notes.definitions import without_orphans
from teaparty_site.notes.document import Source
from teaparty_site.notes.literals import in_code
from teaparty_site.notes.scan import LINE_START
from teaparty_site.notes.slips import cut_short, swallowed_callouts
from teaparty_site.notes.tree import Tree

# Wider than what opens a callout: whatever looks meant as a private marker must be accounted for.
_MARKER = re.compile(
    r"[\[［【][ \t]*[!！][ \t]*(?P<kind>[^\W_]{1,20})"
    r"|(?<![\w!?])(?:!!!|\?\?\?\+?)[ \t]+(?P<other>private|私密)\b"
    r"|(?<![`~])(?:```++|~~~++) *ad-(?:private|私密)\b"
    # A quotation that opens with a marker whose `[!` is damaged. A link is no such thing.
    r"|[>＞][ \t]*+(?:[!！]?[\[［【](?:[!！]{2})?|[!！])(?:p!?rivate|私密)"
    r"(?=(?:[|｜][^\]\n]{0,200})?[\]］】](?![(\[\]]))",
    re.IGNORECASE,
)
_OPENING = re.compile(
    rf"(?:\[\^[^\]]+\]:)?{LINE_START}"
    r"(?P<marker>\[![ \t]*(?:private|私密)[ \t]*(?:\|(?P<seats>[^\]\n]*))?\]"
    r"|[`~]+ *ad-(?:private|私密)\s)",
    re.IGNORECASE,
)
_ANY_MARKER = re.compile(
    r"[!！?\[［【私-](?:(?<=[!！?])[ \t+]*[pPrR]|(?<=[dD]-)[pP][rR]|[pP]!?[rR][iI][vV]|[密有])"
)
_REMARK = re.compile(r"[ \t>]*+%%(?!\{)[ \t]*+\S")  # `%%{` opens a setting
_CONTAINERS = ("quote", "callout", "list")


class Passage(NamedTuple):
    """A private callout or a remark: its lines, and the seats it names beside the owners."""

    first: int
    last: int
    seats: tuple[str, ...]


def find_passages(source: Source) -> tuple[tuple[Passage, ...], list[Problem]]:
    """What only some readers get, and a problem wherever that seems not to be as meant."""
    text = source.text
    found_markers = _MARKER.finditer(text) if _ANY_MARKER.search(text) else ()
    markers = {found.start(): found.end() for found in found_markers if _means_private(found)}
    if not markers and not ("%%" in text and "mermaid" in text.lower()):
        return (), []
    from teaparty_site.notes.parse import parse  # most notes are read without the parser

    line_starts = [0, *(found.end() for found in re.finditer("\n", text)), len(text)]
    passages, ends = [], {}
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
            ends[node] = html_ends.get(last + 1, last)
            passages.append(Passage(node.first, ends[node], seats))
    places = [(end, end) for end in markers.values()]
    problems = [
        _loose_marker(source.line_in_file(bisect_right(line_starts, end - 1)))
        for end, _ in sorted(set(places) - in_code(text, places))
    ]
    if "```" in text or "~~~" in text:
        problems += swallowed_callouts(source, tree, _OPENING)
    return (*passages, *_remarks(tree)), [*problems, *cut_short(source, tree, ends)]


def with_seats_respelt(text: str, respell: Callable[[str], str]) -> str:
    """Pass the seats that each private marker names through `respell`. Code is left alone."""
    places = [found.span("seats") for found in _OPENING.finditer(text) if found["seats"]]
    code = in_code(text, [(start, start) for start, _ in places]) if places else set()
    for start, end in reversed(places):
        if (start, start) not in code:
            text = text[:start] + respell(text[start:end]) + text[end:]
    return text


def _means_private(marker: re.Match[str]) -> bool:
    kind = word(marker["kind"] or marker["other"] or "private")
    return kind in ("私密", "私有") or edit_distance(kind, "private") <= 1


def _remarks(tree: Tree) -> Iterator[Passage]:
    """Mermaid does not draw a `%%` line, so its author takes it to be unseen."""
    lines = tree.text.split("\n")
    for fence in tree.find("fence"):
        if fence.language == "mermaid":
            for number, line in enumerate(lines[fence.first : fence.last], fence.first + 1):
                if _REMARK.match(line):
                    yield Passage(number, number, ())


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
    hidden = (line for number, line in enumerate(source.text.split("\n"), 1) if number in gone)
    return without_orphans(source.without_lines(gone), ["\n".join(hidden)])
