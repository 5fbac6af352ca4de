"""A view as queries see it: files, with their properties and links as values."""

import datetime
from functools import cached_property
from typing import Any

from teaparty_site.base.names import NotePath, ending_of, folder_of, name_of, stem_of
from teaparty_site.graph.links import Links
from teaparty_site.notes.document import REDACTED, Ref
from teaparty_site.notes.properties import PropertyValue
from teaparty_site.query.values import Link, Value


class Vault:
    def __init__(self, links: Links) -> None:
        self.links, self.view = links, links.view
        self.memo: dict[object, Any] = {}  # for what a language works out once for all its queries

    @cached_property
    def files(self) -> dict[str, "File"]:
        """The notes, and the attachments that the site holds, in the order of their paths."""
        paths = sorted([*self.view.notes, *self.links.used_attachments])
        return {path: File(self, path) for path in paths}

    @cached_property
    def attachment_users(self) -> dict[str, list[str]]:
        """For each attachment, the notes that link or embed it."""
        users: dict[str, list[str]] = {path: [] for path in self.links.used_attachments}
        for path, note in self.view.notes.items():
            for target in users.keys() & self.links.targets(note):
                users[str(target)].append(path)
        return users

    @property
    def today(self) -> datetime.date:
        return datetime.date.fromisoformat(self.view.settings.today)

    def link(self, ref: Ref, typed_in: str) -> Link:
        """A hidden target and a missing one give the same link."""
        found = self.links.find(NotePath(typed_in), ref)
        exists = found is not None and found.path in self.files
        if not exists and self.view.settings.dialect.redact:
            return Link(REDACTED, False, "", ref.label or None)
        path = found.path if found and exists else ref.target
        return Link(path, exists, ref.anchor, ref.label or None, ref.kind == "embed")

    def value(self, typed: PropertyValue, typed_in: str) -> Value:
        if isinstance(typed, Ref):
            return self.link(typed, typed_in)
        if isinstance(typed, list):
            return [self.value(item, typed_in) for item in typed]
        if isinstance(typed, dict):
            return {key: self.value(item, typed_in) for key, item in typed.items()}
        return typed


class File:
    """A note or an attachment. Nothing here comes from the disk, which knows of hidden passages."""

    def __init__(self, vault: Vault, path: str) -> None:
        self.vault, self.path = vault, path
        self.note = vault.view.notes.get(NotePath(path))

    @property
    def name(self) -> str:
        return stem_of(self.path) if self.ending == "md" else name_of(self.path)

    @property
    def folder(self) -> str:
        return folder_of(self.path)

    @property
    def ending(self) -> str:
        return ending_of(self.path)

    @property
    def size(self) -> int:
        """Of the text that the seat reads, less white space: hidden passages leave some behind."""
        return len("".join(self.note.source.text.split()).encode()) if self.note else 0

    @property
    def created(self) -> datetime.date | None:
        return _date(self.note.shown.created) if self.note else None

    @property
    def modified(self) -> datetime.date | None:
        return _date(self.note.date) if self.note else None

    @property
    def tags(self) -> tuple[str, ...]:
        """Without `#`."""
        return self.note.tags if self.note else ()

    @cached_property
    def properties(self) -> dict[str, Value]:
        """By their names as typed."""
        seen = self.note.properties if self.note else ()
        return {found.name: self.vault.value(found.value, self.path) for found in seen}

    @cached_property
    def links(self) -> list[Link]:
        """Its links and embeds, those in properties among them."""
        refs = self.note.refs if self.note else ()
        return [self.vault.link(ref, self.path) for ref in refs if ref.kind in ("link", "embed")]

    @cached_property
    def backlinks(self) -> list[Link]:
        if self.note is None:
            return [Link(path) for path in self.vault.attachment_users.get(self.path, ())]
        return [Link(path) for path in self.vault.links.backlinks.get(NotePath(self.path), ())]


def _date(text: str) -> datetime.date | None:
    return datetime.date.fromisoformat(text) if text else None
