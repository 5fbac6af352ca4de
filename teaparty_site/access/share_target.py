"""The note or folder that is shared or unshared, and the edits of the file that governs it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from teaparty_site.access.explain import spellings
from teaparty_site.access.header_edit import widened
from teaparty_site.access.policy import Verdict
from teaparty_site.access.statement_edit import Change, changed_block, changed_header, changed_yaml
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.decoding import decode
from teaparty_site.base.editing import encoded_like
from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.lookup import Lookup
from teaparty_site.base.names import (
    PUBLIC,
    SITE_YML,
    NotePath,
    Seat,
    closest,
    fold,
    folder_of,
    folders_above,
    has_no_header,
    note_path,
)
from teaparty_site.workspace.config import decode_config
from teaparty_site.workspace.files import read_file
from teaparty_site.workspace.locate import config_file, seat_folders
from teaparty_site.workspace.model import Workspace
from teaparty_site.workspace.notes import NoteFile, is_protocol, read_note
from teaparty_site.workspace.projects import read_project
from teaparty_site.workspace.settings_edit import YamlEditor
from teaparty_site.workspace.statement import Statement
from teaparty_site.workspace.yaml_nodes import Uneditable


class Edit(NamedTuple):
    data: bytes
    views: WorkspaceViews  # the workspace as it would then be


class Target:
    """A note, whose header is edited; or a folder, whose protocol or `site.yml` entry is."""

    def __init__(self, workspace: Workspace, seat: Seat, typed: str, opens_to: str = "") -> None:
        self.seat = seat
        (self.path, self.is_folder), *namesakes = _find(WorkspaceViews(workspace), seat, typed)
        if namesakes and not opens_to:  # to close only the note would leave the folder open
            raise UsageError(
                f"{quoted(typed, 200)} is both a note and a folder\n"
                f"  help: give {self.path} or {namesakes[0][0]}/"
            )
        self.label = f"{self.path or '.'}/" if self.is_folder else self.path
        self.kind = "folder" if self.is_folder else "note"
        if not self.is_folder and has_no_header(self.path):
            raise TeaPartyError(
                f"{self.path}: a base, canvas or HTML page has no header to say who reads it\n"
                "  help: link or embed it in a note that its readers read, or give its folder"
            )
        self.stated_in = _file_for(workspace, self.path) if self.is_folder else self.path
        if self.is_folder and opens_to == PUBLIC:  # a protocol cannot publish its project
            self.stated_in = SITE_YML
        if self.stated_in == SITE_YML:
            self.file = config_file(workspace.root) or workspace.root / SITE_YML
        else:
            self.file = Path(workspace.files[self.stated_in])
        # Decide on the very bytes that will be replaced: the file may have changed since loading.
        self.data = bytes_of(self.file)
        self.before = self._reading(workspace, self.data)
        self.verdict = self.verdict_in(self.before)
        if seat not in self.verdict.may("share"):
            sharers = ", ".join(sorted(self.verdict.may("share")))
            remedy = f"ask {sharers}" if sharers else f"no seat may; edit {self.stated_in} by hand"
            raise TeaPartyError(
                f"{self.label}: {seat} may not share this {self.kind}\n  help: {remedy}"
            )

    def verdict_in(self, views: WorkspaceViews) -> Verdict:
        return views.decisions.of_path(f"{self.path}/" if self.is_folder else self.path)

    def notes_in(self, views: WorkspaceViews) -> dict[NotePath, Verdict]:
        notes, inside = views.decisions.notes, fold(f"{self.path}/".lstrip("/"))
        if not self.is_folder:
            return {NotePath(self.path): notes[NotePath(self.path)]}
        return {path: verdict for path, verdict in notes.items() if fold(path).startswith(inside)}

    @property
    def statement(self) -> Statement:
        """What the edited file now says of it."""
        workspace = self.before.workspace
        if not self.is_folder:
            return workspace.notes[NotePath(self.path)].statement or Statement()
        stated = (s for file, s in _statements(workspace, self.path) if file == self.stated_in)
        return next(stated, Statement())

    @property
    def audience(self) -> Statement:
        """The nearest statement that says who reads it."""
        if self.statement.audiences:
            return self.statement
        folder = self.path if self.is_folder else folder_of(self.path)
        while True:
            for _, statement in _statements(self.before.workspace, folder):
                if statement.audiences:
                    return statement
            if not folder or fold(folder_of(folder)) == "seats":
                return Statement()
            folder = folder_of(folder)

    def by_hand(self, problem: str) -> TeaPartyError:
        remedy = f"edit {self.stated_in} by hand, then see the result with `teaparty access show`"
        place = self.label if self.is_folder else f"{self.path}:1"
        return TeaPartyError(f"{place}: {problem}\n  help: {remedy}")

    def edited(self, change: Change) -> Edit:
        if self.verdict.in_doubt:
            raise self.by_hand("its access is unclear, as `teaparty check` explains")
        if is_protocol(self.path):
            raise self.by_hand("its header is the policy of a whole project; give that folder")
        old = decode(self.data)
        try:
            data = encoded_like(self.data, old, self._editor(change)(old.text))
            after = self._reading(self.before.workspace, data)
        except (Uneditable, UnicodeError, UsageError):
            raise self.by_hand("its header or encoding cannot be edited safely") from None
        if not self.is_folder:
            was, now = (v.workspace.notes[NotePath(self.path)] for v in (self.before, after))
            if _content(was) != _content(now):
                raise self.by_hand("editing its header would change what the note shows")
        return Edit(data, after)

    def _editor(self, change: Change) -> Callable[[str], str]:
        if self.stated_in == SITE_YML:
            return partial(_changed_settings, folder=self.path, change=change)
        if self.is_folder:
            line = next(n for name, n in self.statement.named[::-1] if name in self.statement.read)
            return partial(changed_block, line=line, change=change)
        if change.visibility in ("restricted", "public"):
            lifted = partial(changed_header, change=change._replace(visibility="", read=()))
            return lambda text: widened(lifted(text), change.read or None)
        return partial(changed_header, change=change)

    def _reading(self, workspace: Workspace, data: bytes) -> WorkspaceViews:
        """The workspace as it is when the edited file holds `data`."""
        config, path = workspace.config, NotePath(self.stated_in)
        if path == SITE_YML:
            seats = [folder.name for folder in seat_folders(workspace.root)]
            config = decode_config(workspace.root, data, seats)
            return WorkspaceViews(replace(workspace, config=config))
        note = read_note(
            path, data, config.hidden_properties, config.dialect.redact, config.publish_key
        )
        projects = tuple(
            read_project(path, data) if project.declared.protocol == path else project
            for project in workspace.projects
        )
        notes = {**workspace.notes, path: note}
        return WorkspaceViews(replace(workspace, notes=notes, projects=projects))


def bytes_of(file: Path) -> bytes:
    return read_file(str(file)) if file.exists() else b""


def _find(views: WorkspaceViews, seat: Seat, typed: str) -> list[tuple[str, bool]]:
    """The note and then the folder that `typed` may mean, each with whether it is a folder."""
    # Among the seat's own notes only: a hidden one must be answered as a missing one is.
    notes = [path for path, verdict in views.decisions.notes.items() if seat in verdict.readers]
    lookup, named = Lookup(notes, {}), list[str]()
    paths = spellings(views.workspace, typed) if typed.strip() else []
    if not typed.endswith(("/", "\\")):
        exact = [found.path for path in paths if (found := lookup.find("/" + path))]
        named += exact[:1] or lookup.every(typed)
    folders = {fold(above): above for path in notes for above in folders_above(path)}
    meant = [(path, False) for path in named if len(named) == 1]
    meant += [(folders[key], True) for path in paths if (key := fold(path)) in folders][:1]
    if meant:
        return meant
    near = " or ".join(named[:5]) or closest(typed, [*notes, *folders.values()])
    remedy = f"did you mean {near}?" if near else "give its path from the workspace's root"
    raise UsageError(
        f"{quoted(typed, 200)} is no single note or folder that {seat} reads\n  help: {remedy}"
    )


def _statements(workspace: Workspace, folder: str) -> Iterator[tuple[str, Statement]]:
    """What is said of the folder itself, with the file that says it. The one that wins is first."""
    for entry in workspace.config.folders:
        if fold(entry.path) == fold(folder):
            yield SITE_YML, entry.statement
    for declared, statement in workspace.projects:
        if fold(declared.folder) == fold(folder):
            yield declared.protocol, statement


def _file_for(workspace: Workspace, folder: str) -> str:
    """A project's protocol if that lists the folder's readers; else `site.yml`."""
    file, statement = next(_statements(workspace, folder), (SITE_YML, Statement()))
    return file if statement.read and file in workspace.notes else SITE_YML


def _changed_settings(text: str, folder: str, change: Change) -> str:
    typed = map(str, YamlEditor(text).keys("folders"))
    same = (k for k in typed if fold(note_path(k.strip().removesuffix("/**"))) == fold(folder))
    return changed_yaml(text, ("folders", next(same, folder or ".")), change)


def _content(note: NoteFile) -> tuple[object, ...]:
    # A lone `owner` is a property, and becomes an access key beside the keys that sharing adds.
    return note.source.text, note.shown, [p[:2] for p in note.properties if p.key != "owner"]
