"""The `upstream` of a Handoff artifact, as typed relations inside one view."""

import re
from collections.abc import Iterator

from teaparty_site.base.names import NotePath, fold, folder_of, has_no_header, name_of, stem_of
from teaparty_site.view import End, Note, Relation, View

_SEPARATOR = re.compile("[,，、]")
_NOTHING = {"none", "n/a", "-", "—", "无"}


def is_workspace(folder: str) -> bool:
    """Whether a folder is named as Handoff's is. A lane's folder of that name is not."""
    parts = fold(folder).split("/")
    return parts[-1] == "workspace" and parts[-3:-2] != ["lanes"]


def has_handoff_header(note: Note) -> bool:
    keys = {key for key, _ in note.shown.fields}
    return "author_agent" in keys or {"stage", "upstream"} <= keys


def name_key(name: str) -> str:
    """How file names are compared: case and `.md` play no part."""
    return fold(stem_of(name)) if "/" not in name else fold(name)


def upstream_names(note: Note) -> list[str]:
    """The names as typed. Never show one that does not resolve: its note may be hidden."""
    items = note.shown.values("upstream") or ()
    names = (name.strip() for item in items for name in _SEPARATOR.split(item))
    return list(dict.fromkeys(name for name in names if name and fold(name) not in _NOTHING))


def workspaces(view: View) -> dict[str, dict[str, Note]]:
    """Each folder that is named `workspace`, with its notes by `name_key`."""
    found: dict[str, dict[str, Note]] = {}
    for path, note in view.notes.items():
        is_candidate = "workspace/" in path.lower() and not has_no_header(path)
        if is_candidate and is_workspace(folder := folder_of(path)):
            found.setdefault(folder, {}).setdefault(name_key(name_of(path)), note)
    return found


def upstream_of(note: Note, beside: dict[str, Note]) -> list[NotePath]:
    keys = dict.fromkeys(map(name_key, upstream_names(note)))
    return [beside[key].path for key in keys if key in beside]


def upstream_relations(view: View) -> Iterator[Relation]:
    """From each artifact to each note that it was made from."""
    for beside in workspaces(view).values():
        if any(map(has_handoff_header, beside.values())):
            for note in beside.values():
                for path in upstream_of(note, beside):
                    if path != note.path:
                        yield Relation(End("note", note.path), End("note", path), "upstream")
