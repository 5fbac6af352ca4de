"""The first words of a note, for lists of notes and for a page's description."""

import re

from teaparty_site.notes.document import SECTION_MARK, SLOT_OPEN
from teaparty_site.notes.tree import Node

_ENOUGH = 240  # characters, for any list of notes
_HALF_A_SLOT = re.compile(f"{SLOT_OPEN}[0-9]*$")


class Opening:
    """Collects prose. A table is used only by a note that has none, and then row by row."""

    def __init__(self) -> None:
        self._prose = self._table = ""

    @property
    def wants_prose(self) -> bool:
        return len(self._prose) < _ENOUGH

    def add_paragraph(self, node: Node, words: str) -> None:
        if SECTION_MARK in words:
            return
        if node.kind == "html" and any(tag.text in ("td", "th") for tag in node.nodes):
            self._table = self._table or _cut(_listed(words.split("\n")))
        else:
            self._prose += _cut(words)

    def add_table(self, head: list[str], rows: list[list[str]]) -> None:
        """`Green: 80 °C, 2 min; Black: 95 °C, 4 min`."""
        if self._table or self._prose:
            return
        lines = (": ".join(filter(None, (row[0].strip(), _listed(row[1:])))) for row in rows if row)
        self._table = _cut("; ".join(filter(None, lines)) or _listed(head))

    def words(self) -> str:
        return " ".join((self._prose.strip() or self._table).split())


def _listed(cells: list[str]) -> str:
    return ", ".join(filter(None, map(str.strip, cells)))


def _cut(words: str) -> str:
    return words if len(words) <= _ENOUGH else _HALF_A_SLOT.sub("", words[:_ENOUGH])
