"""Read the YAML of a base into its views."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal as OneOf
from typing import NamedTuple

from teaparty_site.base import data, limits
from teaparty_site.base.data import Table, as_text
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import suggest, word
from teaparty_site.base.yaml import YamlError, read_yaml
from teaparty_site.query.bases.analysis import Formulas, Uses
from teaparty_site.query.bases.grammar import parse
from teaparty_site.query.bases.selection import Selection
from teaparty_site.query.bases.summaries import BUILT_IN
from teaparty_site.query.results import Failure
from teaparty_site.query.syntax import Expression, Literal, Member, Name, Operation
from teaparty_site.query.work import QueryError

Kind = OneOf["table", "cards", "list"]
_KINDS: dict[str, Kind] = {"table": "table", "cards": "cards", "list": "list", "map": "table"}
_FILE_LABELS = {
    "file.name": "Name",
    "file.ctime": "Created",
    "file.mtime": "Modified",
    "file.ext": "Extension",
}
TOO_DEEP = "an expression or a value nests too deeply", "split it into simpler formulas"


class Column(NamedTuple):
    id: str  # with its prefix: "note.price", "file.name" or "formula.total"
    label: str
    value: Expression


class Order(NamedTuple):
    by: Column
    descending: bool


@dataclass(frozen=True, eq=False)
class BaseView:
    name: str
    kind: Kind
    line: int
    formulas: Mapping[str, Expression]
    selection: Selection
    columns: list[Column]
    sort: list[Order]
    group: Order | None
    limit: int | None
    summaries: dict[int, tuple[str, Expression]]  # by column
    image: Column | None
    options: dict[str, str]
    uses_this: bool


def read_base(text: str) -> list[BaseView | Failure]:
    """Raises QueryError if the whole base is unreadable. One with no views has a table."""
    try:
        base = _table(read_yaml(text), "a base", 1)
    except YamlError as error:
        remedy = "mend the YAML; put a filter that starts with `!` in quotes"
        raise QueryError(f"its YAML cannot be read: {error.problem}", remedy, error.line) from None
    views = _items(_get(base, "views")) or [Table()]
    if len(views) > limits.BASE_VIEWS:
        raise QueryError(f"it has more than {limits.BASE_VIEWS} views", "split it into several")
    typed = _section(base, "formulas")
    formulas = Formulas({entry.typed_key: (as_text(entry.value), entry.line) for entry in typed})
    return [_ViewReader(base, formulas, _table(view, "a view", 0)).read() for view in views]


class _ViewReader:
    def __init__(self, base: Table, formulas: Formulas, view: Table) -> None:
        self.base, self.formulas, self.view = base, formulas, view
        self.line = view.entries[0].line if view.entries else 0
        self.uses = Uses.NOTHING

    def read(self) -> BaseView | Failure:
        name = as_text(_get(self.view, "name"))
        try:
            return self._view(name)
        except QueryError as error:
            return Failure(error.problem, error.remedy, error.line or self.line, name)
        except RecursionError:
            return Failure(*TOO_DEEP, self.line, name)

    def _view(self, name: str) -> BaseView:
        view = self.view
        kind = as_text(_get(view, "type")) or "table"
        if word(kind) not in _KINDS:
            raise QueryError(f"a view of type {quoted(kind)} is not drawn", suggest(kind, _KINDS))
        filters = [
            self._filter(entry.value, entry.line)
            for table in (self.base, view)
            if (entry := table.find("filters"))
        ]
        ids = [as_text(item) for item in _items(_get(view, "order"))]
        columns = [self._column(one) for one in ids if one] or [self._column("file.name")]
        sort = [order for item in _items(_get(view, "sort")) if (order := self._order(item))]
        group = self._order(_get(view, "groupBy", "group_by"))
        summaries = dict(self._summaries(columns))
        image_id = as_text(_get(view, "image")) if word(kind) == "cards" else ""
        image = self._column(image_id) if image_id else None
        return BaseView(
            name,
            _KINDS[word(kind)],
            self.line,
            self.formulas.parsed,
            Selection(Operation("and", tuple(filters)), self.formulas),
            columns,
            sort,
            group,
            self._limit(),
            summaries,
            image,
            {entry.typed_key: str(entry.value) for entry in view if isinstance(entry.value, str)},
            Uses.THIS in self.uses,
        )

    def _expression(self, text: str, line: int) -> Expression:
        try:
            expression = parse(text)
            self.uses |= self.formulas.uses(expression)
        except QueryError as error:
            raise QueryError(error.problem, error.remedy, error.line or line) from None
        return expression

    def _filter(self, typed: data.Value, line: int) -> Expression:
        if typed is None:
            raise QueryError("a filter is empty", "if it starts with `!`, put it in quotes", line)
        if isinstance(typed, str):
            return self._expression(typed, line) if typed.strip() else Literal(True)
        if isinstance(typed, list):
            return Operation("and", tuple(self._filter(item, line) for item in typed))
        groups: list[Expression] = []
        for key, value, line, typed_key in typed:
            if key not in ("and", "or", "not"):
                remedy = "use `and`, `or` or `not`; put a filter that holds `: ` in quotes"
                raise QueryError(f"{quoted(typed_key)} is no group of filters", remedy, line)
            if parts := tuple(self._filter(item, line) for item in _items(value)):
                group = Operation("and" if key == "and" else "or", parts)
                groups.append(Operation("not", (group,)) if key == "not" else group)
        return Operation("and", tuple(groups))

    def _column(self, typed: str) -> Column:
        full = _full_id(typed)
        prefix, _, name = full.partition(".")
        value: Expression = Member(Name(prefix), Literal(name))
        if prefix == "formula" and name not in self.formulas.typed:
            value = Literal(None)  # Obsidian leaves the id of a deleted formula behind
        self.uses |= self.formulas.uses(value)
        label = _FILE_LABELS.get(full, name.capitalize() if prefix == "file" else name)
        for entry in (*_section(self.base, "display"), *_section(self.base, "properties")):
            if _full_id(entry.typed_key) == full:
                given = entry.value
                label = (
                    as_text(_get(given, "displayName") if isinstance(given, Table) else given)
                    or label
                )
        return Column(full, label, value)

    def _order(self, typed: data.Value) -> Order | None:
        direction = ""
        if isinstance(typed, Table):
            direction, typed = typed.text("direction"), _get(typed, "property", "column")
        by = as_text(typed)
        return Order(self._column(by), word(direction).startswith("desc")) if by else None

    def _limit(self) -> int | None:
        entry = self.view.find("limit")
        if entry is None:
            return None
        typed = as_text(entry.value)
        if not typed.isdecimal() or len(typed) > 15:
            problem = f"the limit {quoted(typed)} is no count of rows"
            raise QueryError(problem, "write a whole number", entry.line)
        return int(typed) or None

    def _summaries(self, columns: list[Column]) -> Iterator[tuple[int, tuple[str, Expression]]]:
        own = {e.typed_key: (as_text(e.value), e.line) for e in _section(self.base, "summaries")}
        ids = [column.id for column in columns]
        for _, value, line, typed_id in _section(self.view, "summaries"):
            name = as_text(value)
            if not name or _full_id(typed_id) not in ids:
                continue
            if name not in own and name.title() not in BUILT_IN:
                remedy = suggest(name, [*own, *BUILT_IN])
                raise QueryError(f"no summary is called {quoted(name)}", remedy, line)
            formula = self._expression(*(own.get(name) or (BUILT_IN[name.title()], line)))
            yield ids.index(_full_id(typed_id)), (name, formula)


def _full_id(typed: str) -> str:
    prefix, dot, name = typed.partition(".")
    if dot and prefix in ("file", "formula", "note"):
        return typed
    return f"note.{name if dot and prefix == 'property' else typed}"


def _get(table: Table, *keys: str) -> data.Value:
    return table.get(*map(word, keys))


def _items(value: data.Value) -> list[data.Value]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _section(table: Table, key: str) -> Table:
    entry = table.find(key)
    return _table(entry.value, f"`{key}`", entry.line) if entry else Table()


def _table(value: data.Value, what: str, line: int) -> Table:
    if isinstance(value, Table):
        return value
    if value:
        raise QueryError(f"{what} is not made of keys and values", "write `key: value` lines", line)
    return Table()
