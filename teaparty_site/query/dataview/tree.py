"""The parts of a parsed Dataview query."""

from typing import Literal, NamedTuple

from teaparty_site.notes.document import Ref
from teaparty_site.query.syntax import Expression


class Column(NamedTuple):
    expression: Expression
    name: str  # what follows AS, or else the expression as typed


class Source(NamedTuple):
    kind: Literal["tag", "path", "incoming", "outgoing", "not", "and", "or"]
    text: str = ""  # a tag without `#`, or a path
    link: Ref = Ref("link", "")
    parts: tuple["Source", ...] = ()


class Command(NamedTuple):
    kind: Literal["where", "sort", "group", "flatten", "limit"]
    expressions: tuple[Expression, ...]  # only SORT has several
    line: int
    name: str = ""  # of the field that GROUP BY or FLATTEN makes
    descending: tuple[bool, ...] = ()


class Query(NamedTuple):
    kind: Literal["table", "list", "tasks", "calendar"]
    columns: tuple[Column, ...] = ()
    with_id: bool = True  # whether a row starts with its note, or its group's key
    source: Source = Source("path")
    commands: tuple[Command, ...] = ()
