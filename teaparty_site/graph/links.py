"""Resolve links inside one view. A hidden target and a missing one are the same thing here."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from teaparty_site.base.lookup import Found, Lookup, Usable
from teaparty_site.base.names import NotePath, fold, folder_of, folders_above
from teaparty_site.markup.document import REDACTED, SLOT, SLOT_OPEN, Document, Ref
from teaparty_site.view import Note, View


class Backlink(NamedTuple):
    source: NotePath
    ref: int  # its place among the source's refs


class Links:
    def __init__(self, view: View) -> None:
        self.view = view
        self._found: dict[tuple[str, str, str | None], Found | None] = {}
        self._usable: dict[str | None, Usable | None] = {}
        self._targets: dict[NotePath, tuple[str | None, ...]] = {}

    def find(self, note: NotePath, ref: Ref) -> Found | None:
        """The note, attachment or folder that `ref` means, as typed in `note`."""
        if ref.kind == "tag":
            return None
        if not ref.target:
            return Found(note)
        key = folder_of(note), ref.target, self.view.scopes.get(note)
        if key not in self._found:
            self._found[key] = self._search(*key)
        return self._found[key]

    def targets(self, note: Note) -> tuple[str | None, ...]:
        """The path that each of a note's refs leads to."""
        if (known := self._targets.get(note.path)) is None:
            found = (self.find(note.path, ref) for ref in note.document.refs)
            known = self._targets[note.path] = tuple([f.path if f else None for f in found])
        return known

    def words(self, note: NotePath, ref: Ref) -> str:
        if self.view.settings.dialect.redact and not ref.label and ref.kind != "tag":
            return ref.words if self.find(note, ref) else REDACTED
        return ref.words

    def plain(self, note: Note, text: str, document: Document | None = None) -> str:
        """Some of a note's plain text, with each slot as this seat may see it."""
        if SLOT_OPEN not in text:
            return text
        refs = (document or note.document).refs

        def words(found: re.Match[str]) -> str:
            return self.words(note.path, refs[int(found[1])])

        return SLOT.sub(words, text)

    def between_notes(self) -> Iterator[tuple[Note, int, NotePath]]:
        """Each ref from one note to another: the source, the ref's place, the target."""
        notes = self.view.notes
        for note in notes.values():
            for index, target in enumerate(self.targets(note)):
                if target and target in notes and target != note.path:
                    yield note, index, NotePath(target)

    @cached_property
    def backlinks(self) -> dict[NotePath, list[Backlink]]:
        """For each note, the first ref to it in each note that has one."""
        backlinks: dict[NotePath, list[Backlink]] = {}
        for note, index, target in self.between_notes():
            found = backlinks.setdefault(target, [])
            if not found or found[-1].source != note.path:
                found.append(Backlink(note.path, index))
        return backlinks

    @cached_property
    def used_attachments(self) -> frozenset[str]:
        attachments = self.view.attachments
        if not attachments:
            return frozenset()
        used = {path for note in self.view.notes.values() for path in self.targets(note)}
        return frozenset(path for path in attachments if path in used)

    @cached_property
    def lookup(self) -> Lookup:
        notes = self.view.notes
        aliases = {path: note.shown.aliases for path, note in notes.items() if note.shown.aliases}
        return Lookup([*notes, *self.view.attachments], aliases)  # type: ignore[arg-type]

    @cached_property
    def _folders(self) -> dict[str, str]:
        parents = sorted({folder_of(path) for path in self.view.notes}, reverse=True)
        return {fold(above): above for f in parents for above in folders_above(f + "/")}

    def _search(self, folder: str, target: str, scope: str | None) -> Found | None:
        usable = self._usable_in(scope)
        found = self.lookup.find(target, folder, usable)
        if found is None and "?" in target:  # `photo.png?raw=true`
            found = self.lookup.find(target.partition("?")[0], folder, usable)
        if found is None and ("/" in target or target in (".", "..")):
            for base in ("",) if target.startswith("/") else (folder, ""):
                path = posixpath.normpath(posixpath.join(base, target.strip("/")))
                if (named := self._folders.get(fold("" if path == "." else path))) is not None:
                    return Found(named + "/")
        return found

    def _usable_in(self, scope: str | None) -> Usable | None:
        if scope not in self._usable:
            attachments = self.view.attachments
            # A note's scope that ends in a slash also admits the files whose scope is "/".
            admitted = {None, scope}
            if scope and scope.endswith("/"):
                admitted |= {scope[:-1], "/"}

            def usable(path: str) -> bool:
                return path not in attachments or attachments[path].scope in admitted

            self._usable[scope] = usable if self._has_scoped_attachments else None
        return self._usable[scope]

    @cached_property
    def _has_scoped_attachments(self) -> bool:
        return any(file.scope is not None for file in self.view.attachments.values())
