"""A deny wins. Otherwise the nearest statement wins. With none, only the owner reads."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from teaparty_site.base.findings import Problem
from teaparty_site.base.names import PUBLIC, SITE_YML, Seat, fold, folder_of, word
from teaparty_site.notes.access_keys import doubt
from teaparty_site.workspace.config import Config, Deny
from teaparty_site.workspace.projects import ProjectFile
from teaparty_site.workspace.statement import Names, Statement

Seats = frozenset[Seat]


class Rule(NamedTuple):
    """A statement that took part in a decision, and where it stands."""

    kind: str  # header, record, source, folder, seat, project, default, deny or doubt
    path: str
    line: int
    says: str


@dataclass(frozen=True)
class Verdict:
    readers: Seats
    owners: Seats  # retired seats too, which are never among the readers
    because: tuple[Rule, ...]
    write: Seats | None = None  # None: the owners
    share: Seats | None = None
    deploy: Seats | None = None
    scope: str | None = None  # the nearest folder whose statement says who reads
    in_doubt: bool = False
    closed: Seats = frozenset()  # by a statement's `deny`, which no nearer statement undoes
    denies: tuple[Rule, ...] = ()  # those statements
    # The seats and groups as the statements name them, to say through which group a seat came.
    owner_names: Names = ()
    reader_names: Names = ()
    denied_names: Names = ()

    def may(self, right: str) -> Seats:
        """The seats that may `write`, `share` or `deploy`. None acts on what it cannot read."""
        named: Seats | None = getattr(self, right)
        return (self.owners if named is None else named) & self.readers


def with_denies_of(source: Verdict, verdict: Verdict) -> Verdict:
    """`verdict`, also closed to the seats that a statement's `deny` keeps from `source`."""
    if not source.closed:
        return verdict
    return replace(
        verdict,
        readers=verdict.readers - source.closed,
        because=tuple(dict.fromkeys((*source.denies, *verdict.because))),
        closed=verdict.closed | source.closed,
        denies=(*verdict.denies, *source.denies),
        denied_names=(*verdict.denied_names, *source.denied_names),
    )


