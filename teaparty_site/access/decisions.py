"""The policy applied to every note, passage and record of a workspace."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from teaparty_site.access.policy import Policy, Rule, Seats, Verdict, with_denies_of
from teaparty_site.base.findings import Finding, Problem
from teaparty_site.base.lookup import Lookup
from teaparty_site.base.names import (
    PUBLIC,
    NotePath,
    Seat,
    fold,
    folder_of,
    has_no_header,
    is_base_or_canvas,
    note_path,
)
from teaparty_site.notes.private import Passage
from teaparty_site.registry import Limit, access_rules
from teaparty_site.view import Project
from teaparty_site.workspace.model import Workspace
from teaparty_site.workspace.notes import NoteFile
from teaparty_site.workspace.records import Record
from teaparty_site.workspace.statement import Statement


class _Sources(NamedTuple):
    """What the notes that a `source` names allow. Many records share one."""

    first: NotePath | None  # None if a name means no note
    readers: Seats
    denied: list[str]  # one path for each deny that covers any of them
    denying: list[Verdict]  # of those among them that deny a seat


class Decisions:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.policy = Policy(workspace.config, workspace.projects)
        self._protocol_rules = access_rules()
        self.noted: list[Finding] = []  # while judging; `findings` adds those about records
        for declared, statement in workspace.projects:
            self.noted += [p.at(declared.protocol) for p in self.policy.doubts(statement)]
        self.notes: dict[NotePath, Verdict] = {
            path: self.of_note(note) for path, note in workspace.notes.items()
        }
        self._linked_files = [*filter(is_base_or_canvas, workspace.notes)]
        if self._linked_files:
            from teaparty_site.access.linked_files import decide_linked_files

            decide_linked_files(self, self._linked_files)
        self._sources: dict[tuple[str, ...], _Sources] = {}

    @property
    def records(self) -> list[tuple[Record, Verdict]]:
        return self._judged_records[0]

    @property
    def findings(self) -> list[Finding]:
        return self.noted + self._judged_records[1]

    def records_for(self, seat: Seat) -> list[Record]:
        """The records that the seat reads. Quicker than `records`, which gives each its reasons."""
        pairs = zip(self.workspace.records, self._record_readers, strict=True)
        return [record for record, readers in pairs if seat in readers]

    @cached_property
    def _judged_records(self) -> tuple[list[tuple[Record, Verdict]], list[Finding]]:
        judge = self._apart()
        return [(record, judge.of_record(record)) for record in self.workspace.records], judge.noted

    @cached_property
    def _record_readers(self) -> list[Seats]:
        """Rows that say the same about access are judged once."""
        judge, readers = self._apart(), []
        known: dict[object, Seats] = {}
        for record in self.workspace.records:
            if (key := _record_inputs(record)) not in known:
                known[key] = judge.of_record(record).readers
            readers.append(known[key])
        return readers

    def _apart(self) -> "Decisions":
        """These decisions, with a list of their own for what they note."""
        judge = copy(self)
        judge.noted = []
        return judge

    def carried_to(self, workspace: Workspace) -> "tuple[Decisions, list[NotePath]] | None":
        """Reuse these decisions, and list the edited notes; or None if more than prose changed."""
        old = self.workspace
        if (
            workspace.config.digest != old.config.digest
            or workspace.files != old.files
            or (workspace.projects, workspace.records) != (old.projects, old.records)
        ):
            return None
        edited = [path for path, note in workspace.notes.items() if note is not old.notes[path]]
        for path in edited:
            if self.notes[path].in_doubt or _access_inputs(old.notes[path]) != _access_inputs(
                workspace.notes[path]
            ):
                return None
        if self._linked_files:
            from teaparty_site.access.linked_files import may_link_one

            # Here prose decides access: a link to a base or canvas brings it to the link's readers.
            for path in edited:
                versions = old.notes[path], workspace.notes[path]
                if is_base_or_canvas(path) or any(map(may_link_one, versions)):
                    return None
        carried = copy(self)
        carried.workspace = workspace
        return carried, edited

    def of_note(self, note: NoteFile) -> Verdict:
        policy = self.policy
        verdict = policy.of_folder(folder_of(note.path))
        if note.statement or note.problems or note.passages or verdict.in_doubt:
            verdict = self._with_header(note, verdict)
        for folder, rule in self._protocol_rules:
            if fold(note.path).startswith(folder):
                verdict = _narrowed(verdict, rule(note.shown, self._project_readers), note.path)
        return policy.denied(verdict, note.path)

    def of_path(self, path: str) -> Verdict:
        """The verdict on the note at `path`; else on any file that is, or would be, there."""
        return self.notes.get(NotePath(path)) or self.policy.of_path(path)

    def passage_readers(self, passage: Passage, verdict: Verdict) -> Seats:
        return (verdict.owners | self.policy.named(passage.seats)) & verdict.readers

    def of_record(self, record: Record) -> Verdict:
        policy = self.policy
        names = record.source_notes
        if names not in self._sources:
            self._sources[names] = self._sources_called(names)
        sources = self._sources[names]
        verdict = self._by_source(record, sources) if names else self._by_default(record)
        if record.statement:
            verdict = self._by_own_keys(record, record.statement, verdict)
        for source in sources.denying:
            verdict = with_denies_of(source, verdict)
        return policy.denied(verdict, record.file, *sources.denied)

    def _sources_called(self, names: Sequence[str]) -> _Sources:
        found = [self._lookup.every(name) for name in names]
        paths = [NotePath(path) for group in found for path in group]
        typed = [note_path(name) for name in names]
        spelt = [*paths, *typed, *(f"{path}.md" for path in typed)]
        matches = (next(filter(deny.matches, spelt), None) for deny in self.policy.config.denies)
        denied = [path for path in matches if path is not None]
        open_to_all = Verdict(self.policy.seats | {PUBLIC}, frozenset(), ())
        verdicts = [self.notes[path] for path in paths]
        denying = [v for v in verdicts if with_denies_of(v, open_to_all) != open_to_all]
        if not found or not all(found):
            return _Sources(None, frozenset(), denied, denying)
        # A name that several notes answer to could mean any of them: all must allow the reader.
        readers = frozenset.intersection(*(verdict.readers for verdict in verdicts))
        return _Sources(paths[0], readers - {PUBLIC}, denied, denying)

    @cached_property
    def _lookup(self) -> Lookup:
        """The notes that a record may name as its source, and take its readers from."""
        notes = {p: note for p, note in self.workspace.notes.items() if not has_no_header(p)}
        return Lookup(notes, {path: note.shown.aliases for path, note in notes.items()})

    @cached_property
    def _project_readers(self) -> dict[Project, Seats]:
        declared = (project.declared for project in self.workspace.projects)
        return {project: self.policy.of_path(project.protocol).readers for project in declared}

    def _with_header(self, note: NoteFile, above: Verdict) -> Verdict:
        policy = self.policy
        problems = [*note.problems, *(policy.doubts(note.statement) if note.statement else ())]
        for passage in note.passages:
            line = note.source.line_in_file(passage.first)
            problems += [
                policy.unknown(n, line) for n in passage.seats if not policy.names.spelling(n)
            ]
        self.noted += [problem.at(note.path) for problem in problems]
        if not note.readable:
            rule = Rule("doubt", note.path, 1, problems[0].message)
            return Verdict(frozenset(), frozenset(), (rule,), in_doubt=True)
        if above.in_doubt:
            cause = above.because[0]
            if not cause.path.lower().endswith(".md") or "two protocols" in cause.says:
                remedy = "rename or move the folder, so that one seat or protocol governs it"
                self.noted.append(Finding(cause.path, 1, "unclear-access", cause.says, remedy))
            return above
        if doubts := [problem for problem in problems if problem.code == "unclear-access"]:
            withheld = policy.withheld(note.path, doubts[0])
            return with_denies_of(self._as_stated(note, above), withheld)
        return self._apply(note.statement, above, "header", note.path) if note.statement else above

    def _as_stated(self, note: NoteFile, above: Verdict) -> Verdict:
        """What a note in doubt does say: its `deny` still holds for the records that cite it."""
        statement = note.statement or Statement()
        rule = Rule("header", note.path, statement.line, statement.says)
        return self.policy.apply(statement, above, rule)

    def _apply(self, statement: Statement, above: Verdict, kind: str, path: str) -> Verdict:
        self.noted += [problem.at(path) for problem in statement.warnings]
        verdict = self.policy.apply(
            statement, above, Rule(kind, path, statement.line, statement.says)
        )
        if (
            len(statement.audiences) > 1
            and len(set(self.policy.parts(statement, verdict.owners))) > 1
        ):
            readers = ", ".join(sorted(verdict.readers))
            message = f"`{statement.says}` disagrees with itself, so only {readers} may read"
            problem = Problem(
                statement.line, "mixed-access", message, "keep the part that you mean"
            )
            self.noted.append(problem.at(path))
        return verdict

    def _by_own_keys(self, record: Record, statement: Statement, above: Verdict) -> Verdict:
        policy = self.policy
        if problems := policy.doubts(statement):
            self.noted += [problem.at(record.file) for problem in problems]
            return policy.withheld(record.file, problems[0])
        # Its owners do not come from its source, which may be hidden from its readers. Nor may
        # `private: true` hand a record to someone who would not have read it without that.
        owner = policy.config.owners
        owners = owner & above.readers if _for_owners(statement) else owner
        above = replace(above, owners=owners, owner_names=(policy.config.owner,))
        verdict = self._apply(statement, above, "record", record.file)
        if not verdict.owners and not statement.owner:
            message = f"it names no owner, and {policy.config.owner} does not read its source"
            remedy = 'add `"owner": "SEAT"` to the row, or mend its `source`'
            self.noted.append(Finding(record.file, record.line, "bad-record", message, remedy))
            rule = Rule("source", record.file, record.line, message)
            return replace(verdict, because=(*verdict.because, rule))
        return verdict

    def _by_default(self, record: Record) -> Verdict:
        owner, seats = self.policy.config.owners, self.policy.seats
        says = "a link is for every seat" if record.ends else "a fact is the workspace owner's"
        rule = Rule("default", record.file, record.line, f"with no keys and no source, {says}")
        if record.ends:
            return Verdict(seats, owner, (rule,))
        return Verdict(owner & seats, owner, (rule,), reader_names=(self.policy.config.owner,))

    def _by_source(self, record: Record, sources: _Sources) -> Verdict:
        if sources.first is None:
            if not (record.statement and record.statement.audiences):
                message = "its source names no note, so the record is withheld"
                remedy = "mend the `source`, or give the record a `visibility` of its own"
                self.noted.append(Finding(record.file, record.line, "bad-record", message, remedy))
            rule = Rule("source", record.file, record.line, "its source note is missing")
            return Verdict(frozenset(), frozenset(), (rule,))
        first = self.notes[sources.first]
        rule = Rule("source", record.file, record.line, f"it follows {sources.first}")
        because = (rule, *first.because)
        return Verdict(sources.readers, first.owners, because, reader_names=first.reader_names)


def _narrowed(verdict: Verdict, limit: Limit | None, path: str) -> Verdict:
    """Apply a protocol's access rule. It can take readers away, and can change nothing else."""
    if limit is None or verdict.readers <= limit.readers:
        return verdict
    because = (Rule("project", limit.path or path, 1, limit.says), *verdict.because)
    return replace(verdict, readers=verdict.readers & limit.readers, because=because)


def _for_owners(statement: Statement) -> bool:
    return "private" in statement.audiences or "restricted" in statement.audiences


def _record_inputs(record: Record) -> object:
    """All that `of_record` takes a record's readers from, without the numbers of lines."""
    said = record.statement
    stated = said and (
        (said.audiences, said.never_public, said.owner, said.read, said.deny),
        (bool(said.doubts), *[name for name, _ in said.named]),
    )
    return record.file, record.source_notes, bool(record.ends), stated


def _access_inputs(note: NoteFile) -> object:
    """The parts of a note that decide who reads it, and which records name it."""
    seats = {passage.seats for passage in note.passages}
    return (
        note.statement,
        note.problems,
        note.readable,
        note.shown.aliases,
        note.shown.fields,
        seats,
    )
