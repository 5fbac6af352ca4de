"""Cut `%% comments %%` and HTML comments from the source, keeping each line's true number.

A comment may hold anything, even half a fence, so comments are found before parsing. A quick scan
guesses which openers stand in code, and the tree of what is left has the last word.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from teaparty_site.base.findings import Problem
from teaparty_site.notes.bounds import count_marks
from teaparty_site.notes.comment_ends import CommentEnds
from teaparty_site.notes.definitions import without_orphans
from teaparty_site.notes.document import Source
from teaparty_site.notes.hidden_html import hidden_elements
from teaparty_site.notes.literals import in_code
from teaparty_site.notes.scan import CodeGuess
from teaparty_site.notes.slips import damaged_comments, unclear

Range = tuple[int, int]  # the end is excluded

_OPENER = re.compile(r"%%|<!--(?<!\\<!--)")
# CommonMark's way to end a list. It hides nothing, so it stays.
_SEPARATOR = re.compile(r"<!--[ \t]*-->[ \t]*(?:\n|\Z)")
_BLANK_OR_ITEM = re.compile(r"[ \t]*\Z| {0,3}(?:[-+*]|1[.)]) +[^\s>]")
_QUOTED = re.compile(r"[ \t]*>")
_PRIVATE = re.compile(r"\[![ \t]*(?:private|私密)", re.IGNORECASE)
_GOES_ON = re.compile(r"[ \t]*(?:\S|\n[ \t]*>)")
_HALF_AN_OPENER = re.compile(r"%\s%|^[ \t]*%[ \t]*$|(?:^|[ \t])%[ \t][^\n%]*+\Z", re.MULTILINE)
_PARSE_BUDGET = 40_000_000  # characters that one note may have parsed again
_LEAST_CHARGE = 200_000
_MARK_CHARGE = 20


class _Reading(NamedTuple):
    comments: list[Range]
    kept: list[Range]  # openers that are taken for code
    unclosed: bool
    nested: list[int]  # comments that go on past their first closing mark


def cut_comments(source: Source) -> tuple[Source, list[Problem]]:
    """The text without its comments and hidden HTML. One left open takes the rest of the note."""
    source, hidden, problems = split_comments(source)
    return without_orphans(source, hidden) if hidden else source, problems


def comments_in(text: str) -> list[str]:
    return split_comments(Source(text))[1]


def split_comments(source: Source) -> tuple[Source, list[str], list[Problem]]:
    """The text outside comments, and each comment. The footnotes that only they use stay."""
    hidden: list[str] = []
    source, problems = _cut_marked(source, hidden)
    cuts, unclosed = hidden_elements(source.text)
    if cuts:
        if unclosed:
            problems.append(_unclosed_element(source.line_at(cuts[-1][0])))
        source, more = _cut_marked(_cut(source, cuts, hidden, problems), hidden)
        problems += more
    return source, hidden, problems + damaged_comments(source)


def _cut_marked(source: Source, hidden: list[str]) -> tuple[Source, list[Problem]]:
    """Cut `%%` and `<!--` comments, and add their texts to `hidden`."""
    problems: list[Problem] = []
    budget = _PARSE_BUDGET
    is_code: dict[int, bool] = {}  # what the tree has said of openers, by their offset
    # A cut may change what is code below it, so the text is read again until nothing is cut.
    while "%%" in (text := source.text) or "<!--" in text:
        reading = _scan(text, is_code)
        corrections = _corrections(text, reading)
        budget -= _charge(text)
        cuts = reading.comments
        if budget < 0 and (corrections or cuts):
            start = min(corrections, default=0) if corrections else cuts[0][0]
            cuts = [*(cut for cut in cuts if cut[1] <= start), (start, len(text))]
            problems.append(_too_many(source.line_at(start)))
        elif corrections:
            is_code |= corrections
            continue
        elif not cuts:
            break
        elif reading.unclosed:
            report = _mispaired if _is_mispaired(text, cuts) else _unclosed
            problems.append(report(source.line_at(cuts[-1][0])))
        problems += [_nested(source.line_at(start)) for start in reading.nested[:1]]
        source, is_code = _cut(source, cuts, hidden, problems), {}
    return source, problems


def _charge(text: str) -> int:
    """What one reading of a text takes from the budget."""
    if len(text) * (1 + _MARK_CHARGE) <= _LEAST_CHARGE:  # even if every character were a mark
        return _LEAST_CHARGE
    return max(len(text) + _MARK_CHARGE * count_marks(text), _LEAST_CHARGE)


def _cut(source: Source, cuts: list[Range], hidden: list[str], problems: list[Problem]) -> Source:
    if halved := next((cut for cut in cuts if _halves_private_callout(source.text, *cut)), None):
        problems.append(_halving(source.line_at(halved[0])))
    hidden += (source.text[start:end] for start, end in cuts)
    return _without(source, cuts)


def _is_mispaired(text: str, cuts: Sequence[Range]) -> bool:
    """Whether the last `%%`, which nothing closes, may itself close a comment above it."""
    *closed, (last, _) = cuts
    if not text.startswith("%%", last):
        return False
    pairs = [(start, end) for start, end in closed if text.startswith("%%", start)]
    return any("\n" in text[start:end] for start, end in pairs) or bool(
        _HALF_AN_OPENER.search(text, closed[-1][1] if closed else 0, last)
    )


def _scan(text: str, is_code: Mapping[int, bool]) -> _Reading:
    comments: list[Range] = []
    kept: list[Range] = []
    nested: list[int] = []
    position, guess, ends = 0, CodeGuess(text), CommentEnds(text)
    while opener := _OPENER.search(text, position):
        start, position = opener.span()
        if is_code.get(start, guess.covers(start)):
            kept.append((start, position))
        elif not _is_separator(text, start):
            closer = "%%" if opener[0] == "%%" else "-->"
            if (end := text.find(closer, position)) < 0:
                return _Reading([*comments, (start, len(text))], kept, True, nested)
            position = ends.of(start, end)
            if position > end + len(closer):
                nested.append(start)
            comments.append((start, position))
            guess.resume_at(position)
    return _Reading(comments, kept, False, nested)


def _is_separator(text: str, start: int) -> bool:
    """Right under a quotation's line it would end the quotation, which may be a private callout."""
    if not (_SEPARATOR.match(text, start) and text[start - 1 : start] == "\n"):
        return False
    return bool(_BLANK_OR_ITEM.match(text[text.rfind("\n", 0, start - 1) + 1 : start - 1]))


