"""Read untrusted YAML: scalars stay as typed, and depth and alias expansion are bounded."""

import re
from collections.abc import Iterator
from typing import Any

from teaparty_site.base import limits
from teaparty_site.base.data import Table, Value
from teaparty_site.base.flat_yaml import NULLS, read_flat

_ODD_INDENT = re.compile("^[ \t\u00a0\u3000]*[\t\u00a0\u3000][ \t\u00a0\u3000]*", re.MULTILINE)
_ODD_SPACE = re.compile("(?<=[:-])[\u00a0\u3000]")
# The parser's commonest complaints, in an author's words.
_PLAINLY = {
    "mapping values are not allowed": "a value holds `: ` and is not quoted, or a key is indented",
    "could not find expected ':'": "a line is no `key: value`",
    "found unexpected end of stream": "a quotation mark is never closed",
    "cannot start any token": "a value starts with `@`, `%` or a backtick, and is not quoted",
}


class YamlError(Exception):
    def __init__(self, line: int, problem: str, over_limit: bool = False) -> None:
        super().__init__(problem)
        self.line, self.problem, self.over_limit = line, problem, over_limit


def read_yaml(text: str, first_line: int = 1) -> Value:
    if len(text) > limits.YAML_BYTES:
        raise YamlError(first_line, f"it is longer than {limits.YAML_BYTES // 1024} KB", True)
    if not text:  # as a plain vault's policy is: spare it the import below
        return None
    if flat := read_flat(text, first_line):
        return flat
    # Tabs and the spaces of a Chinese keyboard are plainly meant as indentation.
    text = _ODD_INDENT.sub(lambda found: re.sub("[\t\u3000]", "  ", found[0]).replace("\xa0", " "),
                           _ODD_SPACE.sub(" ", text))  # fmt: skip
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        return _Builder(yaml.parse(text, loader), first_line).document()
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "it holds a control character"
        problem = next((plain for its, plain in _PLAINLY.items() if its in problem), problem)
        line = min(mark.line, text.rstrip().count("\n")) if mark else 0
        raise YamlError(first_line + line, problem, "nesting depth" in problem) from None


class _Builder:
    """Builds values from parser events. The library's own composer recurses without a bound."""

    def __init__(self, events: Iterator[Any], first_line: int) -> None:
        self._events, self._first_line = events, first_line
        self._anchors: dict[str, tuple[Value, int, int]] = {}  # value, size, height
        self._size = self._deepest = 0

    def document(self) -> Value:
        values: list[Value] = []
        for event in self._events:
            if type(event).__name__ == "DocumentStartEvent":
                if values and values[-1] is not None:
                    if self._value(next(self._events), 0) is None:
                        continue
                    raise YamlError(self._line(event), "a second YAML document starts here")
                values.append(self._value(next(self._events), 0))
        return values[-1] if values else None

    def _line(self, event: Any) -> int:
        return self._first_line + int(event.start_mark.line)

    def _value(self, event: Any, depth: int) -> Value:
        kind, size_before, deepest_before = type(event).__name__, self._size, self._deepest
        value: Value
        if kind == "AliasEvent":
            if event.anchor not in self._anchors:
                raise YamlError(self._line(event), "a value starts with `*` and is not quoted")
            value, size, height = self._anchors[event.anchor]
            self._count(event, size, depth + height)
            return value
        self._deepest = 0
        self._count(event, 1 + len(getattr(event, "value", "")) // 100, depth)
        if kind == "ScalarEvent":
            value = None if not event.style and event.value in NULLS else event.value
        elif kind == "SequenceStartEvent":
            value = [self._value(item, depth + 1) for item in self._until("SequenceEndEvent")]
        else:
            value = self._table(depth)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size_before, self._deepest - depth
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _table(self, depth: int) -> Table:
        table = Table()
        for event in self._until("MappingEndEvent"):
            key, value = self._value(event, depth + 1), self._value(next(self._events), depth + 1)
            if key == "<<":
                for merged in value if isinstance(value, list) else [value]:
                    table.entries += merged.entries if isinstance(merged, Table) else []
            else:
                table.add(key if isinstance(key, str) else "", value, self._line(event))
        return table

    def _until(self, end: str) -> Iterator[Any]:
        while type(event := next(self._events)).__name__ != end:
            yield event

    def _count(self, event: Any, size: int, depth: int) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if depth > limits.YAML_DEPTH:
            problem = f"it nests deeper than {limits.YAML_DEPTH} levels"
            raise YamlError(self._line(event), problem, True)
        if self._size > limits.YAML_VALUES:
            problem = f"it expands to more than {limits.YAML_VALUES:,} values"
            raise YamlError(self._line(event), problem, True)
