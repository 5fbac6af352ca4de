"""Find the files that pass a filter, without trying every file for every note that embeds it.

A condition that does not use `this` is worked out once for the whole vault. One that does is
first narrowed to candidates, through backlinks or an index, and then tried on those alone.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from collections.abc import Set as AbstractSet
from typing import TypeVar, cast

from teaparty_site.query.bases.analysis import Formulas, Uses, formula_named
from teaparty_site.query.bases.files import file_of
from teaparty_site.query.bases.functions import flattened, searched_text
from teaparty_site.query.bases.language import BASES, BaseRow
from teaparty_site.query.bases.operators import as_list, match_key, weigh
from teaparty_site.query.evaluator import Scope, evaluate
from teaparty_site.query.syntax import Call, Expression, ListOf, Literal, Member, Name, Operation
from teaparty_site.query.values import Link, Value, text_of
from teaparty_site.query.vault import File
from teaparty_site.query.work import QueryError, Work

T = TypeVar("T")
Paths = AbstractSet[str]
# Gives every file that passes a condition, and perhaps others. None stands for all files.
Candidates = Callable[[Scope], Paths | None]

_MOST_PLANNED = 500  # parts of one filter; formulas that use one another can multiply them


def shared(scope: Scope, key: Hashable, compute: Callable[[Scope], T]) -> T:
    """Work out once what does not use `this`.

    Every query that needs it pays its steps, once. Otherwise the order in which pages are built
    would decide which of them passes the limit on work.
    """
    memo, key = scope.vault.memo, (shared, key)
    if key not in memo:
        work = Work()
        before = work.left
        found: T | QueryError
        try:
            found = compute(Scope(BASES, scope.vault, work, None, scope.row))
        except QueryError as error:
            found = error
        memo[key] = found, before - work.left
    found, steps = memo[key]
    scope.work.spend_once(key, steps)
    if isinstance(found, QueryError):
        raise found.with_traceback(None)
    return cast(T, found)


class Index:
    """Files by what an expression comes to for each of them."""

    def __init__(self, scope: Scope, values: Iterable[tuple[str, Value]]) -> None:
        self.by_key: dict[Hashable, set[str]] = {}  # of the value, and of each item of a list
        self.by_text: dict[str, list[str]] = {}  # for values that are no lists
        for path, value in values:
            weigh(scope.work, value)
            for item in (value, *value) if isinstance(value, list) else (value,):
                self.by_key.setdefault(match_key(scope.vault, item), set()).add(path)
            if value is not None and not isinstance(value, list):
                self.by_text.setdefault(searched_text(value), []).append(path)

    def equal_to(self, scope: Scope, wanted: Value) -> Paths:
        return self.by_key.get(match_key(scope.vault, wanted), frozenset())

    def containing(self, scope: Scope, wanted: Value) -> Paths:
        found = self.equal_to(scope, wanted)
        if wanted is None or isinstance(wanted, Link | File):
            return found
        scope.work.spend(len(self.by_text) // 20)
        part = text_of(wanted)
        return found | {
            path for text in self.by_text if part in text for path in self.by_text[text]
        }


class Selection:
    def __init__(self, condition: Expression, formulas: Formulas) -> None:
        self._formulas, self._planned = formulas, 0
        parts = list(_conjuncts(condition))
        self._candidates = self._plan(Operation("and", tuple(parts)))
        self._to_try = [part for part in parts if Uses.THIS in formulas.uses(part)]
        if self._planned > _MOST_PLANNED:
            self._to_try = parts

    def rows(self, scope: Scope) -> list[Scope]:
        """A scope for each file that passes, in the order of their paths."""
        rows = self._rows(scope, self._candidates(scope))
        return [row for row in rows if all(evaluate(part, row) for part in self._to_try)]

    def _rows(self, scope: Scope, paths: Paths | None) -> Iterator[Scope]:
        files, formulas = scope.vault.files, self._formulas.parsed
        for path in files if paths is None else sorted(paths):
            yield scope.at(BaseRow(files[path], formulas))

    def _key(self, node: Expression) -> str:
        """The same for expressions that mean the same, in whatever base."""
        return repr((node, Uses.FORMULAS in self._formulas.uses(node) and self._formulas.typed))

    def _plan(self, node: Expression, in_loop: bool = False) -> Candidates:
        """Candidates for which `node` is true. They are exact if it does not use `this`."""
        self._planned += 1
        if self._planned > _MOST_PLANNED:
            return lambda scope: None
        if isinstance(node, Operation) and node.operator in ("and", "or"):
            # Those that use `this` first: if they leave no file, the others need not be run.
            parts = sorted(
                node.operands, key=lambda p: Uses.THIS not in self._formulas.uses(p, in_loop)
            )
            plans = [self._plan(part, in_loop) for part in parts]
            combine = _intersection if node.operator == "and" else _union
            return lambda scope: combine(scope, (plan(scope) for plan in plans))
        narrowed = self._narrowed(node, in_loop)
        if self._formulas.uses(node, in_loop) & (Uses.THIS | Uses.VARIABLES):
            return narrowed

        def passing(scope: Scope) -> Paths:
            rows = self._rows(scope, narrowed(scope))
            return {row.row.path for row in rows if evaluate(node, row)}

        key = self._key(node)
        return lambda scope: shared(scope, key, passing)

    def _narrowed(self, node: Expression, in_loop: bool) -> Candidates:
        def is_fixed(part: Expression) -> bool:
            return Uses.ROW not in self._formulas.uses(part, in_loop)

        def is_of_row(part: Expression) -> bool:
            return self._formulas.uses(part, in_loop) & ~Uses.FORMULAS == Uses.ROW

        if (name := formula_named(node)) is not None:
            return self._plan(self._formulas.parsed[name])
        if is_fixed(node):
            return lambda scope: None if evaluate(node, scope) else frozenset()
        match node:
            case Call("hasLink", (target,), Name("file")) if is_fixed(target):
                return lambda scope: _linking_to(scope, evaluate(target, scope))
            case Call("hasLink", (Name("file"),), source) if source and is_fixed(source):
                return lambda scope: _linked_from(scope, evaluate(source, scope))
            case Call("contains" | "containsAny", wanted, within) if within:
                if is_of_row(within) and all(map(is_fixed, wanted)):
                    return self._containing(within, ListOf(wanted), node.name == "containsAny")
            case Operation("==", (left, right)):
                for own, fixed in (left, right), (right, left):
                    if is_of_row(own) and is_fixed(fixed):
                        return self._equal(own, fixed)
            # These are true only for a list that is not empty: `a.filter(b).unique().length > 2`.
            case Operation(">", (part, Literal(int(count)))) if count >= 0:
                while (name := formula_named(part)) is not None:
                    part, in_loop = self._formulas.parsed[name], False
                if isinstance(part, Member) and part.key == Literal("length"):
                    return self._plan(part.of, in_loop)
            case Call("unique", (), Call("filter") as items):
                return self._plan(items, in_loop)
            case Call("filter", (test,), items) if items and is_fixed(items):
                return _for_any(items, self._plan(test, True))
        return lambda scope: None

    def _index(self, node: Expression) -> Callable[[Scope], Index]:
        def build(scope: Scope) -> Index:
            rows = self._rows(scope, None)
            return Index(scope, ((row.row.path, evaluate(node, row)) for row in rows))

        key = Index, self._key(node)
        return lambda scope: shared(scope, key, build)

    def _equal(self, own: Expression, fixed: Expression) -> Candidates:
        index = self._index(own)
        return lambda scope: index(scope).equal_to(scope, _weighed(fixed, scope))

    def _containing(self, within: Expression, wanted: ListOf, flatten: bool) -> Candidates:
        index = self._index(within)

        def candidates(scope: Scope) -> Paths | None:
            values, found = _weighed(wanted, scope), index(scope)
            each = flattened(values) if flatten else values
            return _union(scope, (found.containing(scope, one) for one in each))

        return candidates


def _conjuncts(node: Expression) -> Iterator[Expression]:
    if isinstance(node, Operation) and node.operator == "and":
        for part in node.operands:
            yield from _conjuncts(part)
    else:
        yield node


def _weighed(node: Expression, scope: Scope) -> Value:
    value = evaluate(node, scope)
    weigh(scope.work, value)
    return value


def _for_any(items: Expression, plan: Candidates) -> Candidates:
    def candidates(scope: Scope) -> Paths | None:
        each = enumerate(as_list(evaluate(items, scope)))
        return _union(scope, (plan(scope.binding({"value": v, "index": i})) for i, v in each))

    return candidates


def _linking_to(scope: Scope, target: Value) -> Paths | None:
    file = file_of(scope.vault, target)
    return {file.path, *(link.path for link in file.backlinks)} if file else None


def _linked_from(scope: Scope, source: Value) -> Paths:
    file = file_of(scope.vault, source)
    return {link.path for link in file.links if link.exists} if file else frozenset()


def _intersection(scope: Scope, sets: Iterable[Paths | None]) -> Paths | None:
    found = None
    for paths in sets:
        if paths is not None:
            found = paths if found is None else found & paths
            if not found:
                break
    return found


def _union(scope: Scope, sets: Iterable[Paths | None]) -> Paths | None:
    found: set[str] = set()
    for paths in sets:
        if paths is None:
            return None
        scope.work.spend(len(paths) // 20)
        found |= paths
    return found
