"""The folders of a view. One exists only where the seat reads a note below it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from teaparty_site.base.names import NotePath, fold, folder_of, folders_above, name_of, stem_of
from teaparty_site.view import View

_NUMBER = re.compile(r"[0-9]+")


@dataclass
class Folder:
    path: str
    children: list["Folder | NotePath"] = field(default_factory=list)  # in the navigation's order
    total: int = 0  # notes at any depth

    @property
    def name(self) -> str:
        return name_of(self.path)

    @cached_property
    def folders(self) -> list["Folder"]:
        return [child for child in self.children if isinstance(child, Folder)]

    @cached_property
    def notes(self) -> list[NotePath]:
        return [child for child in self.children if not isinstance(child, Folder)]


def natural(name: str) -> str:
    """A sort key under which `2` comes before `10`."""
    return _NUMBER.sub(lambda number: number[0].zfill(12), fold(name))


def folder_tree(
    view: View,
    originals: Mapping[NotePath, NotePath],
    paths: Iterable[NotePath],
    language: str = "",
) -> dict[str, Folder]:
    """The folders of these notes. `originals` gives, for each translation, what it translates.

    A folder named after `language`, such as `zh/`, gives its place to what it holds.
    """
    tree = {"": Folder("")}
    by_folder: dict[str, list[NotePath]] = {}
    for path in paths:
        by_folder.setdefault(folder_of(path), []).append(path)
    for parent, notes in by_folder.items():
        for above in folders_above(parent + "/"):
            tree.setdefault(above, Folder(above)).total += len(notes)
        tree[parent].children += notes
    for folder in sorted(tree.values(), key=lambda folder: -len(folder.path))[:-1]:
        is_unwrapped = fold(folder.name) == fold(language)
        tree[folder_of(folder.path)].children += folder.children if is_unwrapped else [folder]
    order = Order(view, originals)
    for folder in tree.values():
        folder.children.sort(key=order.key)
    return tree


def reading_order(folder: Folder) -> Iterator[NotePath]:
    """The notes from the top of the navigation to its foot, but for the protocol's own files."""
    for child in folder.children:
        if not isinstance(child, Folder):
            yield child
        elif not child.name.startswith("."):
            yield from reading_order(child)


class Order:
    """Among siblings: what `order:` lists, then folders, notes, and last `.teaparty`.

    A translation, and its folder, sort as the original does, unless `order:` lists them.
    """

    def __init__(self, view: View, originals: Mapping[NotePath, NotePath]) -> None:
        self._notes = view.notes
        entries = dict.fromkeys(fold(path).removesuffix(".md") for path in view.settings.order)
        self._ranks = {entry: rank for rank, entry in enumerate(entries)}
        self._models: dict[str, str] = {}
        for path, original in originals.items():
            self._models[path] = original
            for ours, theirs in zip(folders_above(path), folders_above(original), strict=False):
                if ours and theirs:
                    self._models.setdefault(ours, theirs)

    def is_used(self) -> bool:
        """Whether `order:` lists anything that the seat reads."""
        paths = (path for note in self._notes for path in (note, *folders_above(note)))
        return bool(self._ranks) and any(self._rank(path) < len(self._ranks) for path in paths)

    def key(self, child: Folder | NotePath) -> tuple[int, int, str, str]:
        path = child.path if isinstance(child, Folder) else child
        model = self._models.get(path, path)
        if (rank := self._rank(path)) == len(self._ranks):
            rank = self._rank(model)
        if isinstance(child, Folder):
            return rank, 2 if child.name.startswith(".") else 0, natural(name_of(model)), path
        name = stem_of(model)  # a file may be numbered to set its place
        title = name if name[:1].isdigit() else self._notes[NotePath(model)].title
        return rank, 1, natural(title), path

    def _rank(self, path: str) -> int:
        ranks = self._ranks
        return ranks.get(fold(path).removesuffix(".md"), len(ranks)) if ranks else 0
