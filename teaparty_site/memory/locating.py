"""Find the project or folder that a command means. A hidden one is reported as missing."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import fold, folders_above, name_of, note_path, suggest
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.project_names import project_called
from teaparty_site.view import View
from teaparty_site.workspace.locate import config_file, find_root

Found = TypeVar("Found")


def here(actor: ActingSeat, current: Path | None = None) -> str:
    """The current folder as a workspace path; the root, from outside the workspace."""
    with suppress(UsageError, FileNotFoundError):
        return actor.path_of(current or Path.cwd())
    return ""


def nearest(actor: ActingSeat, folders: Iterable[str]) -> str | None:
    """Of these folders, the deepest that holds the current one."""
    spelt = {fold(folder): folder for folder in folders}
    return next((spelt[f] for f in folders_above(f"{fold(here(actor))}/") if f in spelt), None)


class ProtocolLocator(NamedTuple, Generic[Found]):
    """Finds one protocol's files. Their *home* is the folder that holds them, often a project's."""

    name: str
    start: str  # the command that starts one
    homes: Callable[[View], Mapping[str, Found]]
    is_on_disk_in: Callable[[Path], bool]  # asked of the disk, before there is a workspace

    def actor(self, workspace: str | None, seat: str | None) -> ActingSeat:
        """The acting seat. With no site.yml, the nearest home upward is taken as the workspace."""
        root = find_root(workspace)
        if workspace is None and not config_file(root):
            for top in (root, *root.parents):
                if self.is_on_disk_in(top):
                    return ActingSeat(top, seat)
                if os.path.exists(top / ".git"):
                    break
        return ActingSeat(root, seat)

    def find(self, actor: ActingSeat, project: str | None) -> Found:
        """The protocol's files in the named home; else in the nearest above; else the only one."""
        homes = self.homes(actor.view())
        home = nearest(actor, homes) if project is None else None
        if home is None:
            home = self.home(actor, project, or_only=True)
        if home not in homes:
            where = quoted(home, 200) if home else "this workspace"
            raise TeaPartyError(f"{where} has no {self.name}\n  help: start with `{self.start}`")
        return homes[home]

    def home(self, actor: ActingSeat, project: str | None, or_only: bool = False) -> str:
        """The home that has the files, or is to get them. It is never another project's."""
        view = actor.view()
        homes = self.homes(view)
        if project is not None:
            return _folder_called(actor, project, homes)
        if (home := nearest(actor, [*homes, *(one.folder for one in view.projects)])) is not None:
            return home
        if or_only and len(homes) > 1:
            raise UsageError(
                f"several folders have their own {self.name}\n"
                f"  help: with --project, {suggest('', homes)}"
            )
        return next(iter(homes)) if or_only and homes else here(actor)


def _folder_called(actor: ActingSeat, typed: str, homes: Collection[str]) -> str:
    view = actor.view()
    folders = {fold(top): top for path in view.notes for top in folders_above(path)}
    if Path(typed).is_absolute() or typed.startswith((".", "~")):
        path = actor.path_of(typed)
        return folders.get(fold(path), path)
    if project := project_called(view.projects, typed):
        return project.folder
    for path in (note_path(typed), note_path(f"{here(actor)}/{typed}")):
        if typed and fold(path) in folders:
            return folders[fold(path)]
    if len(named := [home for home in homes if home and fold(name_of(home)) == fold(typed)]) == 1:
        return named[0]
    raise TeaPartyError(
        f"no project or folder is called {quoted(typed)}\n"
        "  help: give a project's id; for a folder with no notes yet, a path that starts with ./"
    )
