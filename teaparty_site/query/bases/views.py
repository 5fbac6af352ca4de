"""Run the views of a base: select, sort, limit, group and summarise."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from teaparty_site.base.findings import quoted
from teaparty_site.base.names import fold, suggest
from teaparty_site.query.bases.definition import TOO_DEEP, BaseView, Column, read_base
from teaparty_site.query.bases.functions import image
from teaparty_site.query.bases.language import BASES, BaseRow
from teaparty_site.query.bases.operators import is_empty, order_key, weigh
from teaparty_site.query.bases.selection import shared
from teaparty_site.query.evaluator import Scope, evaluate
from teaparty_site.query.patterns import Pattern
from teaparty_site.query.results import Failure, Group, Result, Row
from teaparty_site.query.values import Link, Value, sort_key
from teaparty_site.query.vault import File, Vault
from teaparty_site.query.work import QueryError, Work

T = TypeVar("T")
_COLOUR = re.compile(r"#(?:[0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")


def run_views(vault: Vault, text: str, this: str, view_name: str) -> list[Result | Failure]:
    key = read_base, text
    if key not in vault.memo:
        try:
            vault.memo[key] = read_base(text)
        except QueryError as error:
            return [Failure(error.problem, error.remedy, error.line)]
    views: list[BaseView | Failure] = vault.memo[key]
    if view_name:
        names = [view.name for view in views if view.name]
        views = [view for view in views if fold(view.name) == fold(view_name.strip())][:1]
        if not views:
            remedy = suggest(view_name, names) if names else "embed the base without `#`"
            return [Failure(f"the base has no view called {quoted(view_name)}", remedy)]
    return [view if isinstance(view, Failure) else _run(vault, view, this) for view in views]


def _run(vault: Vault, view: BaseView, this: str) -> Result | Failure:
    scope = Scope(BASES, vault, Work(), vault.files.get(this), BaseRow(None, view.formulas))
    try:
        if view.uses_this:
            return _result(view, scope)
        return shared(scope, view, partial(_result, view))
    except QueryError as error:
        return Failure(error.problem, error.remedy, error.line or view.line, view.name)
    except RecursionError:
        return Failure(*TOO_DEEP, view.line, view.name)


def _result(view: BaseView, scope: Scope) -> Result:
    rows = _sorted(view.selection.rows(scope), lambda row: row.row.file.name, False)
    for by, descending in reversed(view.sort):
        rows = _sorted(rows, partial(_value, by), descending)
    rows = rows[: view.limit]
    summaries = _summaries(view, scope, rows)
    if view.group is None:
        groups = [Group([_row(view, row) for row in rows])]
    else:
        groups = [
            Group([_row(view, row) for row in members], label, _summaries(view, scope, members))
            for label, members in _grouped(rows, *view.group)
        ]
    return Result(
        view.kind,
        [column.label for column in view.columns],
        groups,
        name=view.name,
        grouped_by=view.group.by.label if view.group else "",
        summaries=summaries,
        options=view.options,
    )


def _value(column: Column, row: Scope) -> Value:
    value = evaluate(column.value, row)
    weigh(row.work, value)
    return value


def _sorted(items: Sequence[T], value_of: Callable[[T], Value], descending: bool) -> list[T]:
    """Items with no value come last in both directions, and ties keep their order."""
    pairs = [(value_of(item), item) for item in items]
    filled = [pair for pair in pairs if not is_empty(pair[0])]
    filled.sort(key=lambda pair: order_key(pair[0]), reverse=descending)
    return [item for _, item in filled] + [item for value, item in pairs if is_empty(value)]


def _grouped(rows: list[Scope], by: Column, descending: bool) -> list[tuple[Value, list[Scope]]]:
    groups: dict[object, tuple[Value, list[Scope]]] = {}
    for row in rows:
        label = _shown(_value(by, row))
        if isinstance(label, list) and len(label) == 1:
            label = label[0]
        label = None if is_empty(label) else label
        groups.setdefault(sort_key(label), (label, []))[1].append(row)
    return _sorted(list(groups.values()), lambda group: group[0], descending)


def _summaries(view: BaseView, scope: Scope, rows: list[Scope]) -> dict[int, tuple[str, Value]]:
    found = {}
    for place, (name, formula) in view.summaries.items():
        values = [_value(view.columns[place], row) for row in rows]
        summary = evaluate(formula, scope.binding({"values": values}))
        weigh(scope.work, summary)
        found[place] = name, _shown(summary)
    return found


def _row(view: BaseView, row: Scope) -> Row:
    path = row.row.path
    cells = [
        Link(path) if column.id == "file.name" else _shown(_value(column, row))
        for column in view.columns
    ]
    cover = _value(view.image, row) if view.image else None
    is_colour = isinstance(cover, str) and _COLOUR.fullmatch(cover)
    return Row(cells, path, cover if is_colour or cover is None else image(row, cover))


def _shown(value: Value) -> Value:
    """With only the types that a result may hold."""
    if isinstance(value, File):
        return Link(value.path)
    if isinstance(value, list):
        return [_shown(item) for item in value]
    if isinstance(value, dict):
        return {key: _shown(item) for key, item in value.items()}
    return value.name if isinstance(value, Pattern) else value
