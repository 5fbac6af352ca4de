"""A workspace as it stood at a git ref, laid out in a private temporary folder."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from teaparty_site.access import git
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.disk import cache_folder, typed_path
from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import ending_of, folders_above
from teaparty_site.workspace.files import read_file
from teaparty_site.workspace.load import load_workspace
from teaparty_site.workspace.locate import load_config, seat_folders
from teaparty_site.workspace.model import Workspace
from teaparty_site.workspace.scan import SKIPPED_NAMES

# Of any other file only the name decides access.
_READ = ("md", "base", "canvas", "html", "htm", "jsonl", "yml", "yaml", "txt")


class Past(NamedTuple):
    views: WorkspaceViews
    commit: str
    caveats: list[str]


def workspace_at(now: Workspace, ref: str) -> Past:
    """What git has no history of is taken as it is today, and judged by the old policy."""
    root = now.root.resolve()
    top = git.top_of(root)
    commit = git.commit_of(top, ref)
    if root != top and git.is_ignored(top, root):
        raise UsageError("git ignores the whole workspace\n  help: commit it, to have a history")
    with tempfile.TemporaryDirectory(dir=cache_folder(root), prefix="diff-") as temporary:
        layout = _Layout(now, top, commit, Path(temporary).resolve())
        then = layout.restore(root)
        for folder in seat_folders(root):
            if not any(folder.iterdir()):  # a seat, though git records no empty folder
                layout.mirror(folder).mkdir(parents=True, exist_ok=True)
        try:
            projects = load_config(then).projects
        except UsageError:
            projects = ()
        for typed, _ in projects:
            layout.project(root, typed)
        try:
            workspace = None if layout.lacks_policy else load_workspace(then)
        except UsageError:
            workspace = None
        if workspace is None:
            workspace = replace(now, notes={}, attachments=(), records=())
            caveat = f"The policy at {quoted(ref)} is unusable, so everything counts as new."
            return Past(WorkspaceViews(workspace), commit, [caveat])
    return Past(WorkspaceViews(workspace), commit, layout.caveats())


class _Layout:
    """Folders keep their absolute paths under `base`, so that `../Amber` still leads there."""

    def __init__(self, now: Workspace, top: Path, commit: str, base: Path) -> None:
        self._top, self._commit, self._base = top, commit, base
        self._places = [Path(place) for place in now.files.values()]
        self._borrowed = self._outside = 0
        self.lacks_policy = False

    def mirror(self, real: Path) -> Path:
        return self._base.joinpath(*real.parts[1:])

    def restore(self, folder: Path) -> Path:
        target = self.mirror(folder)
        target.mkdir(parents=True, exist_ok=True)
        entries = git.tree(self._top, self._commit, folder)
        files = [e for e in entries if e.mode not in (git.SUBMODULE, git.SYMBOLIC_LINK)]
        texts = [entry for entry in files if ending_of(entry.path) in _READ]
        data = dict(zip(texts, git.contents(self._top, texts), strict=True))
        for entry in files:
            _put(target / entry.path, data.get(entry, b""))
        if folder.is_dir():
            submodules = {entry.path for entry in entries if entry.mode == git.SUBMODULE}
            self._borrow(folder, git.without_history(folder) | submodules)
        # Last, and leading nowhere: nothing is written through a link, yet it still raises doubt.
        for entry in entries:
            if entry.mode == git.SYMBOLIC_LINK and not os.path.lexists(target / entry.path):
                self._dead_link(target / entry.path)
        return target

    def project(self, root: Path, typed: str) -> None:
        path = typed_path(typed.replace("\\", "/"))
        real = (root / path).resolve()
        place = (self.mirror(root) / path).resolve()
        if not place.is_relative_to(self._base):
            self._outside += 1
        elif place.exists() or real.is_relative_to(root):
            return
        elif (
            place == self.mirror(real)
            and real.is_relative_to(self._top)
            and git.tree(self._top, self._commit, real)
        ):
            self.restore(real)
        elif real.is_dir():
            place.parent.mkdir(parents=True, exist_ok=True)
            try:
                place.symlink_to(real, target_is_directory=True)
            except OSError:  # on Windows a link needs a privilege
                self._copy(real, place)
            self._outside += 1
        else:
            place.mkdir(parents=True)

    def caveats(self) -> list[str]:
        counts = {"Files": self._borrowed, "Outside projects": self._outside}
        return [
            f"{what} with no history here ({count}) are taken as they are today:"
            " a change inside them does not show."
            for what, count in counts.items()
            if count
        ]

    def _dead_link(self, place: Path) -> None:
        """Where no link can be made it is left out, which matters only if it stood for a policy."""
        place.parent.mkdir(parents=True, exist_ok=True)
        try:
            place.symlink_to(self._base / ".nowhere")
        except OSError:
            self.lacks_policy |= ".teaparty" in (place.name.lower(), place.parent.name.lower())

    def _copy(self, folder: Path, target: Path) -> None:
        target.mkdir()
        for file in folder.iterdir():
            if file.is_symlink():
                self._dead_link(target / file.name)
            elif file.is_dir() and file.name not in (".git", *SKIPPED_NAMES):
                self._copy(file, target / file.name)
            elif file.is_file():
                _put(
                    target / file.name, file.read_bytes() if ending_of(file.name) in _READ else b""
                )

    def _borrow(self, folder: Path, unversioned: set[str]) -> None:
        for place in self._places if unversioned else ():
            if not place.is_relative_to(folder):
                continue
            path = place.relative_to(folder).as_posix()
            is_unversioned = not unversioned.isdisjoint((path, *folders_above(path)))
            if is_unversioned and not self.mirror(place).exists():
                _put(self.mirror(place), read_file(str(place)) if ending_of(path) in _READ else b"")
                self._borrowed += 1


def _put(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
