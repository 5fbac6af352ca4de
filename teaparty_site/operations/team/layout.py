"""Find a team, or lay one out."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import fold, folder_of, folders_above, name_of, note_path
from teaparty_site.operations.changes import ended, unless_there
from teaparty_site.operations.desk import Desk
from teaparty_site.operations.team.texts import POINTER, starter
from teaparty_site.protocols.team.model import Team, teams_in


def _start(desk: Desk, project: str | None) -> str:
    """The folder that `project` names, else the current one, else the root."""
    if project is None:
        try:
            return desk.path_of(Path.cwd())
        except UsageError:
            return ""
    for known in desk.view().projects:
        if fold(project) in (fold(known.id), fold(name_of(known.folder))):
            return known.folder
    return desk.path_of(project) if Path(project).is_absolute() else note_path(project)


def find_team(desk: Desk, project: str | None) -> Team:
    teams = {folder_of(team.folder): team for team in teams_in(desk.view())}
    start = _start(desk, project)
    for folder in (start, *folders_above(start)) if project is None else (start,):
        if folder in teams:
            return teams[folder]
    named = [
        team
        for folder, team in teams.items()
        if project is None or fold(start) in (fold(name_of(folder)), fold(team.folder))
    ]
    if len(named) == 1:
        return named[0]
    if named:
        raise UsageError(
            f"there are several teams\n  help: give --project one of {', '.join(teams)}"
        )
    where = "here" if project is None else f"in {quoted(project)}"
    raise UsageError(f"there is no team {where}\n  help: start one with `teaparty team init`")


def init_team(
    desk: Desk, project: str | None, chinese: bool, parts: Sequence[str]
) -> dict[str, bool]:
    """Each file, and whether it was written. Nothing that is there is lost."""
    top = _start(desk, project)
    if project is None:
        projects = {known.folder for known in desk.view().projects}
        top = next((f for f in (top, *folders_above(top)) if f in projects), top)
    changes = {path: partial(unless_there, text) for path, text in starter(chinese, parts).items()}
    changes["CLAUDE.md"] = partial(_pointing, POINTER[chinese])
    changes[".gitignore"] = partial(_ignoring, "/team/\n")
    changes = {note_path(f"{top}/{path}"): change for path, change in changes.items()}
    for path in changes:
        desk.require("write", path)
        desk.place_of(path)
    return {path: desk.edit(path, change) for path, change in changes.items()}


def _pointing(pointer: str, text: str | None) -> str:
    if not text:
        return pointer
    return text if "team/TEAM.md" in text else f"{ended(text)}\n{pointer}"


def _ignoring(entry: str, text: str | None) -> str:
    there = any(line.strip().strip("/") == "team" for line in (text or "").split("\n"))
    return ended(text or "") + entry if not there else text or ""
