"""Dataview as the evaluator sees it: what names and members mean, with operators and functions."""

import datetime
from collections.abc import Callable, Mapping

from teaparty_site.query.dataview.fields import page
from teaparty_site.query.dataview.functions import FUNCTIONS
from teaparty_site.query.dataview.operators import is_true, operate
from teaparty_site.query.evaluator import Language, Scope
from teaparty_site.query.values import Duration, Link, Value, moment

_DATE_PARTS: dict[str, Callable[[datetime.datetime], int]] = {
    "year": lambda day: day.year,
    "month": lambda day: day.month,
    "weekyear": lambda day: day.isocalendar().week,  # the plugin's name for the week of the year
    "week": lambda day: day.day // 7 + 1,  # of the month
    "weekday": lambda day: day.isoweekday(),
    "day": lambda day: day.day,
    "hour": lambda day: day.hour,
    "minute": lambda day: day.minute,
    "second": lambda day: day.second,
    "millisecond": lambda day: day.microsecond // 1000,
}
_SECONDS_IN = {"week": 604_800, "day": 86_400, "hour": 3600, "minute": 60, "second": 1}


def _name(scope: Scope, name: str) -> Value:
    if name == "this":
        return page(scope.vault, scope.this) if scope.this else None
    return scope.row if name == "row" else scope.row.get(name)


def _member(scope: Scope, of: Value, key: Value) -> Value:
    if isinstance(key, int | float) and isinstance(of, list | str):
        return of[int(key)] if 0 <= key < len(of) else None
    if not isinstance(key, str):
        return of.get(str(key)) if isinstance(of, Mapping) and isinstance(key, int) else None
    if isinstance(of, Mapping):
        return of.get(key)
    if isinstance(of, list):  # the field of each item
        scope.work.spend(len(of))
        return [_member(scope, item, key) for item in of]
    if isinstance(of, Link):
        file = scope.vault.files.get(of.path) if of.exists else None
        return page(scope.vault, file).get(key) if file and file.note else None
    if isinstance(of, datetime.date) and key in _DATE_PARTS:
        return _DATE_PARTS[key](moment(of))
    if isinstance(of, Duration):
        return _length_in(key.removesuffix("s"), of)
    return None


def _length_in(unit: str, duration: Duration) -> float | None:
    if unit == "millisecond":
        return duration.total_seconds * 1000
    if unit in ("year", "month"):
        months = duration.months + duration.seconds / (30 * _SECONDS_IN["day"])
        return months / 12 if unit == "year" else months
    return duration.total_seconds / _SECONDS_IN[unit] if unit in _SECONDS_IN else None


DATAVIEW = Language(_name, _member, operate, is_true, FUNCTIONS)
