"""Read the text of a Dataview query, or of one expression."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from teaparty_site.base.findings import quoted
from teaparty_site.base.names import nfc
from teaparty_site.notes.document import Ref
from teaparty_site.query import syntax
from teaparty_site.query.dataview.grammar import GRAMMAR, NAME
from teaparty_site.query.dataview.tree import Column, Command, Query, Source
from teaparty_site.query.syntax import Expression, Literal, Operation
from teaparty_site.query.work import QueryError

_CONSTANTS = {"true": True, "false": False, "null": None}


@lru_cache(maxsize=512)
def parse_query(text: str) -> Query:
    """Raises QueryError."""
    text = nfc(text)
    head, source, *commands = _parsed(text, "query").children
    columns = tuple(_column(part, text) for part in head.children if isinstance(part, Tree))
    with_id = not columns or not any(isinstance(part, Token) for part in head.children)
    chosen = _source(source) if source else Source("path")
    return Query(head.data, columns, with_id, chosen, tuple(_command(c, text) for c in commands))


@lru_cache(maxsize=512)
def parse_expression(text: str) -> Expression:
    """Raises QueryError."""
    return _expression(_parsed(nfc(text), "expression"))


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", start=["query", "expression"], propagate_positions=True)


def _parsed(text: str, start: str) -> Any:
    try:
        return _parser().parse(text, start)
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        rest = "" if ended else text[error.pos_in_stream :].partition("\n")[0].strip()
        problem = f"it cannot be read from {quoted(rest[:40])} on" if rest else "it ends too soon"
        raise QueryError(problem, _remedy(text, rest, start), max(error.line, 0)) from error


def _remedy(text: str, rest: str, start: str) -> str:
    if start == "query" and not re.search(r"(?im)^\s*(table|list|task|calendar)\b", text):
        return "start with TABLE, LIST, TASK or CALENDAR"
    if rest.startswith(tuple("'“”‘’，（）")):
        return 'use plain commas, brackets and double quotes: , ( ) "'
    if re.match(r"(?i)from\b", rest):
        return "write FROM once, before the other commands"
    return "look there for a missing value, comma, quote or bracket"


def _column(node: Any, text: str) -> Column:
    written, alias = node.children
    typed = " ".join(text[written.meta.start_pos : written.meta.end_pos].split())
    return Column(_expression(written.children[0]), typed if alias is None else _text(alias))


def _command(node: Any, text: str) -> Command:
    line = node.meta.line
    if node.data == "sort":
        keys, directions = zip(*(order.children for order in node.children), strict=True)
        descending = tuple((word or "").lower().startswith("desc") for word in directions)
        return Command("sort", tuple(map(_expression, keys)), line, descending=descending)
    if node.data in ("group", "flatten"):
        expression, name = _column(node.children[0], text)
        return Command(node.data, (expression,), line, name)
    return Command(node.data, (_expression(node.children[0]),), line)


def _source(node: Any) -> Source:
    first = node.children[0]
    match node.data:
        case "tag_source":
            return Source("tag", first[1:])
        case "path_source":
            return Source("path", _text(first))
        case "incoming_source":
            return Source("incoming", link=_ref(first))
        case "outgoing_source":
            return Source("outgoing", link=_ref(first))
        case "other_source":
            return Source("not", parts=(_source(first),))
    _, word, second = node.children
    return Source(word.type.lower(), parts=(_source(first), _source(second)))


def _expression(node: Any) -> Expression:
    parts = [
        _expression(part) if isinstance(part, Tree) and part.data in _BUILDERS else part
        for part in node.children
    ]
    return _BUILDERS[node.data](*parts)


def _text(token: Token) -> str:
    """Other backslashes stay, so that a regular expression needs no doubled ones."""
    return re.sub(r'\\(["\\])', r"\1", token[1:-1]) if token.type == "STRING" else str(token)


def _ref(token: str) -> Ref:
    place, _, label = token.removeprefix("!")[2:-2].replace("\\|", "|").partition("|")
    target, _, anchor = place.partition("#")
    return Ref("embed" if token[0] == "!" else "link", target.strip(), anchor.strip(), label)


def _name(token: Token) -> Expression:
    word = token.lower()
    return Literal(_CONSTANTS[word]) if word in _CONSTANTS else syntax.Name(str(token))


def _shorthand(token: Token) -> Expression:
    """`date(today)` is `date("today")`, and `dur(1 day)` is `dur("1 day")`."""
    function, _, argument = token[:-1].partition("(")
    short = re.sub(r"(\w)\w+-of-(\w)\w+", r"\1o\2", argument)  # `end-of-week` is `eow`
    return syntax.Call(function, (Literal(short.strip()),))


def _binary(left: Expression, operator: Any, right: Expression) -> Expression:
    sign = operator.children[0] if isinstance(operator, Tree) else operator
    operation = Operation(str(sign), (left, right))
    # In Obsidian every file has its times. Here an undated note has none, and as null is less than
    # everything, it would pass for "made in the last three days".
    times = _file_times(operation) if sign in ("<", "<=", ">", ">=") else []
    return Operation("and", (*times, operation)) if times else operation


def _file_times(expression: Expression) -> list[Expression]:
    match expression:
        case syntax.Member(syntax.Name("file"), Literal("ctime" | "cday" | "mtime" | "mday")):
            return [expression]
        case Operation("+" | "-" | "<" | "<=" | ">" | ">=", operands):
            return [time for operand in operands for time in _file_times(operand)]
    return []


def _pairs(*pairs: Any) -> Expression:
    parts = (pair.children for pair in pairs)
    return syntax.ObjectOf(tuple((_text(key), _expression(value)) for key, value in parts))


_BUILDERS: dict[str, Callable[..., Expression]] = {
    "function": lambda head, body: syntax.Lambda(tuple(re.findall(NAME, head)), body),
    "logical": lambda left, word, right: Operation(word.type.lower(), (left, right)),
    "binary": _binary,
    "negation": lambda operand: Operation("not", (operand,)),
    "negative": lambda operand: Operation("*", (operand, Literal(-1))),
    "attribute": lambda of, key: syntax.Member(of, Literal(str(key))),
    "index": syntax.Member,
    "number": lambda text: Literal(float(text) if "." in text or len(text) > 15 else int(text)),
    "string": lambda token: Literal(_text(token)),
    # Where a link leads depends on the view and on the note, so it is resolved when evaluated.
    "link": lambda token: Operation("link", (Literal(_ref(token)),)),
    "shorthand": _shorthand,
    "name": _name,
    "call": lambda name, *arguments: syntax.Call(name.lower(), arguments),
    "items": lambda *items: syntax.ListOf(items),
    "pairs": _pairs,
}