def _corrections(text: str, reading: _Reading) -> dict[int, bool]:
    """The openers that the scan got wrong, each with whether it stands in code."""
    places = [*reading.comments, *((end, end) for _, end in reading.kept)]
    confirmed = in_code(text, sorted(places))
    wrong = {start: True for start, end in reading.comments if (start, end) in confirmed}
    return wrong | {start: False for start, end in reading.kept if (end, end) not in confirmed}


def _halves_private_callout(text: str, start: int, end: int) -> bool:
    """Whether a comment takes a callout's marker, and would leave the rest of it in the open."""
    lines = text[start:end].split("\n")[1:]
    last_quotation = takewhile(_QUOTED.match, reversed(lines))
    return any(map(_PRIVATE.search, last_quotation)) and bool(_GOES_ON.match(text, end))


def _without(source: Source, cuts: Sequence[Range]) -> Source:
    text = source.text
    lines: list[str] = []
    pieces: list[str] = []  # of the line that is not yet in `lines`
    numbers = [1]
    touched: set[int] = set()
    position, number = 0, 1
    for start, end in [*cuts, (len(text), len(text))]:
        first, *rest = text[position:start].split("\n")
        pieces.append(first)
        if rest:
            lines += "".join(pieces), *rest[:-1]
            pieces = rest[-1:]
            numbers += range(number + 1, number + 1 + len(rest))
            number += len(rest)
        if end > start:
            touched.add(len(lines))
            number += text.count("\n", start, end)
            if len(pieces) == 1 and not pieces[0].strip("> \t"):
                numbers[-1] = number
        position = end
    lines.append("".join(pieces))
    # A line that held only a comment goes whole. Left blank, it would end a private callout early.
    kept = [i for i, line in enumerate(lines) if i not in touched or line.strip("> \t")]
    return Source(
        "\n".join([lines[i] for i in kept]),
        source.first_line,
        tuple(map(source.line_in_file, [numbers[i] for i in kept])),
    )


def _unclosed(line: int) -> Problem:
    return Problem(
        line,
        "unclosed-comment",
        "this comment never closes, so the rest of the note is hidden",
        "close it with `%%` or `-->`, or put the opener in backticks if it is meant as text",
    )


def _unclosed_element(line: int) -> Problem:
    message = "this hidden element never closes, so the rest of the note is hidden"
    return Problem(line, "unclosed-comment", message, "close it, or put its tag in backticks")


def _mispaired(line: int) -> Problem:
    message = "this `%%` has no partner, so a comment above it may have lost a mark"
    return unclear(line, message, "give each comment one `%%` at each end")


def _nested(line: int) -> Problem:
    message = "this comment holds comment marks; it is hidden up to its outer end"
    return Problem(line, "nested-comment", message, "take the inner marks out")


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
        "too many comments and code marks cross one another, so the rest of the note is hidden",
        "split the note",
    )
