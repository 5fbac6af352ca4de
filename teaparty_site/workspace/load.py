"""Read a whole workspace: everything, for every seat."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from teaparty_site.base import limits
from teaparty_site.base.findings import Finding, Problem, quoted
from teaparty_site.base.media import MEDIA
from teaparty_site.base.names import NotePath, ending_of, fold
from teaparty_site.workspace.config import SITE_YML, Config
from teaparty_site.workspace.form import Form
from teaparty_site.workspace.locate import load_config
from teaparty_site.workspace.notes import NoteFile, read_note
from teaparty_site.workspace.projects import ProjectFile, read_project, unreadable_project
from teaparty_site.workspace.records import FACTS, LINKS, Record, read_records
from teaparty_site.workspace.scan import Listing


@dataclass(frozen=True, eq=False)
class Workspace:
    root: Path
    config: Config
    files: Mapping[str, str]  # every workspace path -> where it is on disk
    notes: Mapping[NotePath, NoteFile]
    attachments: tuple[str, ...]
    records: tuple[Record, ...]
    projects: tuple[ProjectFile, ...]
    outside: Mapping[str, Path]  # "projects/<id>" -> the folder that appears there
    findings: tuple[Finding, ...]  # about files and rows; each note carries its own


def load_workspace(
    root: Path, config: Config | None = None, added: Mapping[str, str] | None = None
) -> Workspace:
    """`added` names further files: each one's workspace path, and where it is on disk."""
    config = config or load_config(root)
    listing, outside = list_files(root, config)
    files = dict(sorted({**listing.files, **(added or {})}.items()))
    findings = listing.findings
    notes: dict[NotePath, NoteFile] = {}
    attachments: list[str] = []
    records: list[Record] = []
    for path, place in files.items():
        ending = ending_of(path)
        if ending == "md":
            notes[NotePath(path)] = _load_note(NotePath(path), place, config)
        elif path.lower() in (FACTS, LINKS):
            records += _load_records(path, place, config, findings)
        elif (ending in MEDIA or ending in config.attachments) and not _is_policy(path):
            attachments.append(path)
    projects = [_load_project(NotePath(p), place) for p, place in sorted(listing.protocols.items())]
    return Workspace(
        root=root,
        config=config,
        files=files,
        notes=notes,
        attachments=tuple(attachments),
        records=tuple(records),
        projects=tuple(projects),
        outside=outside,
        findings=tuple(findings),
    )


def list_files(root: Path, config: Config) -> tuple[Listing, dict[str, Path]]:
    listing = Listing()
    listing.add_tree(root, "", config.excluded)
    outside: dict[str, Path] = {}
    form = Form(SITE_YML)
    for typed, line in config.projects:
        folder = (root / Path(typed.replace("\\", "/")).expanduser()).resolve()
        if not folder.is_dir():
            form.wrong(line, f"the project {quoted(typed)} is no folder", "mend or remove its path")
        elif folder.is_relative_to(root) or root.is_relative_to(folder):
            remedy = "list only outside folders; those under `projects/` are found by themselves"
            form.wrong(line, f"the project {quoted(typed)} overlaps the workspace", remedy)
        else:
            prefix = f"projects/{_outside_id(folder)}"
            if any(fold(path).startswith(fold(prefix) + "/") for path in listing.files):
                remedy = "give one of them another `project.id`"
                form.wrong(line, f"two projects would appear as {quoted(prefix)}", remedy)
            outside[prefix] = folder
            listing.add_tree(folder, prefix + "/", config.excluded)
    form.finish()
    return listing, outside


def read_file(place: str, most: int | None = None) -> bytes:
    """A listed file's bytes, unless it has turned into a symbolic link since."""
    flags = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
    with open(os.open(place, flags), "rb", buffering=0) as file:
        if most is not None and os.fstat(file.fileno()).st_size > most:
            raise OverflowError
        return file.readall()


def _outside_id(folder: Path) -> str:
    protocol = folder / ".teaparty" / "protocol.md"
    path = NotePath(f"projects/{folder.name}/.teaparty/protocol.md")
    return _load_project(path, None if protocol.parent.is_symlink() else str(protocol)).declared.id


def _is_policy(path: str) -> bool:
    return fold(path).endswith((".teaparty/site.yml", ".teaparty/site.yaml", FACTS, LINKS))


def _load_note(path: NotePath, place: str, config: Config) -> NoteFile:
    try:
        data = read_file(place, limits.NOTE_BYTES)
    except OverflowError:
        problem = Problem(1, "over-limit", "the note is over 10 MB, and is skipped", "split it")
    except OSError as error:
        message = f"the note cannot be read: {error.strerror}"
        problem = Problem(1, "bad-file", message, "check its permissions")
    else:
        return read_note(path, data, config.properties, config.dialect.redact)
    return NoteFile(path, problems=(problem,), readable=False)


def _load_records(path: str, place: str, config: Config, findings: list[Finding]) -> list[Record]:
    try:
        records, problems = read_records(path, read_file(place), config.dialect.redact)
    except OSError as error:
        message = f"the file cannot be read: {error.strerror}"
        records, problems = [], [Finding(path, 1, "bad-file", message, "check its permissions")]
    findings += problems
    return records


def _load_project(protocol: NotePath, place: str | None) -> ProjectFile:
    if place is None:
        return unreadable_project(protocol, "its protocol is a link, or cannot be told apart")
    try:
        return read_project(protocol, read_file(place, limits.NOTE_BYTES))
    except (OSError, OverflowError):
        return unreadable_project(protocol, "its protocol cannot be read, or is over 10 MB")
