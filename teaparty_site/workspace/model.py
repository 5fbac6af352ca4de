"""A whole workspace: everything, for every seat."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from teaparty_site.base.disk import typed_path
from teaparty_site.base.findings import Finding
from teaparty_site.base.names import NotePath, note_path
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
    records: tuple[Record, ...]  # facts and links, without the retracted ones
    projects: tuple[ProjectFile, ...]
    outside: Mapping[str, Path]  # "projects/<id>" -> the folder that appears there
    findings: tuple[Finding, ...]  # about files and rows; each note carries its own
    digests: Mapping[NotePath, str] = field(default_factory=dict)  # of each note's bytes
    fingerprint: str = ""
    retracted: tuple[Record, ...] = ()
    unmatched_retractions: tuple[Record, ...] = ()

    def paths_of(self, typed: str | os.PathLike[str]) -> list[NotePath]:
        """The workspace paths of a place on disk, given in full or from the current folder."""
        place = Path(os.path.realpath(typed_path(typed)))  # `resolve` raises on a loop
        return [
            note_path(f"{prefix}/{place.relative_to(top).as_posix()}")
            for prefix, top in {"": self.root, **self.outside}.items()
            if place.is_relative_to(top)
        ]
