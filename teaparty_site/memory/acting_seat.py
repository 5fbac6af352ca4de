"""One seat, and the snapshot of the workspace that a command works from."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from teaparty_site.access.seats import acting_seat
from teaparty_site.base.disk import cache_folder
from teaparty_site.base.editing import edit_file
from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import PUBLIC, NotePath, fold, note_path
from teaparty_site.base.today import current_day
from teaparty_site.workspace.last_scan import LastScan
from teaparty_site.workspace.locate import find_root

if TYPE_CHECKING:
    from teaparty_site.access.decisions import Decisions
    from teaparty_site.access.policy import Verdict
    from teaparty_site.graph.links import Links
    from teaparty_site.recall.index import Index
    from teaparty_site.view import View
    from teaparty_site.workspace.load import Reader
    from teaparty_site.workspace.model import Workspace

_FEW_NOTES = 100


class ActingSeat:
    """The snapshot is taken when it is first needed, and is kept until `refresh` is called."""

    def __init__(self, workspace: str | os.PathLike[str] | None, seat: str | None) -> None:
        self.root = find_root(workspace)
        self._last_scan = LastScan(self.root)
        self.seat = acting_seat(self.root, self._last_scan, seat)
        self.today = ""  # the day for queries, if not the current one
        self._snapshot: Workspace | None = None
        self._decisions: Decisions | None = None
        self._links: tuple[Decisions, Links] | None = None

    @cached_property
    def _index(self) -> Index:
        from teaparty_site.build.indexes import index_of

        return index_of(self.root, self.seat)

    @cached_property
    def _reader(self) -> Reader:
        from teaparty_site.workspace.load import Reader

        return Reader(self.root)

    def without_records(self) -> ActingSeat:
        """This seat, for questions about notes and rights: it need not read facts or links.

        Do not ask it for the index, which would then lack them.
        """
        if self._snapshot:
            return self
        other = copy(self)
        other._reader = self._reader_of_notes
        return other

    @cached_property
    def _reader_of_notes(self) -> Reader:
        from teaparty_site.workspace.load import Reader

        return Reader(self.root, records=False)

    def refresh(self) -> None:
        """Drop the snapshot, so that the next question sees what was written since."""
        self._snapshot = None

    def decisions(self) -> Decisions:
        """Who may read each thing, hidden ones included. Never show the seat anything from it."""
        snapshot = self._snapshot = self._snapshot or self._reader.load()
        return self._decided(snapshot)

    def _decided(self, workspace: Workspace) -> Decisions:
        from teaparty_site.access.decisions import Decisions

        if self.seat != PUBLIC and self.seat not in workspace.config.seats:
            raise UsageError(f"{self.seat} is no longer a seat of this workspace")
        if self._decisions is None or self._decisions.workspace is not workspace:
            self._decisions = Decisions(workspace)
        return self._decisions

    def links(self) -> Links:
        return self._linked(self.decisions())

    def parsed_links(self) -> Links:
        """`links`, for a question that looks into every note of the view."""
        from teaparty_site.build.documents import parse_notes
        from teaparty_site.build.progress import Progress

        decisions = self.decisions()
        links = self._linked(decisions)
        unparsed = sum("document" not in vars(note) for note in links.view.notes.values())
        # The cache of parsed notes loads the whole workspace, so parse a few notes directly
        # instead.
        if unparsed > max(_FEW_NOTES, len(decisions.workspace.notes) // 4):
            with suppress(TeaPartyError):  # with no cache folder, each note is parsed when needed
                parse_notes(decisions, cache_folder(self.root), Progress())
        return links

    def _linked(self, decisions: Decisions) -> Links:
        from teaparty_site.access.views import view_for
        from teaparty_site.graph.links import Links

        today, kept = self.today or current_day(), self._links
        if kept is None or kept[0] is not decisions or kept[1].view.settings.today != today:
            kept = self._links = decisions, Links(view_for(decisions, self.seat, today))
        return kept[1]

    def view(self) -> View:
        return self.links().view

    def index(self) -> Index:
        """The seat's recall index, up to date. With nothing changed, no note is read."""
        index = self._index
        if snapshot := self._snapshot:
            if not index.was_made_from(snapshot.fingerprint):
                self._update_index(snapshot)
            return index
        if (state := self._last_scan.fingerprint()) and index.was_made_from(state):
            return index
        if not index.was_made_from(self._last_scan.scan(self._reader)):
            snapshot = self._snapshot = self._reader.load(just_scanned=True)
            self._update_index(snapshot)
        return index

    def repaired_index(self) -> Index:
        """The index, checked in full and repaired. Call it when a query has met damage."""
        decisions = self.decisions()
        self._index.update(self._linked(decisions).view, decisions.workspace.fingerprint)
        return self._index

    def _update_index(self, workspace: Workspace) -> None:
        from teaparty_site.recall.sharing import update_together

        view = self._linked(self._decided(workspace)).view
        update_together({self._index: view}, workspace.fingerprint, cache_folder(self.root))

    def path_of(self, typed: str | os.PathLike[str]) -> str:
        """The workspace path of a place on disk, given in full or from the current folder."""
        if paths := self.decisions().workspace.paths_of(typed):
            return paths[0]
        raise UsageError(f"{typed} is outside the workspace\n  help: name the workspace with -w")

    def place_of(self, path: str) -> Path:
        """Where a workspace path is, or would be, on disk. It passes no symbolic link."""
        workspace = self.decisions().workspace
        if path in workspace.files:
            return Path(workspace.files[path])
        top, rest = self.root.resolve(), note_path(path)
        for prefix, folder in workspace.outside.items():
            if f"{fold(rest)}/".startswith(f"{fold(prefix)}/"):
                top, rest = folder, NotePath("/".join(rest.split("/")[2:]))
        if ".." in rest.split("/") or (top / rest).resolve() != top / rest:
            raise TeaPartyError(
                f"{quoted(path, 200)} leads out of the workspace, or through a link"
            )
        return top / rest

    def verdict(self, path: str) -> Verdict:
        return self.decisions().of_path(path)

    def may(self, right: str, path: str) -> bool:
        """Whether the seat may `read`, `write`, `share` or `deploy` there."""
        verdict = self.verdict(path)
        return self.seat in (verdict.readers if right == "read" else verdict.may(right))

    def require(self, right: str, path: str) -> None:
        """Refuse unless the seat may `write`, `share` or `deploy` there."""
        if not self.may(right, path):
            raise TeaPartyError(
                f"the seat {self.seat} may not {right} {path or 'the workspace'}\n"
                f"  help: act as one of its owners, or have them add it to `access.{right}`"
            )

    def edit(self, path: str, change: Callable[[str | None], str]) -> bool:
        """`edit_file`, by a seat that may write there."""
        self.require("write", path)
        return edit_file(self.place_of(path), change)
