"""Edit YAML, such as `site.yml`, so that every character outside the change stays as it was.

`base.editing.edit_file` keeps the file's encoding and line ends around such an edit.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from teaparty_site.base.data import as_list
from teaparty_site.base.names import word
from teaparty_site.workspace.yaml_nodes import (
    Uneditable,
    compose,
    end_of,
    is_flow,
    spans_of,
    start_of,
)

Keys = Sequence[str | int]  # from the top: a table's key in any letter case, or a list's index
Setting: TypeAlias = "str | Sequence[Setting] | Mapping[str, Setting] | None"

_PLAIN = re.compile(r"(?!null$)\w[\w./-]*", re.IGNORECASE)
_COMMENT = re.compile(r"(?<!\S)#.*\n")
_NULLS = ("", "~", "null", "Null", "NULL")


class YamlEditor:
    """Each method changes `text`, reads it again, and raises Uneditable if more has changed."""

    def __init__(self, text: str) -> None:
        self.text = text

    def has(self, *path: str | int) -> bool:
        return self._node(path) is not None

    def is_table(self, *path: str | int) -> bool:
        return isinstance(self._node(path), MappingNode)

    def keys(self, *path: str | int) -> list[str | int]:
        """A table's keys as typed, or a list's indexes."""
        return [key for key, _ in _children(self._node(path))]

    def items(self, *path: str | int) -> list[str]:
        """The names in a list, which may also be written `a, b`."""
        node = self._node(path)
        nodes = node.value if isinstance(node, SequenceNode) else [node]
        scalars = [n for n in nodes if isinstance(n, ScalarNode) and not _is_null(n)]
        return [name for scalar in scalars for name in as_list(scalar.value)]

    def set(self, path: Keys, value: Setting) -> None:
        """Give a key a value, adding the key and the tables above it if need be."""
        with self._changing(path):
            known = next(n for n in range(len(path), -1, -1) if not n or self.has(*path[:n]))
            node = self._node(path[:known])
            for key in reversed(path[known:]):
                value = {str(key): value}
            if known == len(path) and node:
                self._replace(path, node, value)
            elif isinstance(node, MappingNode):
                self._append(node, value)
            elif node is None or (not known and _is_null(node)):
                self.text += _block(value, "", self._indent_step())
            elif _is_null(node):
                self._fill(path[:known], node, value)
            else:
                raise Uneditable

    def remove(self, path: Keys) -> None:
        """Remove a key or a list's item, if it is there. Comments beside it stay."""
        parent = self._node(path[:-1])
        index = _index(parent, path[-1])
        if parent is None or index is None:
            return
        with self._changing(path if isinstance(parent, MappingNode) else path[:-1]):
            start, end = spans_of(parent)[index]
            if is_flow(parent):
                self._remove_from_flow(spans_of(parent), index)
                return
            before = self._before(start)
            if isinstance(parent, MappingNode) and before.strip():  # the first key of `- key: …`
                following = spans_of(parent)[index + 1 :]
                self._splice(start, following[0][0] if following else end, "")
                return
            first, last = start - len(before), self._line_end(end)
            indent = before[: len(before) - len(before.lstrip())]
            comments = _COMMENT.findall(self.text[first:last])
            self._splice(first, last, "".join(indent + comment for comment in comments))

    def add_item(self, path: Keys, item: Setting) -> None:
        """Append to a list, making it if need be. A name that is there already is not repeated."""
        node, names = self._node(path), self.items(*path)
        if isinstance(item, str) and word(item) in map(word, names):
            return
        if isinstance(node, MappingNode):
            raise Uneditable
        if not isinstance(node, SequenceNode):
            self.set(path, [*names, item])
            return
        with self._changing((*path, len(node.value))):
            self._append(node, item)

    def remove_item(self, path: Keys, name: str) -> None:
        """Take a name out of a list. An emptied list becomes `[]`."""
        while word(name) in map(word, names := self.items(*path)):
            found = (
                n for n in self.keys(*path) if [*map(word, self.items(*path, n))] == [word(name)]
            )
            index = next(found, None)
            if index is None or len(self.keys(*path)) == 1:
                self.set(path, [kept for kept in names if word(kept) != word(name)])
            else:
                self.remove((*path, index))

    def rename_item(self, path: Keys, old: str, new: str) -> None:
        """Rename a name that is the value at `path`, or is in the list there."""
        for index in self.keys(*path) if isinstance(self._node(path), SequenceNode) else ():
            self.rename_item((*path, index), old, new)
        node = self._node(path)
        if isinstance(node, ScalarNode) and word(old) in map(word, names := self.items(*path)):
            self._respell(node, ", ".join(new if word(n) == word(old) else n for n in names))

    def _node(self, path: Keys) -> Node | None:
        node = compose(self.text)
        for key in path:
            if (index := _index(node, key)) is None:
                return None
            node = _children(node)[index][1]
        return node

    @contextmanager
    def _changing(self, path: Keys) -> Iterator[None]:
        original, others = self.text, list(_values_outside(self._node(()), path))
        is_unended = bool(original) and not original.endswith("\n")
        self.text += "\n" * is_unended
        try:
            yield
            if is_unended:
                self.text = self.text.removesuffix("\n")
            if list(_values_outside(self._node(()), path)) != others:
                raise Uneditable
        except Uneditable:
            self.text = original
            raise

    def _replace(self, path: Keys, node: Node, value: Setting) -> None:
        start, end, typed = start_of(node), end_of(node), _flow(value)
        if start == end and not self.text[:start].rstrip(" ").endswith((":", "-")):
            typed = f": {typed}"  # a bare key, as in `{a, b}`
        elif start == end:
            typed = f" {typed}"
        elif not isinstance(node, ScalarNode) and not is_flow(node):
            # A block goes line by line, and the new value stands beside its key.
            for key in reversed(self.keys(*path)):
                self.remove((*path, key))
            self.set(path, value)
            return
        self._splice(start, end, typed)

    def _fill(self, path: Keys, null: Node, table: Setting) -> None:
        """Put a table under a key that has no value."""
        parent = self._node(path[:-1])
        if isinstance(parent, MappingNode) and not parent.flow_style and not null.value:
            indent = self._column(spans_of(parent)[0][0]) + self._indent_step()
            at = self._line_end(end_of(null))
            self._splice(at, at, _block(table, indent, self._indent_step()))
        else:
            self._replace(path, null, table)

    def _append(self, node: Node, value: Setting) -> None:
        spans, is_table = spans_of(node), isinstance(node, MappingNode)
        if is_flow(node):
            typed = _flow(value)[1:-1] if is_table else _flow(value)
            at = spans[-1][1] if spans else end_of(node) - 1
            self._splice(at, at, f", {typed}" if spans else typed)
            return
        at = self._line_end(spans[-1][1])
        if is_table:
            self._splice(at, at, _block(value, self._column(spans[0][0]), self._indent_step()))
        else:
            indent = re.split(r"\S", self._before(start_of(node)) + "-")[0]
            self._splice(at, at, f"{indent}- {_flow(value)}\n")

    def _remove_from_flow(self, spans: list[tuple[int, int]], index: int) -> None:
        start, end = spans[index]
        comma = re.match(r"\s*,[ \t]*", self.text[end:])
        if comma:
            end += comma.end()
        elif index and self.text[spans[index - 1][1] : start].strip() == ",":
            start = spans[index - 1][1]
        if not self._before(start).strip() and self.text[end] == "\n":
            start, end = start - len(self._before(start)), end + 1
        self._splice(start, end, "")

    def _respell(self, node: Node, new: str) -> None:
        anchor = re.match(r"(&\S+\s+)?", self.text[start_of(node) :])
        start = start_of(node) + (anchor.end() if anchor else 0)
        is_quoted = self.text[start] == '"'
        typed = json.dumps(new, ensure_ascii=False) if is_quoted else _flow(new)
        self._splice(start, end_of(node), typed)

    def _indent_step(self) -> str:
        found = re.search(r"^[ \t\u00a0\u3000]+(?=\w)", self.text, re.MULTILINE)
        return found[0] if found else "  "

    def _before(self, at: int) -> str:
        return self.text[self.text.rfind("\n", 0, at) + 1 : at]

    def _column(self, at: int) -> str:
        return self._before(at).replace("-", " ")

    def _line_end(self, at: int) -> int:
        # A `|` text ends after its own line break.
        return self.text.index("\n", at - 1) + 1

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]


