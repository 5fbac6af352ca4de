"""Every function of Dataview. Those here make values, or work on numbers, dates and links."""

import datetime
import hashlib
import math
import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

from teaparty_site.base.names import stem_of
from teaparty_site.notes.document import Ref
from teaparty_site.query.dataview import formats, times
from teaparty_site.query.dataview.fields import page
from teaparty_site.query.dataview.functions_base import typed, unscoped, vectorised
from teaparty_site.query.dataview.functions_lists import LIST_FUNCTIONS
from teaparty_site.query.dataview.functions_text import TEXT_FUNCTIONS, as_markdown
from teaparty_site.query.evaluator import Function, Scope
from teaparty_site.query.values import Duration, Link, Value, WebLink, moment, text_of

_NUMBER = int, float
_FIRST_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_STEPS_FOR_A_FORMAT_LETTER = 2
_TYPE_NAMES = (
    (type(None), "null"),
    (bool, "boolean"),
    (_NUMBER, "number"),
    (str, "string"),
    (list, "array"),
    (Mapping, "object"),
    (datetime.date, "date"),
    (Duration, "duration"),
    (Link, "link"),
    (WebLink, "widget"),
)


def _object(scope: Scope, *arguments: Value) -> Value:
    if not all(isinstance(key, str) for key in arguments[::2]):
        raise TypeError
    return dict(zip(arguments[::2], arguments[1::2], strict=True))


def _date(scope: Scope, value: Value, form: str | None = None) -> Value:
    if isinstance(value, Link):
        file = scope.vault.files.get(value.path) if value.exists else None
        named = times.parse_date(text_of(value)) or times.parse_date(stem_of(value.path))
        return named or (file and page(scope.vault, file)["file"].get("day"))
    if not isinstance(value, str):
        return value if isinstance(value, datetime.date) else None
    if form is None:
        return times.parse_date(value.strip()) or times.named_date(value, scope.vault.today)
    scope.work.spend(_STEPS_FOR_A_FORMAT_LETTER * len(form))
    return formats.read_date(value, form, scope.vault.today)


def _duration(value: Value) -> Value:
    if isinstance(value, str):
        return times.parse_duration(value.strip())
    return value if isinstance(value, Duration) else None


def _number(value: Value) -> Value:
    if isinstance(value, _NUMBER):
        return value + 0  # a flag becomes 0 or 1
    found = _FIRST_NUMBER.search(value) if isinstance(value, str) else None
    return float(found[0]) if found else None


def _link(scope: Scope, to: str | Link, label: Value = None, embed: bool = False) -> Link:
    if isinstance(to, str):
        target, _, anchor = to.partition("#")
        to = scope.vault.link(Ref("link", target, anchor), scope.this.path if scope.this else "")
    return replace(to, label=label or to.label, embed=embed or to.embed)


def _round(number: float, digits: float | None = None) -> float:
    """A half goes up, as in JavaScript, and not to the even number."""
    if not digits or digits < 0:
        return math.floor(number + 0.5)
    if digits > 12 or abs(number) >= 1e15:
        return number
    return float(Decimal(number).quantize(Decimal(10) ** -int(digits), ROUND_HALF_UP))


def _default(scope: Scope, value: Value, fallback: Value) -> Value:
    return fallback if value is None else value


def _hash(scope: Scope, *arguments: Value) -> int:
    text = as_markdown(scope, list(arguments))
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest()[:6])


def _format(scope: Scope, value: datetime.date | Duration, form: str) -> str:
    scope.work.spend(_STEPS_FOR_A_FORMAT_LETTER * len(form))
    if isinstance(value, Duration):
        return formats.format_duration(value, form)
    return formats.format_date(value, form)


def _currency(scope: Scope, number: float, currency: str | None = None) -> str:
    from babel.numbers import format_currency

    scope.work.spend(20)
    return format_currency(number, (currency or "USD").upper(), locale="en_US")


def _meta(link: Link) -> Value:
    kind = "block" if link.anchor.startswith("^") else "header" if link.anchor else "file"
    return {
        "display": link.label,
        "embed": link.embed,
        "path": link.path,
        "subpath": link.anchor.removeprefix("^") or None,
        "type": kind,
    }


def _type_name(value: Value) -> str:
    return next((name for kind, name in _TYPE_NAMES if isinstance(value, kind)), "function")


FUNCTIONS: Mapping[str, Function] = {
    "object": _object,
    **dict.fromkeys(("list", "array"), lambda scope, *items: list(items)),
    "date": typed(_date, object),
    "dur": typed(unscoped(_duration), object),
    "number": typed(unscoped(_number), object),
    "link": vectorised(typed(_link, (str, Link)), 0, 1),
    "embed": typed(lambda scope, link, embed=True: replace(link, embed=bool(embed)), Link),
    "elink": vectorised(typed(unscoped(WebLink), str), 0, 1),
    "typeof": unscoped(_type_name),
    "round": typed(unscoped(_round), _NUMBER),
    "trunc": typed(unscoped(math.trunc), _NUMBER),
    "floor": typed(unscoped(math.floor), _NUMBER),
    "ceil": typed(unscoped(math.ceil), _NUMBER),
    "default": vectorised(_default, 0, 1),
    "ldefault": _default,
    "choice": vectorised(lambda scope, test, a, b: a if scope.language.is_true(test) else b, 0),
    "hash": _hash,
    "striptime": typed(lambda scope, day: moment(day).date(), datetime.date),
    "dateformat": typed(_format, datetime.date, str),
    "durationformat": typed(_format, Duration, str),
    "currencyformat": typed(_currency, _NUMBER),
    "localtime": typed(lambda scope, day: day, datetime.date),  # a date here has no zone
    "meta": typed(unscoped(_meta), Link),
    **LIST_FUNCTIONS,
    **TEXT_FUNCTIONS,
}
