"""What a typed name means among one set of files."""

import posixpath
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from teaparty_site.base.lookup import Found, Lookup
from teaparty_site.base.names import NotePath, fold, folder_of, folders_above
from teaparty_site.notes.document import Ref
from teaparty_site.view import Note, Scope, View


class Names(NamedTuple):
    """All that resolution knows of a view. Views with equal names may share a `Resolver`."""

    notes: tuple[NotePath, ...]
    aliases: Mapping[str, tuple[str, ...]]
    attachments: Mapping[str, Scope | None]  # each with its scope
    scopes: Mapping[NotePath, tuple[Scope, ...]]

    @classmethod
    def of(cls, view: View) -> "Names":
        attachments = {path: file.scope for path, file in view.attachments.items()}
        return cls(
            tuple(view.notes),
            {path: note.shown.aliases for path, note in view.notes.items() if note.shown.aliases},
            attachments,
            view.scopes if any(scope is not None for scope in attachments.values()) else {},
        )


class Resolver:
    def __init__(self, names: Names) -> None:
        self.names = names
        self._anywhere: dict[str, Found | None] = {}  # names that mean the same from any note
        self._found: dict[tuple[str, str, tuple[Scope, ...]], Found | None] = {}
        self._targets: dict[NotePath, tuple[Note, tuple[str | None, ...]]] = {}
        self._leads: dict[NotePath, tuple[Note, dict[NotePath, int]]] = {}
        self._notes = frozenset(names.notes)

    def __reduce__(self) -> tuple[type["Resolver"], tuple[Names]]:
        """A spawned worker is sent the names, and none of what was worked out from them."""
        return Resolver, (self.names,)

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup([*self.names.notes, *self.names.attachments], self.names.aliases)

    def forget(self) -> None:
        """Give back the memory of all that was worked out. It can be worked out again."""
        vars(self).pop("lookup", None)
        for known in (self._anywhere, self._found, self._targets, self._leads):
            known.clear()

    def find(self, note: NotePath, ref: Ref) -> Found | None:
        """The note, attachment or folder that `ref` means, as typed in `note`."""
        target = ref.target
        if ref.kind == "tag":
            return None
        if target in self._anywhere:
            return self._anywhere[target]
        if not target:
            return Found(note)
        if "." in target and note[-7:].lower() == ".canvas" and target in self._notes:
            target = f"/{target}"  # a card names its file from the root, whatever stands nearer
        key = folder_of(note), target, self.names.scopes.get(note, ())
        if key not in self._found:
            sole = self.lookup.sole(target) if "?" not in target and target.strip(".") else None
            if sole is not None and sole not in self.names.attachments:
                return self._anywhere.setdefault(target, Found(sole) if sole else None)
            self._found[key] = self._search(*key)
        return self._found[key]

    def targets(self, note: Note) -> tuple[str | None, ...]:
        """The path that each of a note's refs leads to."""
        known = self._targets.get(note.path)
        if known is None or known[0] is not note:
            path, find = note.path, self.find
            paths = [found.path if (found := find(path, ref)) else None for ref in note.refs]
            known = self._targets[path] = note, tuple(paths)
        return known[1]

    def leads(self, note: Note) -> Mapping[NotePath, int]:
        """The other notes that a note leads to, in order, each with the first ref that does."""
        known = self._leads.get(note.path)
        if known is None or known[0] is not note:
            first: dict[NotePath, int] = {}
            for index, target in enumerate(self.targets(note)):
                if target and target in self._notes:
                    first.setdefault(NotePath(target), index)
            first.pop(note.path, None)
            known = self._leads[note.path] = note, first
        return known[1]

    @cached_property
    def _folders(self) -> dict[str, str]:
        parents = sorted({folder_of(path) for path in self.names.notes}, reverse=True)
        return {fold(above): above for f in parents for above in folders_above(f + "/")}

    def _search(self, folder: str, target: str, scopes: tuple[Scope, ...]) -> Found | None:
        files, admitted = self.names.attachments, (None, *scopes)
        usable = (lambda path: files.get(path) in admitted) if files else None
        found = self.lookup.find(target, folder, usable)
        if found is None and "?" in target:  # `photo.png?raw=true`
            found = self.lookup.find(target.partition("?")[0], folder, usable)
        if found is None and ("/" in target or target in (".", "..")):
            for base in ("",) if target.startswith("/") else (folder, ""):
                path = posixpath.normpath(posixpath.join(base, target.strip("/")))
                if (named := self._folders.get(fold("" if path == "." else path))) is not None:
                    return Found(named + "/")
        return found
