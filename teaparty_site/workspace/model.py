"""A whole workspace: everything, for every seat."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from teaparty_site.base.findings import Finding
from teaparty_site.base.names import NotePath
from teaparty_site.workspace.config import Config
from teaparty_site.workspace.notes import NoteFile
from teaparty_site.workspace.projects import ProjectFile
from teaparty_site.workspace.records import Record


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
    fingerprint: str = ""
