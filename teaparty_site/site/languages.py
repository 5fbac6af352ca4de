"""Each note's language and its translations, among the notes of one view."""

from collections.abc import Iterable

from teaparty_site.base.names import NotePath
from teaparty_site.graph.links import Links
from teaparty_site.notes.document import Ref
from teaparty_site.site.page import Page
from teaparty_site.view import Note

_OWN_NAMES = {
    "en": "English",
    "zh": "中文",
    "zh-Hans": "简体中文",
    "zh-Hant": "繁體中文",
    "zh-TW": "繁體中文",
    "de": "Deutsch",
    "es": "Español",
    "fr": "Français",
    "it": "Italiano",
    "ja": "日本語",
    "ko": "한국어",
    "pt": "Português",
    "ru": "Русский",
}


def _main(tag: str) -> str:
    return tag.partition("-")[0]


def own_name(tag: str) -> str:
    """What a language's speakers call it, or else its tag."""
    return _OWN_NAMES.get(tag) or _OWN_NAMES.get(_main(tag), tag)


def original_of(links: Links, note: Note) -> NotePath | None:
    """The note that `translation_of` names, looked up as a link is."""
    typed = note.shown.translation_of
    found = links.find(note.path, Ref("link", typed)) if typed else None
    is_other_note = found and found.path != note.path and found.path in links.view.notes
    return NotePath(found.path) if found and is_other_note else None


class Languages:
    def __init__(self, links: Links) -> None:
        self._notes, self.default = links.view.notes, links.view.settings.language
        self.originals = {
            path: original
            for path, note in self._notes.items()
            if note.shown.translation_of and (original := original_of(links, note))
        }
        groups: dict[str, list[NotePath]] = {}
        for pair in self.originals.items():
            joined = sorted({path for one in pair for path in groups.get(one, [one])})
            groups.update(dict.fromkeys(joined, joined))
        self._groups = groups
        # `zh` and `zh-CN` are one language, unless some note is written in both.
        self._with_variants = {
            _main(tag)
            for group in groups.values()
            for tags in [{self.tag(path) for path in group}]
            for tag in tags
            if any(other != tag and _main(other) == _main(tag) for other in tags)
        }
        # Each further language that has a navigation of its own.
        self.translated = sorted({self.of(path) for path in groups} - {self.default})

    def tag(self, path: str) -> str:
        """As `<html lang>` gives it."""
        return self._notes[NotePath(path)].shown.lang or self.default

    def of(self, path: str) -> str:
        """The language that a note shares with those that its reader goes on to."""
        tag = self.tag(path)
        return tag if _main(tag) in self._with_variants else _main(tag)

    def of_page(self, page: Page) -> str:
        return self.of(page.path) if page.path in self._notes else page.language or self.default

    def shared_by(self, paths: Iterable[str]) -> str:
        """The language of all these notes; the site's, if they differ."""
        found = set(map(self.of, paths))
        return found.pop() if len(found) == 1 else self.default

    def versions(self, path: str) -> dict[str, NotePath]:
        """By language: the note itself, and its twins. Empty for a note with no twin."""
        if path not in self._groups:
            return {}
        found = {self.of(twin): twin for twin in reversed(self._groups.get(path, ()))}
        return dict(sorted({**found, self.of(path): NotePath(path)}.items()))

    def is_listed(self, path: str, language: str) -> bool:
        """Whether that language's navigation has the note. An untranslated note is in all."""
        versions = self.versions(path)
        best = versions.get(language) or versions.get(self.default)
        return best is None or best == path
