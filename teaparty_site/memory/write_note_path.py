"""Where an agent may write a note."""

import re

from teaparty_site.base import limits
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import NotePath, ending_of, fold, folders_above, note_path
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.registry import protocols
from teaparty_site.workspace.files import kind_of
from teaparty_site.workspace.misplaced_policy import resembles_home
from teaparty_site.workspace.scan import SKIP_MARKERS, SKIPPED_NAMES

_UNFIT = re.compile(r'^[/\\~]|[\x00-\x1f\x7f<>:"|?*]|[. ][/\\]|[/\\] ')
# Of what a `.teaparty` folder holds, these are memory. The rest is policy, or kept by a command.
_MEMORY = re.compile(r"(?:^|/)\.teaparty/(?=memory/|inbox/)")
_PROTOCOL = re.compile(r"projects/[^/]+/protocol\.md")


def new_path(actor: ActingSeat, typed: str) -> NotePath:
    """The path for a new note, in the letter case of the folders that the seat knows."""
    typed = typed.strip().removeprefix("./")
    path, view = note_path(typed), actor.view()
    if not path or _UNFIT.search(typed) or typed.endswith("/"):
        raise TeaPartyError(
            f"{quoted(typed, 200)} is no path for a note\n"
            "  help: give one from the workspace's root, as in ideas/tea.md, without .. or <>:\"|?*"
        )
    if kind_of(path, actor.decisions().workspace.config) in ("other", "asset") and not re.fullmatch(
        "[a-z]{1,5}", ending_of(path)
    ):
        path = NotePath(f"{path}.md")
    known = {fold(one): one for note in view.notes for one in (note, *folders_above(note))}
    spelt = ""
    for part in path.split("/"):
        spelt = f"{spelt}/{part}" if spelt else part
        spelt = known.get(fold(spelt), spelt)
    return NotePath(spelt)


def check_path(actor: ActingSeat, path: NotePath) -> None:
    """Refuse what is no plain note, and a place whose files the workspace does not read."""
    folded = fold(path)
    if not folded.endswith(".md") or folded.endswith(".excalidraw.md"):
        raise TeaPartyError(f"{path} is no Markdown note\n  help: give a path that ends in .md")
    *folders, name = _MEMORY.sub("/", folded, count=1).split("/")
    if (
        any(part.startswith(".") for part in (*folders, name))
        or any(resembles_home(part) and fold(part) != "teaparty" for part in folders)
        or _PROTOCOL.fullmatch(folded)
        or any(protocol.instructs_agents(folded) for protocol in protocols())
    ):
        raise TeaPartyError(
            f"{path} is a place for policy, agents' instructions or a command's own files\n"
            "  help: ask the user to edit it; in .teaparty/, write only memory/ and inbox/"
        )
    actor.require("write", path)
    excluded, above = (
        actor.decisions().workspace.config.excluded,
        [*filter(None, folders_above(path))],
    )
    actor.place_of(path)
    tops = actor.decisions().workspace.outside
    if (
        excluded(path)
        or len(above) > limits.FOLDER_DEPTH
        or any(part in SKIPPED_NAMES or part in SKIP_MARKERS for part in path.split("/"))
        or any(excluded(f"{folder}/") and not folder.endswith("/.teaparty") for folder in above)
        or any(
            (actor.place_of(folder) / marker).exists()
            for folder in above
            if folder not in tops
            for marker in SKIP_MARKERS
        )
    ):
        raise TeaPartyError(
            f"the workspace leaves out {path}, so nobody could read it\n"
            "  help: choose a folder that holds notes"
        )
