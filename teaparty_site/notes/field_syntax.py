"""What Dataview adds to a line: `[key:: value]`, `(key:: value)` and inline queries."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teaparty_site.notes.document import SLOT, slot
from teaparty_site.notes.tree import Child, Node

_BRACKET = re.compile(r"[\[\]()\n]")
_OPENER = {"]": "[", ")": "("}
_KEY = re.compile(r"([^\[\]()\n:]{1,200}+)::")
# `(std::vector)` and `(dead::beef)` are prose. In round brackets a word needs its space.
_SCOPED_NAME = re.compile(r"\([^:]*+::[A-Za-z_~]")
_QUERY = re.compile(r"=(?:\s+[^\s=]|this[.\[]|\[\[|[a-z]+\(.*(?:this\.|\b(?:today|now)\)))")
_SPREADSHEET = re.compile(r"^=\s*[A-Z][A-Z0-9.]+\(|^[^\"\[]*?\b[A-Z]{1,2}\$?[0-9]+\b(?![\w-])")


class Bracketed(NamedTuple):
    start: int
    end: int
    key: str
    value: str


def bracketed_fields(text: str) -> Iterator[Bracketed]:
    """In order. A field ends at the bracket that matches its first, on the same line."""
    pairs: list[tuple[int, int]] = []
    unclosed: dict[str, list[int]] = {"[": [], "(": []}
    for found in _BRACKET.finditer(text):
        if found[0] == "\n":
            unclosed = {"[": [], "(": []}
        elif found[0] in unclosed:
            unclosed[found[0]].append(found.start())
        elif starts := unclosed[_OPENER[found[0]]]:
            pairs.append((starts.pop(), found.end()))
    done = 0
    for start, end in sorted(pairs):
        key = _KEY.match(text, start + 1, end) if start >= done else None
        if key and key[1].strip() and not _SCOPED_NAME.match(text, start, end):
            yield Bracketed(start, end, key[1].strip(), text[key.end() : end - 1].strip())
            done = end


def with_fields(children: list[Child]) -> list[Child]:
    """`children` with each bracketed field as a `field` node."""
    if not any(isinstance(child, str) and ":" in child for child in children):
        return children
    text = "".join(
        child if isinstance(child, str) else "\n" * child.kind.endswith("break") + slot(place)
        for place, child in enumerate(children)
    )

    def restored(part: str) -> list[Child]:
        out: list[Child] = []
        for place, piece in enumerate(SLOT.split(part)):
            if place % 2:
                out.append(node := children[int(piece)])
                if isinstance(node, Node) and node.kind.endswith("break"):
                    out[-2] = str(out[-2]).removesuffix("\n")
            else:
                out.append(piece)
        return [child for child in out if child]

    drawn: list[Child] = []
    done = 0
    for start, end, key, value in bracketed_fields(text):
        parts: list[Child] = [Node("title", restored(key)), *restored(value)]
        drawn += [*restored(text[done:start]), Node("field", parts, text=text[start])]
        done = end
    return drawn + restored(text[done:]) if done else children


def inline_query(code: str) -> tuple[str, str] | None:
    """The language and the expression of inline code that is a query or a script."""
    if code.startswith("$=") and code[2:].strip():
        return "dataviewjs-inline", code[2:].strip()
    if _QUERY.match(code) and ("this." in code or not _SPREADSHEET.match(code)):
        return "dataview-inline", code[1:].strip()
    return None
