"""The functions and methods of Bases. Each takes the scope first, and a method then its receiver.

`language` turns a TypeError or the like into null, so these assume the types that they need.
"""

import datetime
import decimal
import hashlib
import html
import math
import re
import statistics
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from teaparty_site.base.dates import read_date
from teaparty_site.base.names import fold
from teaparty_site.query.bases import dates
from teaparty_site.query.bases.files import file_of, has_property, link_to
from teaparty_site.query.bases.operators import (
    as_list,
    as_number,
    equal,
    is_empty,
    is_number,
    match_key,
    order_key,
    tidy,
)
from teaparty_site.query.evaluator import Function, Scope, evaluate
from teaparty_site.query.patterns import Pattern
from teaparty_site.query.syntax import Expression, Literal
from teaparty_site.query.values import (
    Duration,
    Html,
    Icon,
    Image,
    Link,
    Value,
    WebLink,
    moment,
    sort_key,
    text_of,
)
from teaparty_site.query.vault import File

_NULL = Literal(None)
_WORD_START = re.compile(r"(?<![\w'’])\w")
_TYPES: dict[str, type | tuple[type, ...]] = {
    "null": type(None),
    "boolean": bool,
    "string": str,
    "date": datetime.date,
    "duration": Duration,
    "list": list,
    "object": dict,
    "link": (Link, WebLink),
    "file": File,
    "image": Image,
    "icon": Icon,
    "html": Html,
    "regexp": Pattern,
}


def searched_text(value: Value) -> str:
    """The text that a method of strings reads. For a link, that is where it leads."""
    if isinstance(value, Link):
        return value.path.removesuffix(".md")
    return value.url if isinstance(value, WebLink) else text_of(value)


def flattened(values: Iterable[Value]) -> Iterator[Value]:
    for value in values:
        yield from flattened(value) if isinstance(value, list) else [value]


def distinct(values: Iterable[Value]) -> list[Value]:
    first: dict[object, Value] = {}
    for value in values:
        first.setdefault(sort_key(value), value)
    return list(first.values())


def numbers_in(values: Value) -> list[float]:
    return [value for value in flattened([values]) if is_number(value) and math.isfinite(value)]


def image(scope: Scope, source: Value) -> Image | None:
    if isinstance(source, list):
        source = source[0] if source else None
    if isinstance(source, Image):
        return source
    link = link_to(scope.vault, source, scope.row.path)
    return Image(link.url if isinstance(link, WebLink) else link) if link else None


def _if(scope: Scope, test: Expression, then: Expression, otherwise: Expression = _NULL) -> Value:
    return evaluate(then if evaluate(test, scope) else otherwise, scope)


def _date(scope: Scope, value: Value) -> Value:
    if is_number(value):
        return dates.from_milliseconds(value)
    return dates.as_date(value) or dates.as_date(read_date(text_of(value)))


def _link(scope: Scope, target: Value, label: Value = None) -> Value:
    link = link_to(scope.vault, text_of(target) if isinstance(target, datetime.date) else target)
    if link is None or label is None:
        return link
    return replace(link, label=label if isinstance(label, Icon | Image) else text_of(label))


def _random(scope: Scope, place: int) -> float:
    """Drawn from the row's path, so that the same notes always give the same site."""
    seed = f"{place} {scope.row.path} {scope.row.formula} {scope.variables.get('index')}"
    return int.from_bytes(hashlib.sha256(seed.encode()).digest()[:6]) / 2**48


def _extreme(choose: Callable[..., Value]) -> Function:
    def extreme(scope: Scope, *values: Value) -> Value:
        return choose((v for v in flattened(values) if v is not None), key=sort_key, default=None)

    return extreme


