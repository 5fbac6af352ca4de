"""Headings and blocks as link targets, and the ids that they get."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from teaparty_site.base.names import fold
from teaparty_site.notes.document import Document, Heading

_NOT_A_WORD = re.compile(r"[\W_]+")
_SPACE = re.compile(r"\s")
_NOT_IN_ID = re.compile(r"[^\w\s-]+")
_NOT_IN_OWN_ID = re.compile(r"[^\w.:-]+")


class Anchor(NamedTuple):
    id: str
    first: int
    last: int | None  # None: to the end of the text

    @property
    def fragment(self) -> str:
        """The end of a URL that leads here."""
        return f"#{quote(self.id) if self.id[0] == '^' else self.id}"


def heading_id(text: str) -> str:
    """GitHub's id for a heading, so that links written for GitHub land too."""
    slug = _SPACE.sub("-", _NOT_IN_ID.sub("", fold(text)).strip())
    return slug[:120] or "section"


def own_id(typed: str) -> str:
    """An id that the author chose, made safe. Empty if it could be one of the site's own."""
    name = _NOT_IN_OWN_ID.sub("-", typed.strip())[:120]
    return "" if name.startswith(("tp-", "__")) else name


class Ids:
    """The ids of one document, each given out once."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def numbered(self, base: str) -> str:
        """`base`, or for a repeat `base-1`, `base-2` and so on."""
        unique = base
        while unique in self._repeats:
            self._repeats[base] += 1
            unique = f"{base}-{self._repeats[base]}"
        self._repeats[unique] = 0
        return unique

    def claim(self, name: str) -> bool:
        return bool(name) and name not in self._repeats and self.numbered(name) == name


def block_id(name: str) -> str:
    return f"^{name.lower()}"


def _loose(text: str) -> str:
    return _NOT_A_WORD.sub("", fold(unicodedata.normalize("NFKC", text))) or text.strip()


class Anchors:
    """Finds what a `#fragment` names in one document, however its punctuation was typed."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._by_name: dict[str, list[int]] = {}
        self._ends: dict[int, int] = {}
        unended: list[int] = []
        headings = document.headings
        self._on_line = {heading.line: index for index, heading in enumerate(headings)}
        for index, heading in enumerate(headings):
            for key in dict.fromkeys(self._keys(heading)):
                self._by_name.setdefault(key, []).append(index)
            while unended and headings[unended[-1]].level >= heading.level:
                self._ends[unended.pop()] = heading.line - 1
            unended.append(index)

    def _keys(self, heading: Heading) -> Iterable[str]:
        text = self._document.plain(heading.text)
        # Obsidian links to a heading by its Markdown, with the punctuation left out.
        return (
            "=" + fold(text),
            "#" + fold(heading.id),
            "~" + _loose(text),
            "~" + _loose(heading.typed),
        )

    def find(self, fragment: str) -> Anchor | None:
        if fragment.startswith("^"):
            lines = self._document.blocks.get(fragment[1:].lower())
            return Anchor(block_id(fragment[1:]), *lines) if lines else None
        index = self._after(-1, fragment)
        if index is None and (line := self._document.ids.get(name := own_id(fragment))):
            place = self._on_line.get(line)
            return Anchor(name, line, line if place is None else self._ends.get(place))
        if index is None and "#" in fragment:
            index = -1
            for step in filter(None, fragment.split("#")):
                if (index := self._after(index, step)) is None:
                    return None
        if index is None or index < 0:
            return None
        heading = self._document.headings[index]
        return Anchor(heading.id, heading.line, self._ends.get(index))

    def _after(self, start: int, name: str) -> int | None:
        for key in ("=" + fold(name.strip()), "#" + fold(name), "~" + _loose(name)):
            for index in self._by_name.get(key, ()):
                if index > start:
                    return index
        return None
