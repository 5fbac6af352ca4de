"""Read a workspace from disk."""

import pickle
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from teaparty_site.base import limits
from teaparty_site.base.cache import Shelf
from teaparty_site.base.disk import cache_folder, typed_path
from teaparty_site.base.findings import Finding, Problem
from teaparty_site.base.names import NotePath, digest
from teaparty_site.base.parallel import in_chunks, run_tasks
from teaparty_site.base.stamps import Stamps, settled_before, stamp_of
from teaparty_site.workspace.config import Config
from teaparty_site.workspace.contents import Contents
from teaparty_site.workspace.files import kind_of
from teaparty_site.workspace.locate import config_file, load_config
from teaparty_site.workspace.model import Workspace
from teaparty_site.workspace.notes import NoteFile, read_note
from teaparty_site.workspace.projects import ProjectFile, read_project, unreadable_project
from teaparty_site.workspace.records import Record, read_records
from teaparty_site.workspace.scan import Listing


def load_workspace(
    root: Path, config: Config | None = None, added: Mapping[str, str] | None = None
) -> Workspace:
    """Read it afresh, with no cache. `added` gives further files, and where each is on disk."""
    return Reader(root, config, added, cached=False).load()


class Reader:
    """Reads a workspace again and again, parsing only the files whose content has changed.

    What is kept of a file depends on that file alone. Access is decided afresh every time.
    """

    def __init__(
        self,
        root: Path,
        config: Config | None = None,
        added: Mapping[str, str] | None = None,
        *,
        cached: bool = True,
    ) -> None:
        self.root, self._fixed_config = root, config
        self.cache = cache_folder(root) if cached else None
        self._contents = Contents(root, self.cache and self.cache / "sums", added or {})
        self._shelf = self.cache and Shelf(self.cache / "files")
        self._kept: dict[tuple[str, str, str], tuple[str, Any]] = {}  # with its key on the shelf
        self._before: dict[tuple[str, str, str], tuple[str, Any]] = {}  # during a reading
        self._last: Workspace | None = None
        self._read_from: tuple[Listing, dict[str, str]] | None = None

    def look(self) -> str:
        """The workspace's fingerprint as of now, without parsing any note."""
        settled = settled_before()
        self.config = self._fixed_config or load_config(self.root)
        policy = [
            config_file(self.root),
            *(self.root / typed_path(p.replace("\\", "/")) for p, _ in self.config.projects),
        ]
        self._policy = [(str(place), stamp_of(str(place), settled)) for place in policy if place]
        self._listing, self._outside = self._contents.look(self.config)
        return self._contents.fingerprint

    @property
    def stamps(self) -> Stamps:
        """While none of these changes, the last look still holds."""
        return [*self._policy, *self._contents.stamps]

    def load(self, just_looked: bool = False) -> Workspace:
        fingerprint = self._contents.fingerprint if just_looked else self.look()
        if self._last is None or self._last.fingerprint != fingerprint:
            self._last = self._with_edited_notes() or self._read()
            self._read_from = self._listing, self._contents.sums()
        return self._last

    def _with_edited_notes(self) -> Workspace | None:
        """The last workspace with a few notes read again, if nothing else has changed."""
        last, listing = self._last, self._listing
        if not (last and self._read_from) or last.config.digest != self.config.digest:
            return None
        listed, sums = self._read_from
        if (listed.files, listed.protocols, listed.findings) != (
            listing.files,
            listing.protocols,
            listing.findings,
        ):
            return None
        places = {place for place, now in self._contents.sums().items() if sums.get(place) != now}
        edited = {NotePath(path): place for path, place in listing.files.items() if place in places}
        if not edited.keys() <= last.notes.keys() or not places.isdisjoint(
            listing.protocols.values()
        ):
            return None
        self._before, self._shelf_opened = {}, False
        notes = {**last.notes, **{path: self._note(path, place) for path, place in edited.items()}}
        self._kept = {key: kept for key, kept in self._kept.items() if key[1] not in edited}
        return replace(last, notes=notes, fingerprint=self._contents.fingerprint)

    def _read(self) -> Workspace:
        config, listing = self.config, self._listing
        if self._last and self._last.config.digest != config.digest:
            self._kept = {}
        self._before, self._kept, self._shelf_opened = self._kept, {}, not self._kept
        self._ahead = self._read_ahead() if self._shelf and self._shelf_opened else {}
        notes: dict[NotePath, NoteFile] = {}
        attachments: list[str] = []
        records: list[Record] = []
        findings = list(listing.findings)
        for path, place in listing.files.items():
            kind = kind_of(path, config)
            if kind == "note":
                notes[NotePath(path)] = self._note(NotePath(path), place)
            elif kind == "records":
                records += self._records(path, place, findings)
            elif kind == "attachment":
                attachments.append(path)
        projects = [
            self._project(NotePath(p), place) for p, place in sorted(listing.protocols.items())
        ]
        if self._shelf and self._shelf_opened:
            self._shelf.save({key for key, _ in self._kept.values()})
        self._before, self._ahead = {}, {}
        self._contents.drop_unread()
        return Workspace(
            root=self.root,
            config=config,
            files=listing.files,
            notes=notes,
            attachments=tuple(attachments),
            records=tuple(records),
            projects=tuple(projects),
            outside=self._outside,
            findings=tuple(findings),
            fingerprint=self._contents.fingerprint,
        )

    def _read_ahead(self) -> dict[str, NoteFile]:
        """Put new notes on the shelf, on all cores. Those read in this process are given too."""
        shelf, contents, here = self._shelf, self._contents, {}
        assert shelf
        options = self.config.properties, self.config.dialect.redact
        new = [
            (key, NotePath(path), data)
            for path, place in self._listing.files.items()
            if kind_of(path, self.config) == "note" and (data := contents.at_hand(place))
            if not shelf.get(key := digest(repr((("note", path, contents.sum_of(place)), options))))
        ]

        def read(entry: tuple[str, NotePath, bytes]) -> tuple[str, bytes]:
            key, path, data = entry
            here[key] = read_note(path, data, *options)
            return key, pickle.dumps(here[key], pickle.HIGHEST_PROTOCOL)

        for chunk in run_tasks(in_chunks(read, new, 200)):
            for key, packed in chunk:
                shelf.put(key, packed)
        return here

    def _parsed(
        self, kind: str, path: str, place: str, parse: Callable[..., Any], *options: object
    ) -> Any:
        """`parse(path, data, *options)`, from memory or the shelf if this content was seen."""
        identity = kind, path, self._contents.sum_of(place)
        if (kept := self._before.get(identity)) is None:
            # A running process has all but the latest edits in memory, and leaves the shelf be.
            shelf = self._shelf if self._shelf_opened else None
            key = digest(repr((identity, options)))
            if stored := shelf and shelf.get(key):
                kept = key, self._ahead.get(key) or pickle.loads(stored)
            else:
                data = self._contents.read(place, None if kind == "records" else limits.NOTE_BYTES)
                identity = kind, path, self._contents.sum_of(place)
                kept = digest(repr((identity, options))), parse(path, data, *options)
                if shelf:
                    shelf.put(kept[0], pickle.dumps(kept[1], pickle.HIGHEST_PROTOCOL))
        self._kept[identity] = kept
        return kept[1]

    def _note(self, path: NotePath, place: str) -> NoteFile:
        options = self.config.properties, self.config.dialect.redact
        try:
            note: NoteFile = self._parsed("note", path, place, read_note, *options)
        except OverflowError:
            problem = Problem(1, "over-limit", "the note is over 10 MB, and is skipped", "split it")
        except OSError as error:
            message = f"the note cannot be read: {error.strerror}"
            problem = Problem(1, "bad-file", message, "check its permissions")
        else:
            return note
        return NoteFile(path, problems=(problem,), readable=False)

    def _records(self, path: str, place: str, findings: list[Finding]) -> list[Record]:
        records: list[Record] = []
        try:
            records, problems = self._parsed(
                "records", path, place, read_records, self.config.dialect.redact
            )
        except OSError as error:
            message = f"the file cannot be read: {error.strerror}"
            problems = [Finding(path, 1, "bad-file", message, "check its permissions")]
        findings += problems
        return records

    def _project(self, protocol: NotePath, place: str | None) -> ProjectFile:
        if place is None:
            return unreadable_project(protocol, "its protocol is a link, or cannot be told apart")
        try:
            project: ProjectFile = self._parsed("project", protocol, place, read_project)
        except (OSError, OverflowError):
            return unreadable_project(protocol, "its protocol cannot be read, or is over 10 MB")
        return project
