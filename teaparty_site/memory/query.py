"""A Dataview query or a base, run in one seat's view. A hidden base is a missing one."""

import datetime
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import NotePath, closest
from teaparty_site.graph.links import Links
from teaparty_site.query.results import Failure, Result, Row
from teaparty_site.query.run import run_base, run_dataview, run_inline
from teaparty_site.query.values import Image, Link, Value, WebLink, text_of
from teaparty_site.query.vault import File, Vault
from teaparty_site.view import Note

_BASE_NAME = re.compile(r"(?:!?\[\[)?(.+\.base)(?:#(.*?))?(?:\]\])?", re.IGNORECASE)
_BASE_TEXT = re.compile(r"^(?:views|filters|formulas):", re.MULTILINE)
_UNNAMED_COLUMNS = {"tasks": ("status", "text"), "calendar": ("date", "file")}


class Table(NamedTuple):
    """A result as plain rows. If it is grouped, the first column holds each row's group."""

    columns: list[str]
    rows: list[list[Value]]
    summaries: list[dict[str, Value]]  # each with `column`, `name`, `value`, and perhaps `group`


def query(links: Links, text: str, view: str = "", this: str = "") -> Table:
    """`text` is a Dataview query, `= an expression`, or a base's name or YAML.

    `view` names a base's view; without it the first is taken. `this` names the note that asks.
    """
    vault, text = Vault(links), text.strip()
    asking = _note_named(links, this, "note").path if this else ""
    named = _BASE_NAME.fullmatch(text)
    answers: Sequence[Result | Failure]
    if named:
        base = _note_named(links, named[1], "base")
        code = "".join(fence.code for fence in base.document.fences)
        answers = run_base(vault, code, asking or base.path, view or named[2] or "")
    elif _BASE_TEXT.search(text):
        answers = run_base(vault, text, asking, view)
    elif view:
        raise UsageError("only a base has views\n  help: name a .base file, or leave the view out")
    elif text.startswith("="):
        answers = [run_inline(vault, text[1:], asking)]
    else:
        answers = [run_dataview(vault, text, asking)]
    if isinstance(first := answers[0], Failure):
        place = f"line {first.line}: " if first.line else ""
        remedy = f"\n  help: {first.remedy}" if first.remedy else ""
        raise TeaPartyError(f"the query has no result: {place}{first.problem}{remedy}")
    return _table(first)


def json_value(value: Value) -> Any:
    """A link is `[[path]]`, as one would type it, and a date is in ISO form."""
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, float):
        return None if not math.isfinite(value) else int(value) if value.is_integer() else value
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, list):
        return [json_value(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): json_value(item) for key, item in value.items()}
    if isinstance(value, File):
        return f"[[{value.path}]]"
    if isinstance(value, Link):
        anchor = f"#{value.anchor}" if value.anchor else ""
        label = f"|{text_of(value.label)}" if value.label else ""
        return f"[[{value.path}{anchor}{label}]]"
    if isinstance(value, Image):
        return json_value(value.source)
    return value.url if isinstance(value, WebLink) else text_of(value)


def _note_named(links: Links, name: str, kind: str) -> Note:
    notes = links.view.notes
    found = links.lookup.find(name.replace("\\", "/"), "", None)
    if note := notes.get(NotePath(name)) or (notes.get(NotePath(found.path)) if found else None):
        return note
    near = closest(name, [path for path in notes if path.endswith(".base") == (kind == "base")])
    remedy = f"did you mean {quoted(near, 200)}?" if near else "give its path in the workspace"
    raise TeaPartyError(f"no {kind} is called {quoted(name, 200)}\n  help: {remedy}")


def _table(result: Result) -> Table:
    is_tasks, is_grouped = result.kind == "tasks", bool(result.grouped_by)
    columns = [*(_UNNAMED_COLUMNS.get(result.kind) or result.columns or ["value"])]
    rows, summaries = [], []
    for group in result.groups:
        for row in _with_children(group.rows):
            source = [Link(row.file)] * is_tasks
            rows.append([*[group.label] * is_grouped, *row.cells, *source])
        if is_grouped:
            summaries += [{"group": group.label, **s} for s in _summaries(columns, group.summaries)]
    summaries += _summaries(columns, result.summaries)
    return Table(
        [*[result.grouped_by] * is_grouped, *columns, *["file"] * is_tasks], rows, summaries
    )


def _with_children(rows: Sequence[Row]) -> Iterator[Row]:
    for row in rows:
        yield row
        yield from _with_children(row.children)


def _summaries(
    columns: Sequence[str], by_column: Mapping[int, tuple[str, Value]]
) -> list[dict[str, Value]]:
    return [
        {"column": columns[place], "name": name, "value": value}
        for place, (name, value) in sorted(by_column.items())
    ]
