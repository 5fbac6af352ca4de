"""Parse a filter or a formula."""

import re
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from teaparty_site.base.findings import quoted
from teaparty_site.query.patterns import Pattern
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

_GRAMMAR = r"""
?start: either
?either: both ("||" both)*
?both: equality ("&&" equality)*
?equality: ordering | equality EQUALS ordering -> binary
?ordering: sum | ordering COMPARES sum -> binary
?sum: product | sum (PLUS | MINUS) product -> binary
?product: unary | product TIMES unary -> binary
?unary: postfix | "!" unary -> negation | MINUS unary -> minus | PLUS unary -> plus
?postfix: atom
    | postfix "." NAME -> field
    | postfix "." NAME "(" items ")" -> method
    | postfix "[" either "]" -> index
?atom: NUMBER -> number
    | STRING -> string
    | PATTERN -> pattern
    | NAME -> name
    | NAME "(" items ")" -> call
    | "[" items "]" -> list_of
    | "{" (pair ("," pair)* ","?)? "}" -> object_of
    | "(" either ")"
items: (either ("," either)* ","?)?
pair: (STRING | NAME) ":" either

EQUALS: /[=!]==?/
COMPARES: /[<>]=?/
PLUS: "+"
MINUS: "-"
TIMES: /[*\/%]/
NUMBER: /([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?/
STRING: /"([^"\\]|\\.)*"|'([^'\\]|\\.)*'/s
PATTERN: /\/([^\/\\\[\n]|\\.|\[([^\]\\\n]|\\.)*\])+\/[a-z]*/
NAME: /([A-Za-z_$]|[^\s!-~])([\w$]|[^\s!-~])*/
%ignore /\s+/
"""
_CONSTANTS = {"true": True, "false": False, "null": None}
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r"}

# The first Bases had no methods: `contains(tags, "a")` was `tags.contains("a")`.
_OLD_METHODS = {
    "empty": "isEmpty",
    "taggedWith": "hasTag",
    "linksTo": "hasLink",
    **{name: name for name in ("contains", "containsAll", "containsAny", "inFolder", "join")},
    **{name: name for name in ("abs", "ceil", "floor", "round", "title", "trim", "unique")},
}
_OLD_OPERATORS = {
    "dateBefore": "<",
    "dateAfter": ">",
    "dateOnOrBefore": "<=",
    "dateOnOrAfter": ">=",
    "dateEquals": "==",
    "dateNotEquals": "!=",
    "dateModify": "+",
    "dateDiff": "-",
}


@lru_cache(maxsize=4096)
def parse(text: str) -> Expression:
    """Raises QueryError."""
    try:
        tree: Any = _parser().parse(text)
    except UnexpectedInput as error:
        has_ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        rest = text[error.pos_in_stream or 0 :]
        problem = "ends too early" if has_ended else f"cannot be read from {quoted(rest)} on"
        remedy = "check its brackets, quotation marks and operators"
        raise QueryError(f"{quoted(text)} {problem}", remedy) from None
    assert isinstance(tree, Expression)
    return tree


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder())


def _unquoted(token: str) -> str:
    def character(found: re.Match[str]) -> str:
        code = found[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)

    # Through UTF-16, so that two escaped halves of a character are joined.
    text = _ESCAPE.sub(character, token[1:-1])
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@v_args(inline=True)
class _Builder(Transformer[Token, Expression]):
    def either(self, *operands: Expression) -> Expression:
        return Operation("or", operands)

    def both(self, *operands: Expression) -> Expression:
        return Operation("and", operands)

    def binary(self, left: Expression, operator: Token, right: Expression) -> Expression:
        return Operation(operator[:2], (left, right))

    def negation(self, operand: Expression) -> Expression:
        return Operation("not", (operand,))

    def minus(self, _: Token, operand: Expression) -> Expression:
        return Operation("*", (operand, Literal(-1)))

    def plus(self, _: Token, operand: Expression) -> Expression:
        return Call("number", (operand,))

    def field(self, of: Expression, name: Token) -> Expression:
        return self.index(of, Literal(str(name)))

    def index(self, of: Expression, key: Expression) -> Expression:
        """`this` is a file, yet `this.size` is a property and `this.file.size` the file's own."""
        if of == Name("this") and key != Literal("file"):
            properties = Member(of, Literal("properties"))
            return properties if key == Literal("note") else Member(properties, key)
        return Member(of, key)

    def method(self, of: Expression, name: Token, arguments: tuple[Expression, ...]) -> Expression:
        return Call(str(name), arguments, of)

    def call(self, name: Token, arguments: tuple[Expression, ...]) -> Expression:
        if name == "not" and len(arguments) == 1:
            return Operation("not", arguments)
        if name in _OLD_METHODS and arguments:
            return Call(_OLD_METHODS[name], arguments[1:], arguments[0])
        if name in _OLD_OPERATORS and len(arguments) == 2:
            return Operation(_OLD_OPERATORS[name], arguments)
        if name == "random":  # its place tells it from the other calls in the expression
            return Call("random", (Literal(name.start_pos), *arguments))
        return Call(str(name), arguments)

    def number(self, token: Token) -> Expression:
        return Literal(int(token) if token.isdigit() and len(token) < 16 else float(token))

    def string(self, token: Token) -> Expression:
        return Literal(_unquoted(token))

    def pattern(self, token: Token) -> Expression:
        source, _, flags = token[1:].rpartition("/")
        return Literal(Pattern(source, flags))

    def name(self, token: Token) -> Expression:
        return Literal(_CONSTANTS[token]) if token in _CONSTANTS else Name(str(token))

    def items(self, *items: Expression) -> tuple[Expression, ...]:
        return items

    def list_of(self, items: tuple[Expression, ...]) -> Expression:
        return ListOf(items)

    def pair(self, key: Token, value: Expression) -> tuple[str, Expression]:
        return _unquoted(key) if key.type == "STRING" else str(key), value

    def object_of(self, *pairs: tuple[str, Expression]) -> Expression:
        return ObjectOf(pairs)
