"""A note as a row of Dataview: its properties, its inline fields and the implicit `file`."""

import datetime
import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate

from teaparty_site.base.names import NotePath
from teaparty_site.notes.document import Ref
from teaparty_site.notes.inline_fields import Annotations, Field, Item
from teaparty_site.query.dataview.times import date_in_name, parse_date, parse_duration
from teaparty_site.query.values import Link, Value, moment
from teaparty_site.query.vault import File, Vault

_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]+)?")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"')
_WORDS = {"true": True, "false": False, "True": True, "False": False, "null": None}
_NOT_IN_NAME = re.compile("[^\\w\\s\\-\u2600-\u27bf\U0001f000-\U0001faff]")
_TEXT = object()  # what a part of a value comes to if it has no other type


def page(vault: Vault, file: File) -> "Page":
    pages: dict[str, Page] = vault.memo.setdefault(Page, {})
    if file.path not in pages:
        pages[file.path] = Page(file)
    return pages[file.path]


def sanitised(name: str) -> str:
    """`Basic Field` can also be asked for as `basic-field`."""
    return "-".join(_NOT_IN_NAME.sub("", name).lower().split())


class Page(Mapping[str, Value]):
    """The text is parsed only when a query asks for something that may stand in it."""

    def __init__(self, file: File) -> None:
        self.file, self.path = file, file.path
        self._implicit = _FileFields(self)

    def __getitem__(self, name: str) -> Value:
        return self._implicit if name == "file" else self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(["file", *self._fields]))

    def __len__(self) -> int:
        return len({"file", *self._fields})

    @cached_property
    def header(self) -> dict[str, Value]:
        """The properties that the seat sees, and the keys that every reader of the note sees."""
        shown = self.file.note.shown if self.file.note else None
        common: dict[str, Value] = {}
        if shown:
            common = {"title": shown.title, "description": shown.description}
            common |= {"tags": list(shown.tags), "aliases": list(shown.aliases)}
        return {name: value for name, value in common.items() if value} | self.file.properties

    @cached_property
    def _fields(self) -> dict[str, Value]:
        in_tasks = [field for item in self._annotated_tasks for field in item.fields]
        return _by_name([*self._own_pairs, *self._pairs(in_tasks)])

    @cached_property
    def _own_pairs(self) -> list[tuple[str, Value]]:
        """All its fields but those of its tasks."""
        inline = self._annotations.fields if self._has_fields and self._annotations else []
        return [*((name, _typed(v)) for name, v in self.header.items()), *self._pairs(inline)]

    @property
    def _has_fields(self) -> bool:
        return self.file.note is not None and "::" in self.file.note.source.text

    @property
    def _annotated_tasks(self) -> list[Item]:
        items = self._annotations.items if self._has_fields and self._annotations else []
        return [item for item in items if item.status and item.fields]

    @cached_property
    def _annotations(self) -> Annotations | None:
        if not (note := self.file.note):
            return None
        links, redact = self.file.vault.links, note.dialect.redact

        def may_name(ref: Ref) -> bool:
            return not redact or ref.kind == "tag" or bool(links.find(NotePath(self.path), ref))

        return Annotations(note.tree, may_name, redact)

    def _pairs(self, fields: Iterable[Field]) -> list[tuple[str, Value]]:
        return [(field.name, self._value(field)) for field in fields]

    def _value(self, field: Field) -> Value:
        if not field.text:
            return None
        if duration := parse_duration(field.text):  # it may have commas of its own
            return duration
        values = [self._part(part) for part in field.parts]
        if not values or any(value is _TEXT for value in values):
            return field.text
        return values if len(values) > 1 or field.text.endswith(",") else values[0]

    def _part(self, part: str | Ref) -> Value:
        if isinstance(part, Ref):
            return part.words if part.kind == "tag" else self.file.vault.link(part, self.path)
        if number := _NUMBER.fullmatch(part):
            return float(part) if number[1] else int(part)
        if quoted := _QUOTED.fullmatch(part):
            return re.sub(r'\\(["\\])', r"\1", quoted[1])
        return parse_date(part) or parse_duration(part) or _WORDS.get(part, _TEXT)

    @cached_property
    def lists(self) -> list[Mapping[str, Value]]:
        """Every item of its lists, at every depth."""
        items = self._annotations.items if self._annotations else []
        # A task inherits its page's fields, but must not get another task's that way.
        of_tasks = dict.fromkeys(sorted(self._fields.keys() - _by_name(self._own_pairs).keys()))
        rows: dict[int, Mapping[str, Value]] = {}
        for item in reversed(items):
            children = [rows[id(child)] for child in item.children]
            rows[id(item)] = ChainMap(self._item(item, children), of_tasks)
        return [rows[id(item)] for item in items]

    @cached_property
    def _line_numbers(self) -> list[int]:
        """Blank lines are not counted: those around a hidden passage would give it away."""
        lines = self.file.note.source.text.split("\n") if self.file.note else []
        return [0, *accumulate(bool(line.strip("> \t")) for line in lines)]

    def _item(self, item: Item, children: list[Mapping[str, Value]]) -> dict[str, Value]:
        section = Link(self.path, anchor=item.section)
        links = [ref for ref in item.refs if ref.kind != "tag"]
        line = self._line_numbers[item.line - 1]
        row = _by_name(self._pairs([*item.fields, *item.shorthands])) | {
            "text": item.text,
            "visual": item.text,
            "line": line,
            "lineCount": item.line_count,
            "position": {"start": {"line": line}, "end": {"line": line + item.line_count - 1}},
            "path": self.path,
            "section": section,
            "header": section,
            "link": Link(self.path, anchor=f"^{item.block_id}") if item.block_id else section,
            "tags": list(dict.fromkeys(ref.words for ref in item.refs if ref.kind == "tag")),
            "outlinks": [self.file.vault.link(ref, self.path) for ref in links],
            "children": children,
            "task": bool(item.status),
            "annotated": bool(item.fields or item.shorthands),
            "parent": self._line_numbers[item.parent.line - 1] if item.parent else None,
            "blockId": item.block_id or None,
        }
        if item.status:
            row["status"], row["checked"] = item.status, item.status != " "
            row["completed"] = item.status in "xX"
            row["fullyCompleted"] = _is_all_done(item)
        return row


