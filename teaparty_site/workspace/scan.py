"""List a workspace's files, without following a symbolic link."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from teaparty_site.base import limits
from teaparty_site.base.decoding import decode
from teaparty_site.base.disk import SITE_MARKER, long_path_remedy
from teaparty_site.base.findings import Finding
from teaparty_site.base.names import nfc
from teaparty_site.base.patterns import Matcher
from teaparty_site.workspace.misplaced_policy import Misplaced, misplaced_in, resembles_home
from teaparty_site.workspace.notes import is_protocol

# A folder that holds one of these is a built site or a Python environment, and is skipped.
SKIP_MARKERS = {SITE_MARKER, "pyvenv.cfg", "conda-meta"}
SKIPPED_NAMES = ("node_modules", "__pycache__", "__MACOSX")
_UNDECODED = re.compile("[\udc80-\udcff]")  # how Python keeps bytes that it could not decode


@dataclass
class Listing:
    files: dict[str, str] = field(default_factory=dict)  # workspace path -> where it is on disk
    # A protocol is policy even where it is excluded. None stands for one that cannot be read.
    protocols: dict[str, str | None] = field(default_factory=dict)
    misplaced: list[Misplaced] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)  # on disk: each one that was looked into

    def add_tree(self, top: Path, prefix: str, excluded: Matcher) -> None:
        pending = [(str(top), prefix)]
        while pending:
            place, folder = pending.pop()
            self.folders.append(place)
            try:
                with os.scandir(place) as scan:
                    entries = sorted(scan, key=lambda entry: entry.name)
            except OSError as error:
                message = f"this folder cannot be read: {error.strerror}"
                remedy = long_path_remedy(error) or "check its permissions"
                self._report(folder.rstrip("/") or ".", "bad-file", message, remedy)
                self._mark_protocol_unreadable(folder.rstrip("/"))
                continue
            if folder != prefix and any(entry.name in SKIP_MARKERS for entry in entries):
                continue
            for entry in entries:
                name = entry.name
                if entry.is_dir(follow_symlinks=False) and resembles_home(name):
                    self._look_for_policy(folder + _file_name(name), entry.path)
                hidden = name.startswith(".") and name.lower() != ".teaparty"
                if hidden or name in SKIPPED_NAMES:
                    continue
                path = folder + _file_name(name)
                if entry.is_symlink():
                    self._symbolic_link(path, excluded)
                elif entry.is_dir():
                    if name.startswith(".") or not excluded(path + "/"):
                        pending += self._folder(path, entry.path)
                elif entry.is_file():
                    self._file(path, entry.path, excluded)

    def _look_for_policy(self, folder: str, place: str) -> None:
        _, _, files = next(os.walk(place), ("", [], []))
        self.misplaced += misplaced_in(folder, sorted(map(_file_name, files)))
        self.folders.append(place)

    def _folder(self, path: str, place: str) -> list[tuple[str, str]]:
        # One level more for `.teaparty`: a project's notes must never be read without its policy.
        if path.count("/") < limits.FOLDER_DEPTH + path.lower().endswith("/.teaparty"):
            return [(place, path + "/")]
        self._mark_protocol_unreadable(path)
        message = f"folders nest deeper than {limits.FOLDER_DEPTH}, so this one is skipped"
        self._report(path, "over-limit", message, "move it nearer to the workspace's root")
        return []

    def _file(self, path: str, place: str, excluded: Matcher) -> None:
        if is_protocol(path):
            self.protocols[path] = None if path in self.protocols else place
        if path in self.files:
            message = "two files have this name in different Unicode forms; one is skipped"
            self._report(path, "bad-file", message, "rename one of them")
        elif not excluded(path):
            self.files[path] = place

    def _symbolic_link(self, path: str, excluded: Matcher) -> None:
        self._mark_protocol_unreadable(path)
        if not (excluded(path) or excluded(path + "/")):
            remedy = "move the file here, list a project under `projects:`, or `exclude` the link"
            self._report(path, "symbolic-link", "symbolic links are not followed", remedy)

    def _mark_protocol_unreadable(self, path: str) -> None:
        for protocol in (path, path + "/protocol.md"):
            if is_protocol(protocol):
                self.protocols[protocol] = None

    def _report(self, path: str, code: str, message: str, remedy: str) -> None:
        self.findings.append(Finding(path, 1, code, message, remedy))


def _file_name(name: str) -> str:
    """A file's name in NFC. One from an old Chinese archive may be GB18030 on disk."""
    if not _UNDECODED.search(name):
        return nfc(name)
    return nfc(decode(os.fsencode(name), ("utf-8", "gb18030")).text)
