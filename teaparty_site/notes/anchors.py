"""Headings and blocks as link targets, and the part of a text that each stands for."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from textwrap import dedent
from typing import NamedTuple

from teaparty_site.base.names import fold
from teaparty_site.notes.document import Document, Heading

_NOT_A_WORD = re.compile(r"[\W_]+")
_SPACE = re.compile(r"\s")
_NOT_IN_ID = re.compile(r"[^\w\s-]+")
_DEFINITION = re.compile(r"^ {0,3}\[[^\]\n]+\]:.*(?:\n(?: {4}|\t).*)*", re.MULTILINE)
_QUOTED = re.compile(r"^ {0,3}> ?", re.MULTILINE)


class Anchor(NamedTuple):
    id: str
    first: int
    last: int | None  # None: to the end of the text


def heading_id(text: str) -> str:
    """GitHub's id for a heading, so that links written for GitHub land too."""
    slug = _SPACE.sub("-", _NOT_IN_ID.sub("", fold(text)).strip())
    return slug[:120] or "section"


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
        for index, heading in enumerate(headings):
            for key in dict.fromkeys(self._keys(heading)):
                self._by_name.setdefault(key, []).append(index)
            while unended and headings[unended[-1]].level >= heading.level:
                self._ends[unended.pop()] = heading.line - 1
            unended.append(index)

    def _keys(self, heading: Heading) -> Iterable[str]:
        text = self._document.plain(heading.text)
        return "=" + fold(text), "#" + heading.id, "~" + _loose(text)

    def find(self, fragment: str) -> Anchor | None:
        if fragment.startswith("^"):
            lines = self._document.blocks.get(fragment[1:].lower())
            return Anchor(block_id(fragment[1:]), *lines) if lines else None
        index = self._after(-1, fragment)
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


def excerpt(text: str, anchor: Anchor) -> str:
    """The Markdown of one section or block, with the definitions that it may use."""
    lines, definitions = _pieces(text)
    part = "\n".join(lines[anchor.first - 1 : anchor.last])
    if anchor.id.startswith("^"):
        part = dedent(part)
        if part.startswith(">") and "[!" not in part and "\n" not in part:
            part = _QUOTED.sub("", part)
    if definitions and "[" in part:
        own = set(_DEFINITION.findall(part))
        part += "\n\n" + "\n\n".join(d for d in definitions if d not in own)
    return part


@lru_cache(maxsize=4)
def _pieces(text: str) -> tuple[list[str], list[str]]:
    """A text's lines and definitions, found once for a run of embeds from it."""
    return text.split("\n"), _DEFINITION.findall(text) if "]:" in text else []
