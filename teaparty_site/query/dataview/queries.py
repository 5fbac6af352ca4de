"""Run a Dataview query: collect its rows, pass them through its commands, and shape the result."""

import datetime
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from teaparty_site.base.findings import quoted
from teaparty_site.query.dataview.commands import Record, apply, evaluated
from teaparty_site.query.dataview.fields import page
from teaparty_site.query.dataview.language import DATAVIEW
from teaparty_site.query.dataview.operators import plain
from teaparty_site.query.dataview.parser import parse_expression, parse_query
from teaparty_site.query.dataview.sources import notes_from
from teaparty_site.query.dataview.tree import Query
from teaparty_site.query.evaluator import Scope, evaluate
from teaparty_site.query.results import Failure, Group, Result, Row
from teaparty_site.query.values import Link, Value, moment
from teaparty_site.query.vault import Vault
from teaparty_site.query.work import QueryError, Work


def run_query(vault: Vault, text: str, this: str) -> Result | Failure:
    return _answer(_query, vault, text, this)


def run_expression(vault: Vault, text: str, this: str) -> Result | Failure:
    return _answer(_expression, vault, text, this)


def _answer(
    run: Callable[[str, Scope], Result], vault: Vault, text: str, this: str
) -> Result | Failure:
    try:
        return run(text, Scope(DATAVIEW, vault, Work(), vault.files.get(this), {}))
    except QueryError as error:
        return Failure(error.problem, error.remedy, error.line)
    except RecursionError:
        return Failure("it is nested too deeply", "use fewer brackets and operators")


def _expression(text: str, scope: Scope) -> Result:
    here = scope.at(page(scope.vault, scope.this)) if scope.this else scope
    value = plain(evaluate(parse_expression(text), here), scope.work)
    row = Row([value], scope.this.path if scope.this else "")
    return Result("value", [text.strip()], [Group([row])], is_markdown=True)


def _query(text: str, scope: Scope) -> Result:
    query = parse_query(text)
    records, grouped_by = list(_records(query, scope)), ""
    for command in query.commands:
        if command.kind == "group":
            if query.kind == "calendar":
                continue
            grouped_by = command.name
        records = apply(command, records, scope)
    if query.kind == "tasks":
        groups = list(_task_groups(records, [], scope.work))
        return Result("tasks", ["status", "text"], groups, grouped_by=grouped_by, is_markdown=True)
    if query.kind == "calendar":
        return _calendar(query, records, scope)
    names = [grouped_by or "File"] * query.with_id + [column.name for column in query.columns]
    here = scope.this.path if scope.this else ""
    rows = [
        Row(plain([record.id] * query.with_id + cells, scope.work), record.file or here)
        for record, cells in evaluated([c.expression for c in query.columns], records, scope)
    ]
    return Result(query.kind, names, [Group(rows)], is_markdown=True)


def _records(query: Query, scope: Scope) -> Iterator[Record]:
    for file in notes_from(query.source, scope):
        fields: Any = page(scope.vault, file)
        link = Link(file.path)
        if query.kind != "tasks":
            yield Record(link, fields, file.path)
            continue
        for task in fields["file"]["tasks"]:
            scope.work.spend()
            yield Record(link, ChainMap(task, fields), file.path, task)


def _calendar(query: Query, records: Sequence[Record], scope: Scope) -> Result:
    expression, name = query.columns[0]
    rows = []
    for record, (day,) in evaluated([expression], records, scope):
        if isinstance(day, datetime.date):
            rows.append(Row([day, record.id], record.file))
        elif day is not None:
            problem = f"{quoted(name)} is not a date in {quoted(record.file)}"
            raise QueryError(problem, f'add `WHERE typeof({name}) = "date"`')
    rows.sort(key=lambda row: moment(row.cells[0]))
    return Result("calendar", [name, "File"], [Group(rows)], is_markdown=True)


def _task_groups(records: Sequence[Record], keys: list[Value], work: Work) -> Iterator[Group]:
    """Groups within groups are listed one after another, each labelled with all of its keys."""
    if records and records[0].members:
        for group in records:
            yield from _task_groups(group.members, [*keys, plain(group.id, work)], work)
        return
    tasks = [(record.file, record.task) for record in records if record.task]
    # A task that is shown under its parent is not shown again by itself.
    shown = {(file, line) for file, task in tasks for line in _lines_under(task, work)}
    rows = []
    for file, task in tasks:
        if (file, task["line"]) not in shown:
            shown.add((file, task["line"]))
            rows.append(_task_row(task, file, work))
    yield Group(rows, keys[0] if len(keys) == 1 else keys or None)


def _lines_under(item: Mapping[str, Value], work: Work) -> Iterator[int]:
    for child in item["children"]:
        work.spend()
        yield child["line"]
        yield from _lines_under(child, work)


def _task_row(item: Mapping[str, Value], file: str, work: Work) -> Row:
    cells = [item["status"] if item["task"] else None, plain(item["text"], work)]
    return Row(cells, file, children=[_task_row(child, file, work) for child in item["children"]])