class Policy:
    """`site.yml`, the seats' folders and the projects' blocks. It knows nothing of notes."""

    def __init__(self, config: Config, projects: Iterable[ProjectFile]) -> None:
        self.config = config
        self.seats: Seats = frozenset(config.seats)
        self.names = config.names
        self._everyone = self.seats | {PUBLIC}
        self._named: dict[tuple[str, ...], Seats] = {}
        self._entries = {fold(entry.path): entry for entry in config.folders}
        self._projects: dict[str, list[ProjectFile]] = {}
        for project in projects:
            self._projects.setdefault(fold(project.declared.folder), []).append(project)
        default = Rule("default", SITE_YML, 1, f"no statement covers it, so only {config.owner}")
        owner = (config.owner,)
        self._default = Verdict(
            self.named(owner), config.owners, (default,), owner_names=owner, reader_names=owner
        )
        self._denies = [(deny, _rule_of(deny)) for deny in config.denies]
        self._folders: dict[str, Verdict] = {}

    def named(self, names: Iterable[str]) -> Seats:
        """The seats that read under these names of seats and groups."""
        if (known := self._named.get(key := tuple(names))) is None:
            known = self._named[key] = self.names.seats_of(key)
        return known

    def doubts(self, statement: Statement) -> list[Problem]:
        unknown = [
            self.unknown(n, line) for n, line in statement.named if not self.names.spelling(n)
        ]
        return [*statement.doubts, *unknown]

    def unknown(self, name: str, line: int) -> Problem:
        if name == PUBLIC:
            return doubt(line, "`public` is no seat", "to publish, write `visibility: public`")
        return doubt(line, *self.names.unknown(name))

    def of_folder(self, folder: str) -> Verdict:
        """Who reads a file in `folder` that says nothing itself, before any deny."""
        if (known := self._folders.get(folder)) is None:
            above = self.of_folder(folder_of(folder)) if folder else self._default
            known = self._folders[folder] = above if above.in_doubt else self._enter(folder, above)
        return known

    def of_path(self, path: str) -> Verdict:
        return self.denied(self.of_folder(folder_of(path)), path)

    def apply(self, statement: Statement, above: Verdict, rule: Rule) -> Verdict:
        """`statement`, laid over the verdict that would hold without it."""
        # What a retired seat or an empty group owns does not pass to the owners above.
        is_owned = any(map(self.names.spelling, statement.owner))
        owners = self.names.with_retired(statement.owner) if is_owned else above.owners
        owner_names = statement.owner if is_owned else above.owner_names
        readers, reader_names, because = above.readers, above.reader_names, above.because
        # Rights pass down until a statement names both a new audience and new owners.
        rights = {right: getattr(above, right) for right in ("write", "share", "deploy")}
        if statement.audiences:
            readers, because = frozenset.intersection(*self.parts(statement, owners)), (rule,)
            reader_names = _reader_names(statement, owner_names)
            if statement.owner:
                rights = dict.fromkeys(rights)
        elif statement.never_public:
            because = (rule, *because)
        if statement.never_public:
            readers -= {PUBLIC}
        for right in rights:
            if (names := getattr(statement, right)) is not None:
                rights[right] = self.named(names)
        verdict = Verdict(
            readers,
            owners,
            because,
            scope=above.scope,
            owner_names=owner_names,
            reader_names=reader_names,
            **rights,
        )
        verdict = with_denies_of(above, verdict)
        if statement.deny:
            closed = self.named(statement.deny) | {PUBLIC}
            denying = replace(above, closed=closed, denies=(rule,), denied_names=statement.deny)
            verdict = with_denies_of(denying, verdict)
        return verdict

    def parts(self, statement: Statement, owners: Seats) -> list[Seats]:
        """The readers that each part of a statement allows."""
        owners &= self.seats
        allowed = {
            "public": self._everyone,
            "shared": self.seats,
            "restricted": owners | self.named(statement.read),
            "private": owners,
        }
        return [allowed[audience] for audience in statement.audiences]

    def withheld(self, path: str, problem: Problem) -> Verdict:
        """In doubt nobody reads, except the only seat of a one-seat workspace.

        Retired seats count: the last seat must not inherit the others' unclear notes.
        """
        only = self.seats if len(self.seats) + len(self.names.retired) == 1 else frozenset()
        rule = Rule("doubt", path, problem.line, problem.message)
        return Verdict(only, only, (rule,), in_doubt=True)

    def denied(self, verdict: Verdict, *paths: str) -> Verdict:
        for deny, rule in self._denies:
            if any(map(deny.matches, paths)):
                verdict = replace(
                    verdict,
                    readers=verdict.readers - deny.seats,
                    because=(rule, *verdict.because),
                    denied_names=(*deny.names, *verdict.denied_names),
                )
        return verdict

    def _enter(self, folder: str, above: Verdict) -> Verdict:
        key, verdict, stated = fold(folder), above, False
        if folder_of(key) == "seats":
            name = word(key.removeprefix("seats/"))
            if not (seat := self.names.spelling(name)):
                return self.withheld(folder, self.unknown(name, 1))
            rule = Rule("seat", folder, 1, f"a seat's folder is private to {seat}")
            verdict = self.apply(Statement(audiences=("private",), owner=(name,)), verdict, rule)
            stated = True
        projects = self._projects.get(key, [])
        for declared, statement in projects:
            problems = self.doubts(statement)
            if len(projects) > 1:
                problems.append(doubt(1, "two protocols govern this folder", "keep one"))
            if problems:
                return self.withheld(declared.protocol, problems[0])
            verdict = self._project(declared.protocol, statement, verdict)
            stated = stated or bool(statement.audiences or statement.deny)
        if entry := self._entries.get(key):
            says = f"folders: {entry.path or '.'}: {entry.statement.says}"
            rule = Rule("folder", SITE_YML, entry.statement.line, says)
            verdict = self.apply(entry.statement, verdict, rule)
            stated = stated or bool(entry.statement.audiences) or entry.statement.never_public
            stated = stated or bool(entry.statement.deny)
        return replace(verdict, scope=key) if stated else verdict

    def _project(self, protocol: str, statement: Statement, above: Verdict) -> Verdict:
        rule = Rule("project", protocol, statement.line, statement.says)
        verdict = self.apply(statement, above, rule)
        if statement.audiences and not statement.owner:
            # It names readers and no owners: an inherited owner is not let in unasked.
            readers = self.named(statement.read) - verdict.closed
            return replace(verdict, readers=readers, reader_names=statement.read)
        return verdict


def _rule_of(deny: Deny) -> Rule:
    says = f"deny {deny.pattern} to {', '.join(sorted({*deny.names, PUBLIC}))}"
    return Rule("deny", SITE_YML, deny.line, says)


def _reader_names(statement: Statement, owner_names: Names) -> Names:
    """The names by which a statement lets seats in. `shared` and `public` need none."""
    if "private" in statement.audiences:
        return owner_names
    return (*owner_names, *statement.read) if "restricted" in statement.audiences else ()
