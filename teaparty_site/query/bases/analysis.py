"""What can be said of an expression before it is run: its mistakes, and what it depends on."""

import inspect
from collections.abc import Iterator, Mapping
from enum import Flag, auto
from functools import cache

from teaparty_site.base.findings import quoted
from teaparty_site.base.names import closest, suggest
from teaparty_site.query.bases.functions import FUNCTIONS, METHODS
from teaparty_site.query.bases.grammar import parse
from teaparty_site.query.syntax import (
    Call,
    Expression,
    ListOf,
    Literal,
    Member,
    Name,
    ObjectOf,
    Operation,
)
from teaparty_site.query.work import QueryError

_VARIABLES = "value", "index", "acc"


class Uses(Flag):
    NOTHING = 0
    ROW = auto()
    THIS = auto()
    FORMULAS = auto()
    VARIABLES = auto()  # those of a `filter`, `map` or `reduce` around it


class Formulas:
    """A base's formulas. Each is parsed on first use, so a broken one fails only its views."""

    def __init__(self, typed: Mapping[str, tuple[str, int]]) -> None:
        self.typed = typed  # each one's text and line
        self.parsed: dict[str, Expression] = {}
        self._uses: dict[str, Uses] = {}
        self._begun: set[str] = set()

    def uses(self, node: Expression, in_loop: bool = False) -> Uses:
        """Raises QueryError for a mistake in the expression, or in a formula that it uses."""
        if (name := formula_named(node)) is not None:
            return Uses.FORMULAS | self._uses_of_formula(name)
        if isinstance(node, Name):
            if node.name == "formula":
                raise QueryError("`formula` stands alone", "name one, as in `formula.price`")
            if in_loop and node.name in _VARIABLES:
                return Uses.VARIABLES
            return Uses.THIS if node.name == "this" else Uses.ROW
        found = Uses.NOTHING
        if isinstance(node, Call):
            _check_call(node)
            if node.receiver and node.arguments and node.name in ("filter", "map", "reduce"):
                body = self.uses(node.arguments[0], True)
                found = body if in_loop else body & ~Uses.VARIABLES
                node = ListOf((node.receiver, *node.arguments[1:]))
            elif node.name in ("random", "image"):
                found = Uses.ROW | (Uses.VARIABLES if in_loop else Uses.NOTHING)
        for part in _parts(node):
            found |= self.uses(part, in_loop)
        return found

    def _uses_of_formula(self, name: str) -> Uses:
        if name not in self.typed:
            remedy = suggest(name, self.typed) if self.typed else "add it under `formulas:`"
            raise QueryError(f"no formula is called {quoted(name)}", remedy)
        if name not in self._uses:
            if name in self._begun:
                problem = f"the formula {quoted(name)} refers to itself"
                raise QueryError(problem, "let it use neither itself nor a formula that uses it")
            text, line = self.typed[name]
            self._begun.add(name)
            try:
                self.parsed[name] = parse(text) if text else Literal(None)
                self._uses[name] = self.uses(self.parsed[name])
            except QueryError as error:
                raise QueryError(error.problem, error.remedy, error.line or line) from None
            finally:
                self._begun.remove(name)
        return self._uses[name]


def formula_named(node: Expression) -> str | None:
    """`price`, if the expression is `formula.price`."""
    match node:
        case Member(Name("formula"), Literal(str(name))):
            return name
    return None


def _parts(node: Expression) -> Iterator[Expression]:
    match node:
        case Member(of, key):
            yield from (of, key)
        case Call(_, arguments, receiver):
            yield from (receiver, *arguments) if receiver else arguments
        case Operation(_, parts) | ListOf(parts):
            yield from parts
        case ObjectOf(pairs):
            yield from (value for _, value in pairs)


def _check_call(call: Call) -> None:
    known = METHODS if call.receiver else FUNCTIONS
    if call.name not in known:
        near = closest(call.name, sorted(known))
        remedy = f"did you mean `{near}`?" if near else "use the functions of Obsidian itself"
        if call.name in METHODS:
            remedy = f"write it after its value, as in `x.{call.name}()`"
        raise QueryError(f"no function is called {quoted(call.name)}", remedy)
    if not _takes(call.name, call.receiver is not None, len(call.arguments)):
        problem = f"{quoted(call.name)} is given the wrong number of arguments"
        raise QueryError(problem, "see Functions in Obsidian's manual")


@cache
def _takes(name: str, is_method: bool, count: int) -> bool:
    function = METHODS[name] if is_method else FUNCTIONS[name]
    try:
        inspect.signature(function).bind(*range(1 + is_method + count))
    except TypeError:
        return False
    return True
