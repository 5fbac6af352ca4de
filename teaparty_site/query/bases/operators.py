"""How the values of a base compare, sort and add up."""

import datetime
import math
import operator
import re
from collections.abc import Callable, Hashable, Mapping
from typing import Any

from teaparty_site.base.names import fold
from teaparty_site.notes.document import REDACTED
from teaparty_site.query.bases.dates import as_date, as_duration, milliseconds
from teaparty_site.query.bases.files import Tag, link_to
from teaparty_site.query.evaluator import Scope
from teaparty_site.query.values import Duration, Html, Link, Value, shifted, sort_key, text_of
from teaparty_site.query.vault import File, Vault
from teaparty_site.query.work import Work

_NUMBER = re.compile(r"\s*[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?\s*")
_DIGITS = re.compile(r"([0-9]{1,18})")
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
}


def is_number(value: Value) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_empty(value: Value) -> bool:
    return value is None or (isinstance(value, str | list | Mapping) and not value)


def as_list(value: Value) -> list[Value]:
    return value if isinstance(value, list) else [] if value is None else [value]


def as_number(value: Value) -> float | None:
    if isinstance(value, int | float):
        return float(value)
    if isinstance(value, datetime.date):
        return milliseconds(value)
    if isinstance(value, Duration):
        return value.total_seconds * 1000
    return float(value) if isinstance(value, str) and _NUMBER.fullmatch(value) else None


def tidy(number: float | None) -> float | None:
    """A whole number as an `int`, and nothing for infinity."""
    if number is None or not math.isfinite(number):
        return None
    return int(number) if abs(number) < 2**53 and number == int(number) else number


def weigh(work: Work, value: Value) -> None:
    """Pay for reading a whole value. A list that holds another many times is cheap to make."""
    if isinstance(value, str):
        work.spend(len(value) // 20)
    elif isinstance(value, list | dict):
        work.spend(len(value))
        for item in value if isinstance(value, list) else value.values():
            weigh(work, item)
    elif isinstance(value, Html):
        weigh(work, value.text)


def match_key(vault: Vault, value: Value) -> Hashable:
    """Equal values have equal keys."""
    if isinstance(value, str):
        if value.startswith("[[") and value.endswith("]]"):
            return match_key(vault, link_to(vault, value))
        value = value.removeprefix("#")
        number = as_number(as_date(value.upper()) or value)
        return fold(value) if number is None else number
    if isinstance(value, File) or (isinstance(value, Link) and value.exists):
        return "file", value.path
    if isinstance(value, Link):
        # Redacted links may have led anywhere, so none equals another.
        return object() if value.path == REDACTED else ("missing", fold(value.path))
    if isinstance(value, list):
        keys = tuple(match_key(vault, item) for item in value)
        return keys[0] if len(keys) == 1 else keys
    number = as_number(value)
    return sort_key(value) if number is None else number


def equal(vault: Vault, left: Value, right: Value) -> bool:
    """Loose, as in JavaScript: `2 == "2"`, and a list of one item equals that item."""
    if isinstance(left, list) or isinstance(right, list):
        lefts, rights = ([one] if not isinstance(one, list) else one for one in (left, right))
        pairs = zip(lefts, rights, strict=True)
        return len(lefts) == len(rights) and all(equal(vault, *pair) for pair in pairs)
    if isinstance(left, str) and isinstance(right, str):
        if isinstance(left, Tag) or isinstance(right, Tag):
            return fold(left.removeprefix("#")) == fold(right.removeprefix("#"))
        return left == right
    return match_key(vault, left) == match_key(vault, right)


def order_key(value: Value) -> tuple[Any, ...]:
    """Links sort among texts, by their words, and `Part 2` comes before `Part 10`."""
    if isinstance(value, list):
        keys = tuple(map(order_key, value))
        return (*keys[0][:2], keys[1:]) if keys else (0, (), ())
    if isinstance(value, str | Link | File):
        pieces: list[Any] = _DIGITS.split(fold(text_of(value)))
        pieces[1::2] = map(int, pieces[1::2])
        return 5, tuple(pieces), ()
    key = sort_key(value)
    return key[0], key[1:], ()


def operate(scope: Scope, sign: str, left: Value, right: Value) -> Value:
    """Values that the operator cannot take give null, so that one odd note spoils no table."""
    weigh(scope.work, left)
    weigh(scope.work, right)
    if sign in ("==", "!="):
        return equal(scope.vault, left, right) == (sign == "==")
    try:
        if sign in _ORDERINGS:
            return _compared(_ORDERINGS[sign], left, right)
        return _calculated(sign, left, right)
    except (ArithmeticError, ValueError):
        return None


def _compared(holds: Callable[[Any, Any], Any], left: Value, right: Value) -> bool:
    if isinstance(left, str) and isinstance(right, str):
        return bool(holds(left, right))
    if isinstance(left, datetime.date) or isinstance(right, datetime.date):
        left, right = (
            as_date(text_of(one) if isinstance(one, Link) else one) or one for one in (left, right)
        )
    elif isinstance(left, Duration) or isinstance(right, Duration):
        left, right = as_duration(left), as_duration(right)
    left, right = as_number(left), as_number(right)
    return left is not None and right is not None and bool(holds(left, right))


def _calculated(sign: str, left: Value, right: Value) -> Value:
    if sign == "+" and isinstance(left, Duration) and isinstance(right, datetime.date):
        left, right = right, left
    if isinstance(left, datetime.date) and sign in "+-":
        if sign == "-" and (earlier := as_date(right)):
            return milliseconds(left) - milliseconds(earlier)
        if by := as_duration(right):
            return shifted(left, _scaled(by, 1 if sign == "+" else -1))
    if isinstance(left, Duration):
        if sign in "*/" and is_number(right):
            return _scaled(left, right if sign == "*" else 1 / right)
        if sign in "+-" and (other := as_duration(right)):
            other = _scaled(other, 1 if sign == "+" else -1)
            return Duration(left.months + other.months, left.seconds + other.seconds)
    if sign == "+" and isinstance(left, list) and isinstance(right, list):
        return left + right
    if sign == "+" and (isinstance(left, str) or isinstance(right, str)):
        if left is None and as_duration(right):  # `start + "2w"`, in a note with no start
            return None
        return text_of(left) + text_of(right)
    left, right = as_number(left), as_number(right)
    return None if left is None or right is None else tidy(_ARITHMETIC[sign](left, right))


def _scaled(duration: Duration, factor: float) -> Duration:
    return Duration(duration.months * factor, duration.seconds * factor)
