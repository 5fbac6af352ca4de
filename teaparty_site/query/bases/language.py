"""What names and fields mean in a base."""

import datetime
from collections.abc import Mapping

from teaparty_site.query.bases.dates import SECONDS_IN
from teaparty_site.query.bases.files import FIELDS, Properties, file_of, properties_of
from teaparty_site.query.bases.functions import FUNCTIONS, METHODS, METHODS_OF_NULL
from teaparty_site.query.bases.operators import as_number, is_number, operate, tidy, weigh
from teaparty_site.query.evaluator import Function, Language, Scope, evaluate
from teaparty_site.query.syntax import Expression
from teaparty_site.query.values import Duration, Link, Value, moment
from teaparty_site.query.vault import File

_DATE_FIELDS = "year", "month", "day", "hour", "minute", "second"
_UNEVALUATED = frozenset({"if", "filter", "map", "reduce"})


class BaseRow:
    """A file, and the values of the base's formulas for it. It is what `formula` names."""

    __slots__ = ("_begun", "_formulas", "_values", "file")

    def __init__(self, file: File | None, formulas: Mapping[str, Expression]) -> None:
        self.file, self._formulas = file, formulas
        self._values: dict[str, Value] = {}
        self._begun: list[str] = []

    @property
    def path(self) -> str:
        return self.file.path if self.file else ""

    @property
    def formula(self) -> str:
        """The name of the formula that is being worked out, if one is."""
        return self._begun[-1] if self._begun else ""

    def value_of(self, name: str, scope: Scope) -> Value:
        """`analysis` has made sure that the formula exists, and does not refer to itself."""
        if name not in self._values:
            self._begun.append(name)
            self._values[name] = evaluate(self._formulas[name], scope.at(self))
            self._begun.pop()
        return self._values[name]


def _name(scope: Scope, name: str) -> Value:
    file = scope.row.file
    if name == "file":
        return file
    if name == "this":
        return scope.this
    if name == "formula":
        return scope.row
    if file is None:
        return None
    properties = properties_of(file)
    is_prefix = name == "note" or (name == "property" and name not in properties)
    return properties if is_prefix else properties.named(name)


def _member(scope: Scope, of: Value, key: Value) -> Value:
    if is_number(key):
        is_within = isinstance(of, list | str) and -len(of) <= key < len(of)
        return of[int(key)] if is_within else None
    if of is None or not isinstance(key, str):
        return None
    if isinstance(of, Properties):
        return of.named(key)
    if isinstance(of, BaseRow):
        return of.value_of(key, scope)
    if isinstance(of, Link):
        return _member(scope, file_of(scope.vault, of), key)
    if isinstance(of, File):
        return FIELDS[key](of) if key in FIELDS else properties_of(of).named(key)
    if isinstance(of, dict):
        return of.get(key)
    if isinstance(of, list | str):
        return len(of) if key == "length" else None
    if isinstance(of, datetime.date):
        if key == "millisecond":
            return moment(of).microsecond // 1000
        return getattr(moment(of), key) if key in _DATE_FIELDS else None
    if key in SECONDS_IN and isinstance(of, Duration):
        return tidy((of.months * SECONDS_IN["months"] + of.seconds) / SECONDS_IN[key])
    if key in SECONDS_IN and (span := as_number(of)) is not None:  # one date minus another
        return tidy(span / 1000 / SECONDS_IN[key])
    return None


def _lenient(function: Function, needs_receiver: bool) -> Function:
    """A value of the wrong type gives null, so that one odd note spoils no table."""

    def call(scope: Scope, *arguments: Value) -> Value:
        if needs_receiver and arguments[0] is None:
            return None
        for argument in arguments:
            weigh(scope.work, argument)
        try:
            return function(scope, *arguments)
        except (TypeError, ValueError, AttributeError, ArithmeticError):
            return None

    return call


BASES = Language(
    name=_name,
    member=_member,
    operate=operate,
    is_true=bool,
    functions={name: _lenient(function, False) for name, function in FUNCTIONS.items()},
    methods={name: _lenient(one, name not in METHODS_OF_NULL) for name, one in METHODS.items()},
    unevaluated=_UNEVALUATED,
)
