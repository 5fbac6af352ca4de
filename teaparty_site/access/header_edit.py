"""Widen a note's header, changing only the characters that say who reads it."""

import json
import re
from collections.abc import Sequence
from typing import Any

from yaml import MappingNode, Node, SequenceNode

from teaparty_site.base.data import as_flag
from teaparty_site.base.names import word
from teaparty_site.notes.header import raw_header, split_header, with_header
from teaparty_site.workspace.yaml_nodes import Uneditable, compose, end_of, start_of

Pair = tuple[Node, Node]
_PLAIN = re.compile(r"(?!null$)\w[\w.-]*", re.IGNORECASE)


def widened(text: str, readers: Sequence[str] | None) -> str:
    """`text` with a header that names `readers` beside its owners, or is public if None."""
    if split_header(text).problems:
        raise Uneditable
    raw = raw_header(text)
    if raw and raw.is_toml:
        return "".join(raw._replace(lines=_widened_toml(raw.lines, readers)))
    header = _Header(raw.lines if raw else "")
    header.open_flag()
    if readers is None:
        header.drop_readers()
        header.set_visibility("public", add=True)
    else:
        header.set_visibility("restricted", add=False)
        header.set_readers(readers)
    return "".join(raw._replace(lines=header.text)) if raw else with_header(header.text, text)


def _widened_toml(lines: str, readers: Sequence[str] | None) -> str:
    import tomlkit

    header: Any = tomlkit.parse(lines)
    if header.get("private") is True:
        header["private"] = False
    if readers is None or "visibility" in header:
        header["visibility"] = "public" if readers is None else "restricted"
    if readers is not None:
        header.setdefault("access", tomlkit.inline_table())["read"] = list(readers)
    elif "read" in header.get("access", ()):
        del header["access"]["read"]
    return tomlkit.dumps(header)


class _Header:
    def __init__(self, text: str) -> None:
        self.text = text

    def open_flag(self) -> None:
        pair = _pair(self._top(), "private")
        if pair and isinstance(pair[1].value, str) and as_flag(pair[1].value):
            self._replace(pair[1], "false")

    def set_visibility(self, visibility: str, add: bool) -> None:
        if pair := _pair(self._top(), "visibility"):
            if not isinstance(pair[1].value, str) or word(pair[1].value) != visibility:
                self._replace(pair[1], visibility)
        elif add:
            self._add(self._top(), f"visibility: {visibility}")

    def set_readers(self, readers: Sequence[str]) -> None:
        names = [n if _PLAIN.fullmatch(n) else json.dumps(n, ensure_ascii=False) for n in readers]
        listed = f"[{', '.join(names)}]"
        access, pair = self._readers()
        if pair is None and access:
            self._add(access[1], f"read: {listed}")
        elif pair is None:
            self._add(self._top(), f"access: {{read: {listed}}}")
        elif isinstance(old := pair[1], SequenceNode) and old.value and _keeps(old, readers):
            known = {word(item.value) for item in old.value}
            for name, reader in zip(names, readers, strict=True):
                if word(reader) not in known:
                    self._add_item(old, name)
        else:
            self._replace(old, listed if old.value else f" {listed}")

    def drop_readers(self) -> None:
        access, pair = self._readers()
        if access and pair and len(access[1].value) == 1:
            access, pair = None, access
        if pair is None:
            return
        parent = access[1] if access else self._top()
        if isinstance(parent, MappingNode) and parent.flow_style:
            kept = [self.text[start_of(k) : end_of(v)] for k, v in parent.value if k is not pair[0]]
            self._replace(parent, f"{{{', '.join(kept)}}}")
            return
        start = self.text.rfind("\n", 0, start_of(pair[0])) + 1
        end = self.text.index("\n", end_of(pair[1])) + 1
        comments = re.findall(r"(?<!\S)#.*\n", self.text[start:end])
        self._splice(start, end, "".join(self._indent(pair[0]) + line for line in comments))

    def _top(self) -> Node | None:
        return compose(self.text)

    def _readers(self) -> tuple[Pair | None, Pair | None]:
        """The `access` table that holds or would hold the readers, and their list."""
        top = self._top()
        if flat := _pair(top, "access.read"):
            return None, flat
        access = _pair(top, "access")
        return access, _pair(access[1], "read") if access else None

    def _add(self, table: Node | None, entry: str) -> None:
        if table is None:
            self.text += f"{entry}\n"
        elif not isinstance(table, MappingNode):
            raise Uneditable
        elif table.flow_style:
            at = self.text.index("{", start_of(table)) + 1
            self._splice(at, at, f"{entry}, " if table.value else entry)
        else:
            key = table.value[0][0]
            # At the very top, so that a comment there stays beside the key it speaks of.
            at = self.text.rfind("\n", 0, start_of(key)) + 1 if self._indent(key) else 0
            self._splice(at, at, f"{self._indent(key)}{entry}\n")

    def _add_item(self, items: SequenceNode, name: str) -> None:
        last = items.value[-1]
        if items.flow_style:
            self._splice(end_of(last), end_of(last), f", {name}")
        else:
            at = self.text.index("\n", end_of(last)) + 1
            self._splice(at, at, f"{self._indent(last)}{name}\n")

    def _indent(self, node: Node) -> str:
        return self.text[self.text.rfind("\n", 0, start_of(node)) + 1 : start_of(node)]

    def _replace(self, node: Node, text: str) -> None:
        self._splice(start_of(node), end_of(node), text)

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]


def _keeps(items: SequenceNode, readers: Sequence[str]) -> bool:
    wanted = set(map(word, readers))
    return all(isinstance(item.value, str) and word(item.value) in wanted for item in items.value)


def _pair(table: Node | None, key: str) -> Pair | None:
    pairs = table.value if isinstance(table, MappingNode) else []
    return next(((k, v) for k, v in pairs if word(str(k.value)) == key), None)