class _FileFields(Mapping[str, Value]):
    """`file`. Each field is worked out when it is first asked for."""

    def __init__(self, of: Page) -> None:
        self._page, self.path = of, of.path
        self._known: dict[str, Value] = {}

    def __getitem__(self, name: str) -> Value:
        if name not in self._known:
            self._known[name] = _IMPLICIT[name](self._page)
        if name == "day" and self._known[name] is None:
            raise KeyError(name)
        return self._known[name]

    def __iter__(self) -> Iterator[str]:
        return (name for name in _IMPLICIT if name != "day" or name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _is_all_done(item: Item) -> bool:
    return item.status in ("", "x", "X") and all(map(_is_all_done, item.children))


def _typed(value: Value) -> Value:
    """In a header, Dataview also takes a text for a date or a duration if it looks like one."""
    if isinstance(value, str):
        return parse_date(value) or parse_duration(value) or value
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    return value


def _by_name(pairs: list[tuple[str, Value]]) -> dict[str, Value]:
    """Each field under its own name and its sanitised one. A repeated name gives a list."""
    typed: dict[str, list[Value]] = {}
    plain: dict[str, list[Value]] = {}
    for name, value in pairs:
        typed.setdefault(name, []).append(value)
        plain.setdefault(sanitised(name) or name, []).append(value)
    return {
        name: values[0] if len(values) == 1 else _joined(values)
        for name, values in (plain | typed).items()
    }


def _joined(values: list[Value]) -> list[Value]:
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _day(of: Page) -> datetime.date | None:
    for name in of:
        value = of[name] if name.lower() in ("date", "day") else None
        for item in value[:1] if isinstance(value, list) else [value]:
            day = date_in_name(item.path) if isinstance(item, Link) else item
            if isinstance(day, datetime.date):
                return day
    return date_in_name(of.file.name)


def _tags_and_parents(of: Page) -> list[str]:
    steps = [tag.split("/") for tag in of.file.tags]
    return list(dict.fromkeys("#" + "/".join(s[: n + 1]) for s in steps for n in range(len(s))))


_IMPLICIT: dict[str, Callable[[Page], Value]] = {
    "name": lambda of: of.file.name,
    "folder": lambda of: of.file.folder,
    "path": lambda of: of.path,
    "ext": lambda of: of.file.ending,
    "link": lambda of: Link(of.path),
    "size": lambda of: of.file.size,
    "ctime": lambda of: of.file.created,
    "cday": lambda of: of.file.created and moment(of.file.created).date(),
    "mtime": lambda of: of.file.modified,
    "mday": lambda of: of.file.modified and moment(of.file.modified).date(),
    "tags": _tags_and_parents,
    "etags": lambda of: [f"#{tag}" for tag in of.file.tags],
    "inlinks": lambda of: of.file.backlinks,
    "outlinks": lambda of: list(dict.fromkeys(of.file.links)),
    "aliases": lambda of: list(of.file.note.shown.aliases) if of.file.note else [],
    "tasks": lambda of: [item for item in of.lists if item["task"]],
    "lists": lambda of: of.lists,
    "frontmatter": lambda of: of.header,
    "day": _day,
    "starred": lambda of: False,  # bookmarks are one person's, and are never read
}
