"""YAML, TOML and JSON in one plain shape: text as typed, lists, and tables that know lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple, Union

from teaparty_site.base.names import word

Value = Union[str, None, list["Value"], "Table"]

_TRUE, _FALSE = {"true", "yes", "on"}, {"false", "no", "off"}
_SEPARATOR = re.compile(r"[,，、;；]")


class Quoted(str):
    """A scalar written in quotes or as a block: `"12"` is text, where `12` may be a number."""

    __slots__ = ()


class Entry(NamedTuple):
    key: str  # folded
    value: Value
    line: int
    typed_key: str


class Table:
    """A mapping that keeps repeated keys, since a repeated access key puts access in doubt."""

    __slots__ = ("entries",)

    def __init__(self) -> None:
        self.entries: list[Entry] = []

    def add(self, key: str, value: Value, line: int) -> None:
        self.entries.append(Entry(word(key), value, line, key))

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def find(self, *keys: str) -> Entry | None:
        """The entry for the first of `keys` that has a value."""
        for key in keys:
            for entry in self.entries:
                if entry.key == key and entry.value is not None and entry.value != "":
                    return entry
        return None

    def get(self, *keys: str) -> Value:
        entry = self.find(*keys)
        return entry.value if entry else None

    def text(self, *keys: str) -> str:
        return as_text(self.get(*keys))


def as_text(value: Value) -> str:
    if isinstance(value, list):
        # Unquoted, `[[Name]]` is a list in a list to YAML.
        if len(value) == 1 and isinstance(value[0], list):
            return f"[[{as_text(value[0])}]]"
        return ", ".join(filter(None, map(as_text, value)))
    return value.strip() if isinstance(value, str) else ""


def as_list(value: Value) -> list[str]:
    """A list, from a list or from `a, b` or `'["a", "b"]'`."""
    if isinstance(value, list):
        return [text for item in value if (text := as_text(item))]
    text = as_text(value)
    if text.startswith("[") and text.endswith("]") and not text.startswith("[["):
        text = text[1:-1]
    return [name for part in _SEPARATOR.split(text) if (name := part.strip().strip("\"'“”"))]


def as_flag(value: Value) -> bool | None:
    """True or False, or None for anything else."""
    text = word(value) if isinstance(value, str) else ""
    return True if text in _TRUE else False if text in _FALSE else None


def as_plain(value: Value) -> object:
    """Ordinary dicts and lists, with keys as typed."""
    if isinstance(value, Table):
        return {entry.typed_key: as_plain(entry.value) for entry in value}
    if isinstance(value, list):
        return [as_plain(item) for item in value]
    return None if value is None else str(value)
