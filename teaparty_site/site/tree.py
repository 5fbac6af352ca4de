"""The folders of a view. One exists only where the seat reads a note below it."""

import re
from dataclasses import dataclass, field

from teaparty_site.base.names import NotePath, fold, folder_of, folders_above, name_of, stem_of
from teaparty_site.view import Note, View

_NUMBER = re.compile(r"[0-9]+")


@dataclass
class Folder:
    path: str
    folders: list["Folder"] = field(default_factory=list)
    notes: list[NotePath] = field(default_factory=list)
    total: int = 0  # notes at any depth

    @property
    def name(self) -> str:
        return name_of(self.path)


def natural(name: str) -> str:
    """A sort key under which `2` comes before `10`."""
    return _NUMBER.sub(lambda number: number[0].zfill(12), fold(name))


def _place(note: Note) -> str:
    """A note's sort key: its title, unless its file is numbered to set its place."""
    name = stem_of(note.path)
    return natural(name if name[:1].isdigit() else note.title)


def folder_tree(view: View) -> dict[str, Folder]:
    tree = {"": Folder("")}
    by_folder: dict[str, list[NotePath]] = {}
    for path in view.notes:
        by_folder.setdefault(folder_of(path), []).append(path)
    for parent, notes in by_folder.items():
        for above in folders_above(parent + "/"):
            tree.setdefault(above, Folder(above)).total += len(notes)
        tree[parent].notes = sorted(notes, key=lambda path: _place(view.notes[path]))
    for folder in sorted(tree, key=lambda path: (natural(path), path)):
        if folder:
            tree[folder_of(folder)].folders.append(tree[folder])
    return tree
