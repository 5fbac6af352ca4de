"""Dataview's functions of lists and objects."""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce

from teaparty_site.query.dataview.functions_base import items_of, key_of
from teaparty_site.query.evaluator import Function, Scope
from teaparty_site.query.values import Link, Value


def _keeping_null(function: Function) -> Function:
    """Its first argument comes as a list, but a null gives null."""
    return lambda scope, value, *rest: (
        None if value is None else function(scope, items_of(scope, value), *rest)
    )


def _spread(scope: Scope, arguments: tuple[Value, ...]) -> list[Value]:
    """`f(1, 2)` is `f([1, 2])`."""
    is_one_list = len(arguments) == 1 and isinstance(arguments[0], list)
    return items_of(scope, arguments[0] if is_one_list else list(arguments))


def _extreme(pick: Callable[..., Value]) -> Function:
    def extreme(scope: Scope, *arguments: Value) -> Value:
        values = (value for value in _spread(scope, arguments) if value is not None)
        return pick(values, key=lambda value: key_of(scope, value), default=None)

    return extreme


def _extreme_by(pick: Callable[..., Value]) -> Function:
    def extreme(scope: Scope, values: Value, measure: Callable[[Value], Value]) -> Value:
        pairs = [(measure(value), value) for value in items_of(scope, values)]
        known = [pair for pair in pairs if pair[0] is not None] or pairs
        return pick(known, key=lambda pair: key_of(scope, pair[0]), default=(None, None))[1]

    return extreme


def _reduce(scope: Scope, values: Value, operator: Value) -> Value:
    if not (items := items_of(scope, values)):
        return None
    if callable(operator):
        return reduce(operator, items)
    if operator in ("&", "|"):
        return (all if operator == "&" else any)(map(scope.language.is_true, items))
    if operator not in ("+", "-", "*", "/"):
        raise ValueError(operator)
    return reduce(lambda a, b: scope.language.operate(scope, operator, a, b), items)


def _average(scope: Scope, values: Value) -> Value:
    if (total := _reduce(scope, values, "+")) is None:
        return None
    return scope.language.operate(scope, "/", total, len(items_of(scope, values)))


def _quantifier(decide: Callable[[Iterable[bool]], bool]) -> Function:
    def quantified(scope: Scope, *arguments: Value) -> bool:
        values: Iterable[Value] = _spread(scope, arguments)
        if len(arguments) == 2 and callable(arguments[1]):
            values = map(arguments[1], items_of(scope, arguments[0]))
        return decide(map(scope.language.is_true, values))

    return quantified


def _containing(spelling: Callable[[str], str], exact: bool = False) -> Function:
    def contains(scope: Scope, whole: Value, part: Value) -> bool:
        if isinstance(whole, list):
            scope.work.spend(len(whole))
            return any((equal if exact else contains)(scope, item, part) for item in whole)
        if isinstance(whole, str) and isinstance(part, str):
            scope.work.spend_on_text(len(whole) + len(part))
            return spelling(part) in spelling(whole)
        if isinstance(whole, Mapping) and isinstance(part, str):
            scope.work.spend(len(whole))
            return spelling(part) in map(spelling, whole)
        return equal(scope, whole, part)

    def equal(scope: Scope, one: Value, other: Value) -> bool:
        if isinstance(one, Link) and isinstance(other, Link) and not other.anchor:
            return one.path == other.path  # a link to a heading is a link to its note
        return key_of(scope, one) == key_of(scope, other)

    def for_each_part(scope: Scope, whole: Value, part: Value) -> Value:
        if isinstance(part, list):
            return [contains(scope, whole, item) for item in items_of(scope, part)]
        return contains(scope, whole, part)

    return for_each_part


def _extract(scope: Scope, whole: Value, *keys: str) -> Value:
    if isinstance(whole, list):
        return [_extract(scope, item, *keys) for item in items_of(scope, whole)]
    scope.work.spend(len(keys))
    return {key: scope.language.member(scope, whole, key) for key in keys}


def _sort(scope: Scope, items: list[Value], measure: Value = lambda item: item) -> Value:
    return sorted(items, key=lambda item: key_of(scope, measure(item)))


def _reverse(scope: Scope, value: Value) -> Value:
    if not isinstance(value, list | str):
        return value
    scope.work.spend(len(value))
    return value[::-1]


def _unique(scope: Scope, items: list[Value]) -> Value:
    first: dict[object, Value] = {}
    for item in items:
        first.setdefault(key_of(scope, item), item)
    return list(first.values())


def _flat(scope: Scope, items: list[Value], depth: float = 1) -> list[Value]:
    scope.work.spend(len(items))
    flat = []
    for item in items:
        flat += _flat(scope, item, depth - 1) if isinstance(item, list) and depth > 0 else [item]
    return flat


def _slice(scope: Scope, items: list[Value], start: float = 0, end: float | None = None) -> Value:
    return items[int(start) : None if end is None else int(end)]


def _length(scope: Scope, value: Value) -> int:
    return len(value) if isinstance(value, list | str | Mapping) else int(value is not None)


def _nonnull(scope: Scope, *arguments: Value) -> list[Value]:
    return [value for value in _spread(scope, arguments) if value is not None]


LIST_FUNCTIONS: dict[str, Function] = {
    "min": _extreme(min),
    "max": _extreme(max),
    "minby": _extreme_by(min),
    "maxby": _extreme_by(max),
    "sum": lambda scope, values: _reduce(scope, values, "+"),
    "product": lambda scope, values: _reduce(scope, values, "*"),
    "reduce": _reduce,
    "average": _average,
    "contains": _containing(str),
    "icontains": _containing(str.lower),
    "econtains": _containing(str, exact=True),
    "extract": _extract,
    "sort": _keeping_null(_sort),
    "reverse": _reverse,
    "length": _length,
    "nonnull": _nonnull,
    "firstvalue": lambda scope, values: next(iter(_nonnull(scope, values)), None),
    "all": _quantifier(all),
    "any": _quantifier(any),
    "none": _quantifier(lambda truths: not any(truths)),
    "filter": _keeping_null(
        lambda scope, items, keeps: [item for item in items if scope.language.is_true(keeps(item))]
    ),
    "map": _keeping_null(lambda scope, items, change: [change(item) for item in items]),
    "unique": _keeping_null(_unique),
    "flat": _keeping_null(_flat),
    "slice": _keeping_null(_slice),
}
