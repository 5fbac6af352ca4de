"""Cut `%% comments %%` and HTML comments from the source, keeping each line's true number."""

import re
from collections.abc import Sequence
from itertools import takewhile

from teaparty_site.base.findings import Problem
from teaparty_site.notes.admonitions import as_callouts
from teaparty_site.notes.bounds import count_marks
from teaparty_site.notes.document import Source
from teaparty_site.notes.ranges import Code, Range
from teaparty_site.notes.rendered import rendered_as_code

_OPENER = re.compile(rb"%%|(?<!\\)<!--")
_CODE_MARK = re.compile(rb"`|~~~")
_MISLEADING = re.compile(rb"`|~~~|<!--|\n[ \t>]*+<")  # code, or a block of HTML
_LINE_START = re.compile(rb"\n[ \t>*+.)0-9-]*\Z")
_INDENT = 80  # how far back to look for one
_QUOTED = re.compile(rb"[ \t]*>")
_PRIVATE = re.compile(rb"\[![ \t]*private", re.IGNORECASE)
_GOES_ON = re.compile(rb"[ \t]*(?:\S|\n[ \t]*>)")
_PARSE_BUDGET = 40_000_000  # bytes that one note may have parsed again
_LEAST_CHARGE = 20_000
_MARK_CHARGE = 20


def cut_comments(source: Source) -> tuple[Source, list[Problem]]:
    """The text without its comments. One that never closes takes the rest of the note."""
    problems: list[Problem] = []
    budget = _PARSE_BUDGET
    # A fence inside a comment misleads the parser about all that follows, so we stop at such a
    # comment, cut, and parse again, until no opener is left outside code.
    while "%%" in source.text or "<!--" in source.text:
        data = source.text.encode()
        budget -= max(len(data) + _MARK_CHARGE * count_marks(source.text), _LEAST_CHARGE)
        cuts, unclosed = _find(data)
        if not cuts:
            break
        if unclosed or budget < 0:
            start = cuts[-1][0]
            cuts[-1] = (start, len(data))
            line = source.line_in_file(data.count(b"\n", 0, start) + 1)
            problems.append(_unclosed(line) if unclosed else _too_many(line))
        if halved := next((cut for cut in cuts if _halves_private_callout(data, *cut)), None):
            problems.append(_halving(source.line_in_file(data.count(b"\n", 0, halved[0]) + 1)))
        source = _without(source, data, cuts)
    return source, problems


def _find(data: bytes) -> tuple[list[Range], bool]:
    """The comments that one parse can be trusted for, and whether the last never closes."""
    openers = list(_OPENER.finditer(data))
    code, disputed = _in_code(data, [opener.end() for opener in openers])
    has_code_marks = _CODE_MARK.search(data) is not None
    cuts: list[Range] = []
    position = 0
    for opener in openers:
        if opener.start() < position or opener.end() in code:
            continue
        if cuts and opener.end() in disputed:  # perhaps only because of a comment above
            break
        closer = b"%%" if opener[0] == b"%%" else b"-->"
        end = data.find(closer, opener.end())
        position = end + len(closer)
        # `%%` both opens and closes: paired wrongly once, it would lay every later comment open.
        unpaired = closer == b"%%" and opener.end() in disputed and position not in disputed
        if end < 0 or unpaired:
            return [*cuts, (opener.start(), len(data))], True
        cuts.append((opener.start(), position))
        if has_code_marks and _misleads(data, *cuts[-1]):
            break
    return cuts, False


def _in_code(data: bytes, ends: list[int]) -> tuple[set[int], set[int]]:
    """Of the openers that end at these offsets: those in code, and those that may be."""
    # An admonition's body is indented, and a fence in it only shows once it is a callout.
    unfolded = as_callouts(data.decode()).encode()
    code = Code(unfolded)
    openers = zip(ends, _OPENER.finditer(unfolded), strict=True) if code.ranges else ()
    claimed = [end for end, opener in openers if opener.start() in code]
    confirmed = rendered_as_code(data, claimed)
    return confirmed, set(claimed) - confirmed


def _misleads(data: bytes, start: int, end: int) -> bool:
    """Whether a comment may change what the parser takes for code after it."""
    if data.startswith(b"%%", start):
        return _MISLEADING.search(data, start, end) is not None
    # To the parser, an HTML comment that starts a line takes the rest of its last line too.
    if _LINE_START.search(b"\n" * (start < _INDENT) + data[max(start - _INDENT, 0) : start]):
        end = data.find(b"\n", end) + 1 or len(data)
    return _CODE_MARK.search(data, start, end) is not None


def _halves_private_callout(data: bytes, start: int, end: int) -> bool:
    """Whether a comment takes a callout's marker, and would leave the rest of it in the open."""
    lines = data[start:end].split(b"\n")[1:]
    last_quotation = takewhile(_QUOTED.match, reversed(lines))
    return any(map(_PRIVATE.search, last_quotation)) and bool(_GOES_ON.match(data, end))


def _without(source: Source, data: bytes, cuts: Sequence[Range]) -> Source:
    lines: list[list[bytes]] = [[]]
    numbers = [1]
    touched: set[int] = set()
    position, number = 0, 1
    for start, end in [*cuts, (len(data), len(data))]:
        first, *rest = data[position:start].split(b"\n")
        lines[-1].append(first)
        for line in rest:
            number += 1
            lines.append([line])
            numbers.append(number)
        if end > start:
            touched.add(len(lines) - 1)
            number += data.count(b"\n", start, end)
            if len(lines[-1]) == 1 and not lines[-1][0].strip(b"> \t"):
                numbers[-1] = number
        position = end
    joined = [b"".join(parts) for parts in lines]
    # A line that held only a comment goes whole. Left blank, it would end a private callout early.
    kept = [i for i, line in enumerate(joined) if i not in touched or line.strip(b"> \t")]
    return Source(
        b"\n".join(joined[i] for i in kept).decode(),
        source.first_line,
        tuple(source.line_in_file(numbers[i]) for i in kept),
    )


def _unclosed(line: int) -> Problem:
    return Problem(
        line,
        "unclosed-comment",
        "this comment never closes, so the rest of the note is hidden",
        "close it with `%%` or `-->`, or put the opener in backticks if it is meant as text",
    )


def _halving(line: int) -> Problem:
    return Problem(
        line,
        "unclear-access",
        "this comment ends inside a private callout, and hides its marker",
        "close it before the callout, or put the opener in backticks if it is meant as text",
    )


def _too_many(line: int) -> Problem:
    return Problem(
        line,
        "over-limit",
        "too many comments hold code marks, so the rest of the note is hidden",
        "split the note",
    )
