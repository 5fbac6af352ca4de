"""Evaluate an expression. A `Language` says what its names, operators and functions mean."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from teaparty_site.base.findings import quoted
from teaparty_site.base.names import suggest
from teaparty_site.query import syntax
from teaparty_site.query.syntax import Expression
from teaparty_site.query.values import Value
from teaparty_site.query.vault import File, Vault
from teaparty_site.query.work import QueryError, Work

# Takes the `Scope`, and then its arguments. A method's first argument is its receiver.
Function = Callable[..., Value]


@dataclass(frozen=True)
class Language:
    name: Callable[["Scope", str], Value]  # what a bare name means in the scope's row
    member: Callable[["Scope", Value, Value], Value]
    operate: Callable[..., Value]  # takes the scope, the operator, and one or two values
    is_true: Callable[[Value], bool]
    functions: Mapping[str, Function]
    methods: Mapping[str, Function] = field(default_factory=dict)
    # These functions and methods get their arguments as expressions, to evaluate as they need.
    unevaluated: frozenset[str] = frozenset()


@dataclass(slots=True)
class Scope:
    language: Language
    vault: Vault
    work: Work
    this: File | None  # the note that shows the query
    row: Value = None
    variables: Mapping[str, Value] = field(default_factory=dict)

    def at(self, row: Value) -> "Scope":
        return Scope(self.language, self.vault, self.work, self.this, row)

    def binding(self, variables: Mapping[str, Value]) -> "Scope":
        known = {**self.variables, **variables}
        return Scope(self.language, self.vault, self.work, self.this, self.row, known)


def evaluate(expression: Expression, scope: Scope) -> Value:
    """Raises QueryError, and RecursionError for an expression that nests absurdly."""
    scope.work.spend()
    return _EVALUATORS[type(expression)](expression, scope)


def _name(node: syntax.Name, scope: Scope) -> Value:
    if node.name in scope.variables:
        return scope.variables[node.name]
    return scope.language.name(scope, node.name)


def _member(node: syntax.Member, scope: Scope) -> Value:
    return scope.language.member(scope, evaluate(node.of, scope), evaluate(node.key, scope))


def _call(node: syntax.Call, scope: Scope) -> Value:
    language = scope.language
    known = language.methods if node.receiver else language.functions
    if node.name not in known:
        raise QueryError(f"no function is called {quoted(node.name)}", suggest(node.name, known))
    arguments = [evaluate(node.receiver, scope)] if node.receiver else []
    if node.name in language.unevaluated:
        arguments += node.arguments
    else:
        arguments += [evaluate(argument, scope) for argument in node.arguments]
    try:
        return known[node.name](scope, *arguments)
    except (TypeError, ValueError, AttributeError, LookupError, ArithmeticError) as error:
        problem = f"{quoted(node.name)} cannot take these arguments"
        raise QueryError(problem, "check their number and their types") from error


def _operation(node: syntax.Operation, scope: Scope) -> Value:
    operator, is_true = node.operator, scope.language.is_true
    if operator == "and":
        return all(is_true(evaluate(operand, scope)) for operand in node.operands)
    if operator == "or":
        return any(is_true(evaluate(operand, scope)) for operand in node.operands)
    values = [evaluate(operand, scope) for operand in node.operands]
    if operator == "not":
        return not is_true(values[0])
    try:
        return scope.language.operate(scope, operator, *values)
    except (TypeError, ValueError, ArithmeticError) as error:
        problem = f"{quoted(operator)} cannot take these values"
        raise QueryError(problem, "check their types") from error


def _lambda(node: syntax.Lambda, scope: Scope) -> Value:
    def function(*values: Value) -> Value:
        given = dict.fromkeys(node.parameters) | dict(zip(node.parameters, values, strict=False))
        return evaluate(node.body, scope.binding(given))

    return function


_EVALUATORS: dict[type, Callable[[Any, Scope], Value]] = {
    syntax.Literal: lambda node, scope: node.value,
    syntax.Name: _name,
    syntax.Member: _member,
    syntax.Call: _call,
    syntax.Operation: _operation,
    syntax.ListOf: lambda node, scope: [evaluate(item, scope) for item in node.items],
    syntax.ObjectOf: lambda node, scope: {key: evaluate(item, scope) for key, item in node.pairs},
    syntax.Lambda: _lambda,
}
