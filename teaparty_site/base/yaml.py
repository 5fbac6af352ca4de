"""Read untrusted YAML: scalars stay as typed, and depth and alias expansion are bounded."""

import re
from typing import Any

import yaml

from teaparty_site.base import limits
from teaparty_site.base.data import Quoted, Table, Value

_Parser: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = {"", "~", "null", "Null", "NULL"}
_ODD_INDENT = re.compile("^[ \t\u00a0\u3000]*[\t\u00a0\u3000][ \t\u00a0\u3000]*", re.MULTILINE)
_ODD_SPACE = re.compile("(?<=[:-])[\u00a0\u3000]")
_LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")
_COMMENT = re.compile("(?<![ \t])[ \t]*+#[^\n\x85\u2028\u2029]*")
_SPACES = str.maketrans({"\t": "  ", "\u3000": "  ", "\xa0": " "})
# The parser's commonest complaints, in an author's words.
_PLAIN_MESSAGES = {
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
    typed = text
    text = _with_plain_indents(text)
    try:
        return _Builder(text, first_line).document()
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "it holds a control character"
        problem = next((plain for its, plain in _PLAIN_MESSAGES.items() if its in problem), problem)
        line = min(mark.line, text.rstrip().count("\n")) if mark else 0
        is_too_deep = "nesting depth" in problem
        if not is_too_deep and (tab := _tab_to_blame(typed, line)) is not None:
            line, problem = tab, "a tab indents this line, where its neighbours have spaces"
        raise YamlError(first_line + line, problem, is_too_deep) from None


def without_comments(text: str) -> list[tuple[int, str]]:
    """The numbered lines of a text that `read_yaml` accepts, with every comment cut."""
    text = _with_plain_indents(text)
    starts = [0, *(found.end() for found in _LINE_BREAK.finditer(text)), len(text)]
    pieces, done = list[str](), 0
    for token in yaml.scan(text, _Parser):
        start, end = (
            starts[mark.line] + mark.column for mark in (token.start_mark, token.end_mark)
        )
        typed = text[max(start, done) : end]
        if getattr(token, "style", None) in ("|", ">"):  # a block's first line may end in one
            first, line_break, rest = typed.partition("\n")
            typed = _COMMENT.sub("", first) + line_break + rest
        pieces += _COMMENT.sub("", text[done:start]), typed
        done = max(done, end)
    lines = zip("".join(pieces).split("\n"), text.removesuffix("\n").split("\n"), strict=False)
    return [(n, kept) for n, (kept, whole) in enumerate(lines, 1) if kept.strip() or kept == whole]


def _with_plain_indents(text: str) -> str:
    """Tabs and the spaces of a Chinese keyboard are plainly meant as indentation."""
    if "\t" in text or "\xa0" in text or "\u3000" in text:
        return _ODD_INDENT.sub(lambda found: found[0].translate(_SPACES), _ODD_SPACE.sub(" ", text))
    return text


def _tab_to_blame(text: str, failed: int) -> int | None:
    """The nearest line up to `failed` that a tab indents, in a text that spaces indent too."""
    lines = text.split("\n")
    if any(line.startswith(" ") for line in lines):
        for number in range(failed, -1, -1):
            if re.match(r" *\t\s*\S", lines[number]):
                return number
            if re.match(r"\w", lines[number]):  # a top-level key, so another block lies above
                break
    return None


class _Builder:
    """Builds values from parser events. The library's own composer recurses without a bound."""

    def __init__(self, text: str, first_line: int) -> None:
        self._next, self._first_line = _Parser(text).get_event, first_line
        self._anchors: dict[str, tuple[Value, int, int]] = {}  # value, size, height
        self._size = self._deepest = 0

    def document(self) -> Value:
        found: Value = None
        while event := self._next():
            if type(event) is yaml.DocumentStartEvent:
                value = self._value(self._next(), 0)
                if found is not None and value is not None:
                    raise self._error(event, "a second YAML document starts here")
                found = value if found is None else found
        return found

    def _value(self, event: Any, depth: int) -> Value:
        kind, size_before, deepest_before = type(event), self._size, self._deepest
        value: Value
        if kind is yaml.AliasEvent:
            if event.anchor not in self._anchors:
                raise self._error(event, "a value starts with `*` and is not quoted")
            value, size, height = self._anchors[event.anchor]
            self._count(event, size, depth + height)
            return value
        if event.anchor:
            self._deepest = 0
        if kind is yaml.ScalarEvent:
            text = event.value
            self._count(event, 1 + len(text) // 100, depth)
            value = Quoted(text) if event.style else None if text in _NULLS else text
        else:
            self._count(event, 1, depth)
            value = self._table(depth) if kind is yaml.MappingStartEvent else self._list(depth)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size_before, self._deepest - depth
            self._deepest = max(self._deepest, deepest_before)
        return value

    def _list(self, depth: int) -> list[Value]:
        items = []
        while type(event := self._next()) is not yaml.SequenceEndEvent:
            items.append(self._value(event, depth + 1))
        return items

    def _table(self, depth: int) -> Table:
        table = Table()
        while type(event := self._next()) is not yaml.MappingEndEvent:
            key, value = self._value(event, depth + 1), self._value(self._next(), depth + 1)
            if key == "<<":
                for merged in value if isinstance(value, list) else [value]:
                    table.entries += merged.entries if isinstance(merged, Table) else []
            else:
                line = self._first_line + event.start_mark.line
                table.add(str(key) if isinstance(key, str) else "", value, line)
        return table

    def _count(self, event: Any, size: int, depth: int) -> None:
        self._size += size
        if depth > self._deepest:
            self._deepest = depth
            if depth > limits.YAML_DEPTH:
                raise self._error(event, f"it nests deeper than {limits.YAML_DEPTH} levels", True)
        if self._size > limits.YAML_VALUES:
            raise self._error(event, f"it expands to more than {limits.YAML_VALUES:,} values", True)

    def _error(self, event: Any, problem: str, over_limit: bool = False) -> YamlError:
        return YamlError(self._first_line + event.start_mark.line, problem, over_limit)
