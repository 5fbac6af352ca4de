"""Follow a note that was renamed while its page was open."""

from teaparty_site.site.context import Site
from teaparty_site.view import Note


class Renames:
    """For one seat. It leads only to notes of the seat's present view."""

    def __init__(self) -> None:
        self._served: dict[str, tuple[Note, tuple[str, ...]]] = {}  # with the view's paths then

    def remember(self, site: Site, url: str) -> None:
        for path, note in site.view.notes.items():
            if site.addresses.notes[path] == url:
                self._served[url] = note, site.links.resolver.names.notes

    def new_url(self, site: Site, url: str) -> str | None:
        """Of the note once served at `url`: by its path, else the one new note with its text."""
        if url not in self._served:
            return None
        old, paths = self._served[url]
        if old.path in site.view.notes:
            return site.addresses.notes[old.path]
        known, text = set(paths), old.source.text
        same = [p for p, n in site.view.notes.items() if p not in known and n.source.text == text]
        return site.addresses.notes[same[0]] if len(same) == 1 else None
