"""Changes to the lanes' files. A dry run makes the same checks as a real one."""

import datetime
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from difflib import unified_diff

from teaparty_site.base.decoding import decode
from teaparty_site.base.editing import folder_locked
from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import fold, folder_of, note_path, suggest
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.text_edits import TextChange
from teaparty_site.notes.escaping import as_cell
from teaparty_site.notes.inline import uncommented
from teaparty_site.notes.tables import Names, Table, append_row, find_table, set_cells
from teaparty_site.protocols.lanes import texts
from teaparty_site.protocols.lanes.hosts import NO_ID
from teaparty_site.protocols.lanes.model import OUTPUTS
from teaparty_site.protocols.lanes.registry import (
    COLUMNS,
    FOLDERS,
    LANE_ID,
    SHARED,
    UNBOUND,
    UNFILLED,
    Lane,
    items_of,
    lane_table,
    lanes_in,
    scope_claims,
)
from teaparty_site.protocols.scopes import clash, overlaps


class LanesEditor:
    """One command's work on one registry. `changes` has the lines that differ in each file."""

    def __init__(self, actor: ActingSeat, registry: str, yes: bool) -> None:
        self.actor, self.registry, self.yes = actor, registry, yes
        self.folder = folder_of(registry)
        self.changes: dict[str, list[str]] = {}
        self.warnings: list[str] = []

    def init(self, names: Sequence[str]) -> None:
        """Add what is missing, and leave the rest."""
        _check_names(names)

        def change(text: str | None) -> str:
            text = text or texts.NEW_REGISTRY
            for name in names:
                if not self._matches(text, name):
                    text = self._with_lane(text, name, "", ())
            return text

        shared = f"{self.folder}/{SHARED}"
        self._apply({self.registry: change, shared: lambda text: text or texts.NEW_SHARED}, names)

    def add(self, name: str, purpose: str, scope: Sequence[str]) -> None:
        _check_names([name])

        def change(text: str | None) -> str:
            if self._matches(text, name):
                raise TeaPartyError(f"there is a lane {quoted(name)}\n  help: choose another name")
            text = self._with_lane(text or "", name, purpose, scope)
            clashes = overlaps(scope_claims(lanes_in(self._table(text))))
            self.warnings = [clash(claim, other) for claim, other in clashes if claim.owner == name]
            return text

        self._apply({self.registry: change}, [name])

    def hold(self, name: str, session: str, force: bool) -> None:
        """Give a lane to a session, or with none, release it."""

        def change(text: str | None) -> str:
            lane = self._lane(text, name)
            # Two sessions that gave no id cannot be told apart, so they count as different.
            same = lane.session == session and session.partition(":")[2] != NO_ID
            if session and lane.session and not same and not force:
                raise TeaPartyError(
                    f"{quoted(lane.id)} is held by {quoted(lane.session)}\n"
                    "  help: release it first, or take it over with --force --yes"
                )
            cells: dict[Names, str] = {"current_session": session or UNBOUND}
            return set_cells(text or "", self._table(text), lane.row, cells)

        self._apply({self.registry: change})

    def share(
        self, name: str, title: str, path: str, audience: str, status: str, today: datetime.date
    ) -> None:
        """List an output. One that the lane has listed already is brought up to date."""
        if not title.strip() or not note_path(path.strip()):
            raise UsageError("an output needs a title and a path\n  help: give --title and --path")
        registry, path = self._read(self.registry), path.strip().replace("\\", "/")
        lane, readers = self._lane(registry, name), items_of(audience)
        self.warnings = [
            f"no lane is called {quoted(reader)}"
            for reader in readers
            if fold(reader) != "all" and not self._matches(registry, reader)
        ]
        values = lane.id, title, path, ",".join(readers), status, today.isoformat()
        cells: dict[Names, str] = dict(zip(OUTPUTS, values, strict=True))
        shared = f"{self.folder}/{SHARED}"

        def change(text: str | None) -> str:
            text = text or texts.NEW_SHARED
            if not find_table(text, *OUTPUTS[:3]):
                text = text.rstrip("\n") + "\n" + texts.OUTPUTS_SECTION
            table = _well_formed(shared, find_table(text, *OUTPUTS[:3]))
            for row in table.rows:
                if (table.get(row, "from"), table.get(row, "path")) == (lane.id, as_cell(path)):
                    return set_cells(text, table, row, cells)
            return append_row(text, table, cells)

        self._apply({shared: change})

    def _with_lane(self, text: str, name: str, purpose: str, scope: Sequence[str]) -> str:
        globs = ",".join(items_of(",".join(scope))) or UNFILLED
        places = f"lanes/{name}/worklog.md", f"lanes/{name}/workspace"
        values = name, purpose.strip() or UNFILLED, UNBOUND, globs, *places
        return append_row(text, self._table(text), dict(zip(COLUMNS, values, strict=True)))

    def _table(self, text: str | None) -> Table:
        return _well_formed(self.registry, lane_table(text or ""))

    def _matches(self, text: str | None, name: str) -> list[Lane]:
        return [lane for lane in lanes_in(self._table(text)) if fold(lane.id) == fold(name.strip())]

    def _lane(self, text: str | None, name: str) -> Lane:
        found = self._matches(text, name)
        if len(found) > 1:
            raise TeaPartyError(
                f"{self.registry}:{found[1].row.line}: {quoted(name)} is listed twice\n"
                "  help: merge the rows, or rename one"
            )
        if not found:
            known = [lane.id for lane in lanes_in(self._table(text))]
            remedy = suggest(name, known) if known else "add it with `teaparty lanes add`"
            raise TeaPartyError(f"no lane is called {quoted(name)}\n  help: {remedy}")
        return found[0]

    def _read(self, path: str) -> str | None:
        place = self.actor.place_of(path)
        return decode(place.read_bytes()).text if place.exists() else None

    def _apply(self, changes: dict[str, TextChange], new_lanes: Sequence[str] = ()) -> None:
        """Every file is tried before any is written, so that a refusal leaves nothing behind."""
        for path in changes:
            self.actor.require("write", path)
        top = self.actor.place_of(self.registry).parent
        lock: AbstractContextManager[None] = folder_locked(top) if self.yes else nullcontext()
        with lock:
            registry = changes[self.registry](self._read(self.registry)) if new_lanes else None
            lanes = [self._lane(registry, name) for name in new_lanes]
            changes = changes | dict(self._worklog(lane) for lane in lanes)
            for path, change in changes.items():
                self._rehearse(path, change)
            if not self.yes:
                return
            for lane in lanes:
                place = self.actor.place_of(f"{self.folder}/{lane.workspace}")
                place.mkdir(parents=True, exist_ok=True)
            # The registry last: it never names a worklog that is yet to be written.
            for path in reversed(self.changes):
                self.actor.edit(path, changes[path])

    def _rehearse(self, path: str, change: TextChange) -> None:
        self.actor.require("write", path)
        before = self._read(path)
        old, new = (before or "").splitlines(), change(before).splitlines()
        if lines := list(unified_diff(old, new, n=0, lineterm=""))[2:]:
            self.changes[path] = [uncommented(line) for line in lines if line[0] != "@"]

    def _worklog(self, lane: Lane) -> tuple[str, TextChange]:
        fresh = texts.new_worklog(lane.id, self.folder.endswith(FOLDERS["zh"]))
        return f"{self.folder}/{lane.worklog}", lambda text: text or fresh


def _check_names(names: Sequence[str]) -> None:
    if bad := [quoted(name) for name in names if not LANE_ID.fullmatch(name) or len(name) > 64]:
        raise UsageError(
            f"{', '.join(bad)} cannot name a lane\n"
            "  help: use up to 64 ASCII letters, digits, `_` and `-`, a letter or digit first"
        )


def _well_formed(path: str, table: Table | None) -> Table:
    faults = list(table.faults()) if table else [(1, "the table is missing or lacks a column")]
    if faults or not table:
        places = "\n".join(f"{path}:{line}: {fault}" for line, fault in faults)
        raise TeaPartyError(f"{places}\n  help: mend the table; `teaparty check` says how")
    return table
