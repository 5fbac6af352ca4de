"""Which project's lanes a command means."""

from contextlib import suppress
from pathlib import Path

from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import fold, folders_above, note_path, suggest
from teaparty_site.operations.desk import Desk
from teaparty_site.protocols.lanes.registry import FOLDERS, REGISTRY, project_of, registries
from teaparty_site.workspace.locate import config_file, find_root


def desk_for(workspace: str | None, seat: str | None) -> Desk:
    """With no site.yml, the nearest folder upward that has lanes is the workspace."""
    root = find_root(workspace)
    if workspace is None and not config_file(root):
        for top in (root, *root.parents):
            if any((top / folder / REGISTRY).is_file() for folder in FOLDERS.values()):
                return Desk(top, seat)
    return Desk(root, seat)


def find_registry(desk: Desk, project: str | None) -> str:
    known = _known(desk)
    for folder in _here(desk) if project is None else [_named(desk, project)]:
        if fold(folder) in known:
            return known[fold(folder)]
    if project is not None or not known:
        raise TeaPartyError("no lanes are kept there\n  help: start with `teaparty lanes init`")
    if len(known) > 1:
        raise UsageError(
            f"several projects have lanes\n  help: with --project, {suggest('', known)}"
        )
    return next(iter(known.values()))


def registry_to_start(desk: Desk, project: str | None, language: str | None) -> str:
    """The registry that the project has, else the place for one."""
    known, view = _known(desk), desk.view()
    homes = {*known, *(fold(one.folder) for one in view.projects)}
    nearest = next((folder for folder in _here(desk) if fold(folder) in homes), "")
    folder = nearest if project is None else _named(desk, project)
    language = language or ("zh" if view.settings.language.startswith("zh") else "en")
    return known.get(fold(folder)) or note_path(f"{folder}/{FOLDERS[language]}/{REGISTRY}")


def _known(desk: Desk) -> dict[str, str]:
    return {fold(project_of(path)): path for path in registries(desk.view())}


def _here(desk: Desk) -> list[str]:
    with suppress(UsageError):
        return list(folders_above(f"{desk.path_of('.')}/{REGISTRY}"))
    return [""]


def _named(desk: Desk, typed: str) -> str:
    """A project's id, or a folder of the view. A hidden folder is answered as a missing one."""
    view = desk.view()
    folders = {fold(top): top for path in view.notes for top in folders_above(path)} | {"": ""}
    names = folders | {fold(project.id): project.folder for project in view.projects}
    places = [note_path(typed)] if typed != "." and not Path(typed).is_absolute() else []
    with suppress(UsageError):
        places.append(note_path(desk.path_of(typed)))
    if (found := next((names[fold(p)] for p in places if fold(p) in names), None)) is None:
        raise TeaPartyError(
            f"no project is called {quoted(typed)}\n"
            "  help: give a project's id, or a folder that holds a note"
        )
    return found
