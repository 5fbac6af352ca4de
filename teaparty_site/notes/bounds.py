"""Texts that would cost a parser far more time or memory than their size suggests."""

import re

from teaparty_site.base import limits
from teaparty_site.base.findings import Problem
from teaparty_site.notes.document import Source

# The parser keeps a node for each of these. `w` is among them because it may begin `www.`.
_MARKS = "\n[]<>|`$*_#=~!:&\\^-+.)@w"
_TOO_DEEP = re.compile(
    rf"\n(?:[ \t]*+(?:>|[-+*][ \t]|[0-9]{{1,9}}[.)][ \t])){{{limits.NESTING + 1}}}"
)
_TABLE = re.compile(r"^(?=[^\n|]*+\|)(?=[^\n-]*+-)([ \t>|:-]++)$((?:\n.++)*+)", re.MULTILINE)


def count_marks(text: str) -> int:
    return sum(map(text.count, _MARKS))


def excess(source: Source) -> Problem | None:
    """The limit that a text is past, if any."""
    text = source.text
    if len(text) <= limits.NESTING:
        return None

    def over(offset: int, what: str, remedy: str) -> Problem:
        line = source.line_in_file(text.count("\n", 0, offset) + 1)
        return Problem(line, "over-limit", f"{what}, so the note is skipped", remedy)

    if len(text) > limits.NOTE_MARKS and count_marks(text) > limits.NOTE_MARKS:
        what = f"there are over {limits.NOTE_MARKS:,} lines and marks of syntax"
        return over(0, what, "split the note")
    if found := _TOO_DEEP.search("\n" + text):
        what = f"quotations or lists nest deeper than {limits.NESTING}"
        return over(found.start(), what, "shorten the run of marks that begins this line")
    cells, most_cells = 0, (text.count("|") + 1) * text.count("\n")
    for table in _TABLE.finditer(text) if most_cells > limits.TABLE_CELLS else ():
        # The parser fills out short rows, so a table costs its width times its height.
        cells += len(table[1].strip(" \t>|").split("|")) * table[2].count("\n")
        if cells > limits.TABLE_CELLS:
            what = f"tables come to over {limits.TABLE_CELLS:,} cells"
            return over(table.start(), what, "split the note")
    return None
