"""Find a team, or lay one out."""

from collections.abc import Sequence
from functools import partial

from teaparty_site.base.names import folder_of, note_path
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.locating import ProtocolLocator
from teaparty_site.memory.text_edits import ended, unless_there
from teaparty_site.protocols.team.model import teams_in
from teaparty_site.protocols.team.texts import POINTER, starter

TEAM = ProtocolLocator(
    "team",
    "teaparty team init",
    lambda view: {folder_of(team.folder): team for team in teams_in(view)},
    lambda top: all((top / "team" / name).is_file() for name in ("PARTS.md", "STATUS.md")),
)


def init_team(
    actor: ActingSeat, project: str | None, chinese: bool, parts: Sequence[str]
) -> dict[str, bool]:
    """Each file, and whether it was written. Nothing that is there is lost."""
    top = TEAM.home(actor, project)
    changes = {path: partial(unless_there, text) for path, text in starter(chinese, parts).items()}
    changes["CLAUDE.md"] = partial(_pointing, POINTER[chinese])
    changes[".gitignore"] = partial(_ignoring, "/team/\n")
    changes = {note_path(f"{top}/{path}"): change for path, change in changes.items()}
    for path in changes:
        actor.require("write", path)
        actor.place_of(path)
    return {path: actor.edit(path, change) for path, change in changes.items()}


def _pointing(pointer: str, text: str | None) -> str:
    if not text:
        return pointer
    return text if "team/TEAM.md" in text else f"{ended(text)}\n{pointer}"


def _ignoring(entry: str, text: str | None) -> str:
    there = any(line.strip().strip("/") == "team" for line in (text or "").split("\n"))
    return (text or "") if there else ended(text or "") + entry
