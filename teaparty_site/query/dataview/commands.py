"""The data commands: WHERE, SORT, GROUP BY, FLATTEN and LIMIT. Each turns rows into rows."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from teaparty_site.query.dataview.operators import is_true, order_key
from teaparty_site.query.dataview.tree import Command
from teaparty_site.query.evaluator import Scope, evaluate
from teaparty_site.query.syntax import Expression
from teaparty_site.query.values import Value
from teaparty_site.query.work import QueryError, TooMuchWork

_STEPS_FOR_A_ROW = 10  # making a row costs about as much as ten operations


class Record(NamedTuple):
    """A row on its way through the commands: a note, a task, or a group of rows."""

    id: Value  # a link to the note, or the group's key
    fields: Mapping[str, Value]
    file: str = ""
    task: Mapping[str, Value] | None = None
    members: Sequence["Record"] = ()  # of a group


def evaluated(
    expressions: Sequence[Expression], records: Sequence[Record], scope: Scope
) -> list[tuple[Record, list[Value]]]:
    """As in the plugin, a row with an error is left out, and the query fails if all have one."""
    answers, first_error = [], None
    for record in records:
        here = scope.at(record.fields)
        try:
            answers.append((record, [evaluate(expression, here) for expression in expressions]))
        except TooMuchWork:
            raise
        except QueryError as error:
            first_error = first_error or error
    if first_error and not answers:
        raise first_error
    return answers


def apply(command: Command, records: list[Record], scope: Scope) -> list[Record]:
    try:
        return _COMMANDS[command.kind](command, records, scope)
    except QueryError as error:
        error.line = command.line
        raise


def _where(command: Command, records: list[Record], scope: Scope) -> list[Record]:
    answers = evaluated(command.expressions, records, scope)
    return [record for record, (value,) in answers if is_true(value)]


def _sort(command: Command, records: list[Record], scope: Scope) -> list[Record]:
    answers = evaluated(command.expressions, records, scope)
    for place, descending in reversed(list(enumerate(command.descending))):
        answers.sort(key=lambda row: order_key(row[1][place], scope.work), reverse=descending)
    return [record for record, _ in answers]


def _group(command: Command, records: list[Record], scope: Scope) -> list[Record]:
    groups: dict[tuple[Any, ...], tuple[Value, list[Record]]] = {}
    for record, (key,) in evaluated(command.expressions, records, scope):
        groups.setdefault(order_key(key, scope.work), (key, []))[1].append(record)
    scope.work.spend(_STEPS_FOR_A_ROW * len(groups))
    made = []
    for key, members in (groups[order] for order in sorted(groups)):
        fields = {command.name: key, "key": key, "rows": [member.fields for member in members]}
        made.append(Record(key, fields, members=members))
    return made


def _flatten(command: Command, records: list[Record], scope: Scope) -> list[Record]:
    made = []
    for record, (value,) in evaluated(command.expressions, records, scope):
        items = value if isinstance(value, list) else [value]
        fields: Any = record.fields
        layers = fields.maps if isinstance(fields, ChainMap) else [fields]
        scope.work.spend((_STEPS_FOR_A_ROW + len(layers)) * len(items))
        made += [record._replace(fields=ChainMap({command.name: item}, *layers)) for item in items]
    return made


def _limit(command: Command, records: list[Record], scope: Scope) -> list[Record]:
    count = evaluate(command.expressions[0], scope)
    if isinstance(count, bool) or not isinstance(count, int | float) or not count >= 0:
        raise QueryError("LIMIT needs a number of rows", "write it like `LIMIT 10`")
    return records[: int(min(count, len(records)))]


_COMMANDS = {"where": _where, "sort": _sort, "group": _group, "flatten": _flatten, "limit": _limit}