def _contains(scope: Scope, within: Value, wanted: Value) -> bool:
    if isinstance(within, list):
        scope.work.spend(len(within))
        return any(equal(scope.vault, item, wanted) for item in within)
    if within is None or wanted is None:
        return False
    if isinstance(wanted, Link | File):
        return equal(scope.vault, within, wanted)
    text = searched_text(within)
    scope.work.spend(len(text) // 200)
    return text_of(wanted) in text


def _slice(scope: Scope, whole: Value, start: float, end: float | None = None) -> Value:
    items = whole if isinstance(whole, list) else searched_text(whole)
    return items[int(start) : None if end is None else int(end)]


def _replace(scope: Scope, value: Value, old: Value, new: Value) -> str:
    text, new = searched_text(value), text_of(new)
    if isinstance(old, Pattern):
        return old.replace(scope.work, text, new)
    scope.work.spend_on_text(text.count(text_of(old)) * len(new))
    return text.replace(text_of(old), new)


def _repeat(scope: Scope, value: Value, count: float) -> str:
    scope.work.spend_on_text(len(text_of(value)) * max(0, int(count)))
    return text_of(value) * int(count)


def _split(scope: Scope, value: Value, separator: Value, count: float | None = None) -> Value:
    text = searched_text(value)
    if isinstance(separator, Pattern):
        pieces = separator.split(scope.work, text)
    else:
        scope.work.spend(text.count(separator))
        pieces = text.split(separator) if separator else list(text)
    return pieces if count is None else pieces[: int(count)]


def _join(scope: Scope, items: Value, separator: str = ",") -> str:
    scope.work.spend_on_text(len(as_list(items)) * len(separator))
    return separator.join(map(text_of, as_list(items)))


def _number(value: Value) -> float:
    if (number := as_number(value)) is None:
        raise TypeError
    return number


def _round(scope: Scope, value: Value, digits: float = 0) -> Value:
    scale = 10.0**digits
    return tidy(math.floor(_number(value) * scale + 0.5) / scale)


def _to_fixed(scope: Scope, value: Value, digits: float = 0) -> str:
    with decimal.localcontext(rounding=decimal.ROUND_HALF_UP):
        return f"{decimal.Decimal(_number(value)):.{min(int(digits), 100)}f}"


def _each(scope: Scope, items: Value, body: Expression) -> Iterator[tuple[Value, Value]]:
    for index, item in enumerate(as_list(items)):
        yield item, evaluate(body, scope.binding({"value": item, "index": index}))


def _reduce(scope: Scope, items: Value, body: Expression, start: Expression = _NULL) -> Value:
    so_far = evaluate(start, scope)
    for index, item in enumerate(as_list(items)):
        so_far = evaluate(body, scope.binding({"value": item, "index": index, "acc": so_far}))
    return so_far


def _is_type(scope: Scope, value: Value, name: str) -> bool:
    if fold(name) == "number":
        return is_number(value)
    return isinstance(value, _TYPES.get(fold(name), ()))


def _has_link(scope: Scope, source: Value, target: Value) -> bool:
    vault = scope.vault
    file, key = file_of(vault, source), match_key(vault, link_to(vault, target))
    links = file.links if file else []
    scope.work.spend(len(links))
    return any(match_key(vault, link) == key for link in links)


def _has_tag(scope: Scope, file: File, *names: Value) -> bool:
    wanted = tuple(fold(text_of(name)).removeprefix("#") + "/" for name in flattened(names))
    return any((fold(tag) + "/").startswith(wanted) for tag in file.tags)


def _in_folder(scope: Scope, file: File, folder: str) -> bool:
    return fold(f"/{file.path}").startswith(fold(f"/{folder.strip('/')}").rstrip("/") + "/")


def _of_object(part: Callable[[Mapping[str, Value]], Iterable[Value]]) -> Function:
    return lambda scope, value: list(part(value))


FUNCTIONS: dict[str, Function] = {
    "date": _date,
    "duration": lambda scope, value: dates.as_duration(value),
    "escapeHTML": lambda scope, value: html.escape(text_of(value)),
    "file": lambda scope, target: file_of(scope.vault, target),
    "html": lambda scope, value: Html(text_of(value)),
    "icon": lambda scope, name: Icon(text_of(name)) if name else None,
    "if": _if,
    "image": image,
    "link": _link,
    "list": lambda scope, value: as_list(value),
    "max": _extreme(max),
    "min": _extreme(min),
    "now": lambda scope: moment(scope.vault.today),
    "number": lambda scope, value: tidy(as_number(value)),
    "random": _random,
    "today": lambda scope: scope.vault.today,
}

# The other methods give null for a receiver that is null.
METHODS_OF_NULL: dict[str, Function] = {
    "contains": _contains,
    "containsAll": lambda scope, within, *wanted: all(
        _contains(scope, within, one) for one in flattened(wanted)
    ),
    "containsAny": lambda scope, within, *wanted: any(
        _contains(scope, within, one) for one in flattened(wanted)
    ),
    "isEmpty": lambda scope, value: is_empty(value),
    "isTruthy": lambda scope, value: bool(value),
    "isType": _is_type,
    "toString": lambda scope, value: text_of(value),
}

METHODS: dict[str, Function] = {
    **METHODS_OF_NULL,
    # Dates
    "date": lambda scope, day: moment(_date(scope, day)).date(),
    "format": lambda scope, day, pattern: dates.formatted(_date(scope, day), pattern),
    "relative": lambda scope, day: dates.relative(_date(scope, day), scope.vault.today),
    "time": lambda scope, day: dates.formatted(_date(scope, day), "HH:mm:ss"),
    # Strings
    "endsWith": lambda scope, text, end: searched_text(text).endswith(text_of(end)),
    "lower": lambda scope, text: text_of(text).lower(),
    "repeat": _repeat,
    "replace": _replace,
    "split": _split,
    "startsWith": lambda scope, text, start: searched_text(text).startswith(text_of(start)),
    "title": lambda scope, text: _WORD_START.sub(lambda first: first[0].upper(), text_of(text)),
    "trim": lambda scope, text: text_of(text).strip(),
    "upper": lambda scope, text: text_of(text).upper(),
    # Numbers
    "abs": lambda scope, number: tidy(abs(_number(number))),
    "ceil": lambda scope, number: tidy(math.ceil(_number(number))),
    "floor": lambda scope, number: tidy(math.floor(_number(number))),
    "round": _round,
    "toFixed": _to_fixed,
    # Lists
    "filter": lambda scope, items, test: [item for item, ok in _each(scope, items, test) if ok],
    "flat": lambda scope, items: list(flattened([items])),
    "join": _join,
    "map": lambda scope, items, body: [result for _, result in _each(scope, items, body)],
    "reduce": _reduce,
    "reverse": lambda scope, whole: (whole if isinstance(whole, list) else text_of(whole))[::-1],
    "slice": _slice,
    "sort": lambda scope, items: sorted(as_list(items), key=order_key),
    "unique": lambda scope, items: distinct(as_list(items)),
    "max": _extreme(max),
    "mean": lambda scope, items: tidy(statistics.fmean(numbers_in(items))),
    "median": lambda scope, items: tidy(statistics.median(numbers_in(items))),
    "min": _extreme(min),
    "stddev": lambda scope, items: tidy(statistics.pstdev(numbers_in(items))),
    "sum": lambda scope, items: tidy(math.fsum(numbers_in(items))),
    # Links and files
    "asFile": lambda scope, link: file_of(scope.vault, link),
    "asLink": _link,
    "hasLink": _has_link,
    "hasProperty": lambda scope, file, name: has_property(file, name),
    "hasTag": _has_tag,
    "inFolder": _in_folder,
    "linksTo": _has_link,
    # Objects and regular expressions
    "keys": _of_object(lambda value: value.keys()),
    "values": _of_object(lambda value: value.values()),
    "matches": lambda scope, pattern, text: pattern.search(scope.work, text_of(text)),
}