def _flow(value: Setting) -> str:
    if isinstance(value, str):
        return value if _PLAIN.fullmatch(value) else json.dumps(value, ensure_ascii=False)
    if value is None or isinstance(value, Mapping):
        pairs = (f"{_flow(key)}: {_flow(inner)}" for key, inner in (value or {}).items())
        return f"{{{', '.join(pairs)}}}"
    return f"[{', '.join(map(_flow, value))}]"


def _block(table: Setting, indent: str, step: str) -> str:
    """A table's lines. Only a top-level table of tables gets further lines of its own."""
    lines = ""
    for key, value in table.items() if isinstance(table, Mapping) else ():
        inner = value.values() if isinstance(value, Mapping) else ()
        if not indent and any(isinstance(each, Mapping) for each in inner):
            lines += f"{_flow(key)}:\n{_block(value, step, step)}"
        else:
            lines += f"{indent}{_flow(key)}:{'' if value is None else ' ' + _flow(value)}\n"
    return lines


def _children(node: Node | None) -> list[tuple[str | int, Node]]:
    if isinstance(node, MappingNode):
        return [(str(key.value), value) for key, value in node.value]
    return list(enumerate(node.value)) if isinstance(node, SequenceNode) else []


def _index(node: Node | None, key: str | int) -> int | None:
    keys = [_folded(each) for each, _ in _children(node)]
    return keys.index(_folded(key)) if _folded(key) in keys else None


def _folded(key: str | int) -> str | int:
    return word(key) if isinstance(key, str) else key


def _values_outside(node: Node | None, path: Keys) -> Iterator[object]:
    for key, child in _children(node):
        if _folded(key) != _folded(path[0]):
            yield key, _plain(child)
        elif len(path) > 1:
            yield from _values_outside(child, path[1:])


def _plain(node: Node) -> object:
    if isinstance(node, ScalarNode):
        return node.value.rstrip("\n")
    return [(key, _plain(child)) for key, child in _children(node)]


def _is_null(node: Node) -> bool:
    return isinstance(node, ScalarNode) and not node.style and node.value in _NULLS
