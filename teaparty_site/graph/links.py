"""Resolve links inside one view. A hidden target and a missing one are the same thing here."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, partial

from teaparty_site.base.lookup import Found, Lookup
from teaparty_site.base.names import NotePath
from teaparty_site.graph.arrows import arrow_edges
from teaparty_site.graph.drawings import pictures_of
from teaparty_site.graph.resolver import Names, Resolver
from teaparty_site.notes.document import REDACTED, SLOT, SLOT_OPEN, Document, Ref
from teaparty_site.notes.properties import COVER_KEYS, value_text
from teaparty_site.view import Note, View


class Links:
    def __init__(self, view: View, resolvers: Iterable[Resolver] = ()) -> None:
        """One of `resolvers` is used if it knows exactly this view's names, and no others."""
        self.view = view
        names = Names.of(view)
        self.resolver = next((r for r in resolvers if r.names == names), None) or Resolver(names)
        self.targets = self.resolver.targets

    def find(self, note: NotePath, ref: Ref) -> Found | None:
        return self.resolver.find(note, ref)

    def words(self, note: NotePath, ref: Ref) -> str:
        if self.view.settings.dialect.redact and not ref.label and ref.kind != "tag":
            return ref.words if self.find(note, ref) else REDACTED
        return ref.words

    def plain(self, note: Note, text: str, document: Document | None = None) -> str:
        """Some of a note's plain text, with each slot as this seat may see it."""
        if SLOT_OPEN not in text:
            return text
        refs, pieces = (document or note.document).refs, SLOT.split(text)
        pieces[1::2] = [self.words(note.path, refs[int(number)]) for number in pieces[1::2]]
        return "".join(pieces)

    def property_texts(self, note: Note) -> list[str]:
        """The values of a note's properties as words to search. A cover's address is none."""
        spell = partial(self.words, note.path)
        texts = ((found.key, value_text(found.value, spell)) for found in note.other_properties)
        return [text for key, text in texts if text and not (key in COVER_KEYS and "://" in text)]

    def typed(self) -> Iterator[tuple[NotePath, NotePath, str]]:
        """Each relation that a note's text or a canvas's arrow states: from, to, and its type."""
        notes = self.view.notes
        for path, note in notes.items():
            for index, relation in note.relations:
                if (target := self.targets(note)[index]) and target in notes and target != path:
                    yield path, NotePath(target), relation
        yield from arrow_edges(self.view, self.resolver)

    @cached_property
    def leads(self) -> dict[NotePath, Mapping[NotePath, int]]:
        """For each note, the others that it leads to, each with its first ref that does."""
        return {path: self.resolver.leads(note) for path, note in self.view.notes.items()}

    @cached_property
    def backlinks(self) -> dict[NotePath, list[NotePath]]:
        """For each note that others lead to, those others."""
        backlinks: dict[NotePath, list[NotePath]] = {}
        for source, targets in self.leads.items():
            for target in targets:
                backlinks.setdefault(target, []).append(source)
        return backlinks

    def forget(self) -> None:
        """Give back the memory of all that was worked out. It can be worked out again."""
        self.resolver.forget()
        for name in ("leads", "backlinks"):
            vars(self).pop(name, None)

    @cached_property
    def used_attachments(self) -> frozenset[str]:
        attachments = self.view.attachments
        if not attachments:
            return frozenset()
        used = {path for note in self.view.notes.values() for path in self._files(note)}
        return frozenset(path for path in attachments if path in used)

    @cached_property
    def own_attachments(self) -> frozenset[str]:
        """Those that a note of the seat's own uses. Only these keep their metadata."""
        owned = (self.view.notes[path] for path in self.view.readers)
        return self.used_attachments.intersection(p for note in owned for p in self._files(note))

    def attachments_of(self, note: Note) -> set[str]:
        return {path for path in self._files(note) if path and path in self.view.attachments}

    def _files(self, note: Note) -> tuple[str | None, ...]:
        return self.targets(note) + pictures_of(self.resolver, note)

    @property
    def lookup(self) -> Lookup:
        return self.resolver.lookup
