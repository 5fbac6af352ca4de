"""Find an access key that would hide the note, but stands where it is not read."""

import re
from itertools import islice

from teaparty_site.base.data import Table
from teaparty_site.base.findings import Problem
from teaparty_site.notes.access_keys import HIDING_STATEMENT, doubt, hides
from teaparty_site.notes.document import Source
from teaparty_site.notes.literals import in_code

ONE_HEADER = "keep one header, between two `---` lines at the very top of the file"
_REACH = 40  # lines of a header that are searched for its edge, each way
_MOST_LINES = 200
# It starts at the line break before, since a search for `^` tries every character.
_HIDING_LINE = re.compile(
    rf"\n(?P<indent>[ \t\u3000]*+)(?:[-－—]++ ?)?{HIDING_STATEMENT}[ \t]*+(?:#.*|[-－—]++)?$",
    re.IGNORECASE | re.MULTILINE,
)
# What is left of a header's `---`, or a mark of a merge conflict.
_EDGE = re.compile(r"\s*+(?:[-－–—]{2}|[—–]\s*$|- -|\+\+|<{7}|={7}|>{7})")
_RUN_INTO_OPENING = re.compile(r"\A---(\w++)\n")
_HEADER_LINE = re.compile(r"\s*+$|[ \t\u3000-]|#|[^\s:：>*][^:：]{0,60}[:：]")


def key_outside_header(body: Source) -> list[Problem]:
    """A doubt for such a line at the top of the body, or among lines that look like a header."""
    text = (
        _RUN_INTO_OPENING.sub(r"---\n\1", body.text, count=1) if body.text[:1] == "-" else body.text
    )
    for wide, plain in zip("：【】－", ":[]-", strict=True):
        text = text.replace(wide, plain)
    found = list(islice(_HIDING_LINE.finditer(f"\n{text}"), _MOST_LINES))
    lines = text.split("\n") if found else []
    numbers = {}
    for match in found:
        number = text.count("\n", 0, match.start())
        if _is_in_a_lost_header(lines, number, is_indented=len(match["indent"].expandtabs()) > 3):
            start = match.start() + len(match["indent"])
            numbers[start, start + 1] = number
    examples = in_code(text, list(numbers)) if numbers else set()
    message = "this access line stands outside the header"
    stray = [number for place, number in numbers.items() if place not in examples]
    return [doubt(body.line_in_file(number + 1), message, ONE_HEADER) for number in stray[:1]]


def _is_in_a_lost_header(lines: list[str], number: int, is_indented: bool) -> bool:
    above = lines[max(number - _REACH, 0) : number][::-1]
    if lines[number].startswith("- ") and not all(above):
        return False  # an item of a list in the text
    if number <= _REACH and all(map(_is_top_matter, above)):
        return True
    below = lines[number : number + _REACH]
    # Further down, an indented header is an example, and a rule on one side only ends a section.
    return not is_indented and _reaches_edge(above) and _reaches_edge(below)


def _is_top_matter(line: str) -> bool:
    """A title, or what a header holds. A sentence that ends in a colon introduces an example."""
    is_sentence = line.rstrip().endswith((":", "：")) and " " in line.strip()
    return bool(_EDGE.match(line) or (_HEADER_LINE.match(line) and not is_sentence))


def _reaches_edge(lines: list[str]) -> bool:
    for line in lines:
        if _EDGE.match(line):
            return True
        if not _HEADER_LINE.match(line):
            break
    return False


def indented_keys(header: Table) -> list[Problem]:
    """A doubt for each such key that has become part of the value above it."""
    problems = []
    for entry in header:
        remedy = f"remove its indent; if it does belong to `{entry.key}`, give it another name"
        if isinstance(entry.value, str):
            if "\n" in entry.value and _HIDING_LINE.search(f"\n{entry.value}"):
                message = f"an access line is part of the text of `{entry.key}`"
                problems.append(doubt(entry.line, message, remedy))
        elif entry.key not in ("access", "project"):
            items = entry.value if isinstance(entry.value, list) else [entry.value]
            problems += [
                doubt(inner.line, f"`{inner.key}` is indented under `{entry.key}`", remedy)
                for table in items
                if isinstance(table, Table)
                for inner in table
                # Among other keys, `public`, `draft` and `deny` are usually that table's own.
                if hides(inner)
                and header.get(inner.key) != inner.value  # as when YAML merges it in
                and (len(table.entries) == 1 or inner.key in ("visibility", "private", "access"))
            ]
    return problems
