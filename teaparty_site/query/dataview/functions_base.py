"""What Dataview's functions share: working on lists, and paying for the values that they walk."""

from collections.abc import Callable, Mapping
from typing import Any

from teaparty_site.query.evaluator import Function, Scope
from teaparty_site.query.values import Link, Value, WebLink, sort_key


def vectorised(function: Function, *places: int) -> Function:
    """Given a list at one of these places, it is called for each item, and gives a list."""

    def over_lists(scope: Scope, *arguments: Value) -> Value:
        lists = {p: arguments[p] for p in places if p < len(arguments)}
        lists = {p: value for p, value in lists.items() if isinstance(value, list)}
        if not lists:
            return function(scope, *arguments)
        scope.work.spend(length := min(map(len, lists.values())))
        return [
            over_lists(scope, *(lists[p][n] if p in lists else a for p, a in enumerate(arguments)))
            for n in range(length)
        ]

    return over_lists


def typed(function: Function, *kinds: Any, otherwise: Value = None) -> Function:
    """Its first arguments must be of these kinds, or lists of them. A null gives `otherwise`."""

    def checked(scope: Scope, *arguments: Value) -> Value:
        given = arguments[: len(kinds)]
        if any(value is None for value in given):
            return otherwise
        if not all(map(isinstance, given, kinds)):
            raise TypeError
        scope.work.spend_on_text(sum(len(value) for value in arguments if isinstance(value, str)))
        return function(scope, *arguments)

    return vectorised(checked, *range(len(kinds)))


def unscoped(function: Callable[..., Value]) -> Function:
    return lambda scope, *arguments: function(*arguments)


def paid_for(scope: Scope, value: Value) -> Value:
    """`value`, after a charge for all that it holds. A small list can hold another many times."""
    pending = [value]
    while pending:
        item = pending.pop()
        scope.work.spend_on_text(len(item) if isinstance(item, str) else 0)
        if isinstance(item, list):
            pending += item
        elif isinstance(item, Mapping) and not hasattr(item, "path"):
            pending += item.values()
        elif isinstance(item, Link | WebLink) and item.label:
            pending.append(item.label)
    return value


def key_of(scope: Scope, value: Value) -> tuple[Any, ...]:
    return sort_key(paid_for(scope, value))


def items_of(scope: Scope, value: Value) -> list[Value]:
    """A property often holds one value where other notes hold a list, or is missing."""
    items = value if isinstance(value, list) else [] if value is None else [value]
    scope.work.spend(len(items))
    return items
