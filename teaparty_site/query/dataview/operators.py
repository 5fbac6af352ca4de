"""What Dataview's operators do, what counts as true, and how values compare."""

import datetime
import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from dateutil.relativedelta import relativedelta

from teaparty_site.notes.document import Ref
from teaparty_site.query.dataview.functions_text import as_markdown
from teaparty_site.query.evaluator import Scope
from teaparty_site.query.values import Duration, Link, Value, moment, shifted, sort_key
from teaparty_site.query.work import Work

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
}
_LARGEST_EXACT = 2**53


@dataclass(frozen=True)
class _Interval(Duration):
    """The time between two dates. It reads in months and days, and counts in exact seconds."""

    exact: float = 0

    @property
    def total_seconds(self) -> float:
        return self.exact


def is_true(value: Value) -> bool:
    return bool(value.total_seconds if isinstance(value, Duration) else value)


def order_key(value: Value, work: Work) -> tuple[Any, ...]:
    """`sort_key`, with the work counted: a short query can nest lists to any size."""
    if isinstance(value, str):
        work.spend(len(value) // 100)
    elif isinstance(value, list):
        work.spend(len(value))
        return 7, tuple(order_key(item, work) for item in value)
    elif isinstance(value, Mapping):
        # A file or a list item is known by its place, which spares working out its other fields.
        is_place = "path" in value and "link" in value and "outlinks" in value
        names = ["path", "line"] if is_place else sorted(value)
        work.spend(len(names))
        return 8, tuple((name, order_key(value.get(name), work)) for name in names)
    elif isinstance(value, Link):
        work.spend()
    return sort_key(value)


def plain(value: Value, work: Work) -> Value:
    """A copy of plain lists and dicts, paid for by its size, so that drawing it is bounded too."""
    work.spend_on_text(len(value) if isinstance(value, str) else 0)
    if isinstance(value, list):
        work.spend(len(value))
        return [plain(item, work) for item in value]
    if isinstance(value, Mapping):
        return {name: plain(item, work) for name, item in value.items()}
    return None if callable(value) else value


def resolved(scope: Scope, ref: Ref) -> Link:
    """A link typed in the query. `[[]]` is the note that shows the query."""
    here = scope.this.path if scope.this else ""
    if not ref.target:
        return Link(here, bool(here), ref.anchor, ref.label or None)
    return scope.vault.link(ref, here)


def operate(scope: Scope, sign: str, left: Value, right: Value = None) -> Value:
    """Raises TypeError for values that the operator cannot take."""
    work = scope.work
    if sign == "link":
        return resolved(scope, left)
    if sign in _COMPARISONS:
        return _COMPARISONS[sign](order_key(left, work), order_key(right, work))
    if sign == "+" and (isinstance(left, str) or isinstance(right, str)):
        return as_markdown(scope, left) + as_markdown(scope, right)
    if left is None or right is None:
        return None
    match left, sign, right:
        case int() | float(), _, int() | float():
            return _number(sign, left, right)
        case (str() as text, "*", int() | float() as n) | (
            int() | float() as n,
            "*",
            str() as text,
        ):
            work.spend_on_text(len(text) * max(int(n), 0))
            return text * int(n)
        case list(), "+", list():
            work.spend(len(left) + len(right))
            return left + right
        case Mapping(), "+", Mapping():
            work.spend(len(left) + len(right))
            return {**left, **right}
    return _with_time(sign, left, right)


def _number(sign: str, left: float, right: float) -> float | None:
    if sign in "/%" and not right:
        return None
    # In floats, as in the plugin: whole numbers could grow until one product took minutes.
    number = _ARITHMETIC[sign](float(left), float(right))
    return int(number) if number.is_integer() and abs(number) < _LARGEST_EXACT else number


def _with_time(sign: str, left: Value, right: Value) -> Value:
    match left, sign, right:
        case datetime.date(), "-", datetime.date():
            end, start = moment(left), moment(right)
            apart = relativedelta(end, start)
            months = apart.years * 12 + apart.months
            seconds = apart.hours * 3600 + apart.minutes * 60 + apart.seconds
            rest = datetime.timedelta(apart.days, seconds, apart.microseconds)
            return _Interval(months, rest.total_seconds(), (end - start).total_seconds())
        case datetime.date(), "+" | "-", Duration():
            return shifted(left, _scaled(right, 1 if sign == "+" else -1))
        case (Duration(), "+", datetime.date()) | (int() | float(), "*", Duration()):
            return _with_time(sign, right, left)
        case Duration(), "+" | "-", Duration():
            first, second = _scaled(left, 1), _scaled(right, 1 if sign == "+" else -1)
            total = Duration(first.months + second.months, first.seconds + second.seconds)
            return total if total.months * total.seconds >= 0 else Duration(0, total.total_seconds)
        case Duration(), "*", int() | float():
            return _scaled(left, right)
        case Duration(), "/", int() | float():
            return _scaled(left, 1 / right) if right else None
    raise TypeError(sign)


def _scaled(duration: Duration, factor: float) -> Duration:
    if isinstance(duration, _Interval):
        return Duration(0, duration.exact * factor)
    return Duration(duration.months * factor, duration.seconds * factor)
