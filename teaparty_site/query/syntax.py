"""The tree of an expression. Both grammars produce it, and `evaluator` walks it."""

from dataclasses import dataclass

from teaparty_site.query.values import Value


class Expression:
    pass


@dataclass(frozen=True)
class Literal(Expression):
    value: Value


@dataclass(frozen=True)
class Name(Expression):
    name: str


@dataclass(frozen=True)
class Member(Expression):
    """`of.key`, with a `Literal` for the key, or `of[key]`."""

    of: Expression
    key: Expression


@dataclass(frozen=True)
class Call(Expression):
    """`name(arguments)`, or with a receiver `receiver.name(arguments)`."""

    name: str
    arguments: tuple[Expression, ...]
    receiver: Expression | None = None


@dataclass(frozen=True)
class Operation(Expression):
    """An operator and its one or two operands. The logical ones are `and`, `or` and `not`."""

    operator: str
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class ListOf(Expression):
    items: tuple[Expression, ...]


@dataclass(frozen=True)
class ObjectOf(Expression):
    pairs: tuple[tuple[str, Expression], ...]


@dataclass(frozen=True)
class Lambda(Expression):
    parameters: tuple[str, ...]
    body: Expression
