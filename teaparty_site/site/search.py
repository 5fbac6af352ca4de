"""The files that the browser's search reads. Each begins with a stamp of the numbering."""

import json
from functools import cached_property, partial
from typing import TYPE_CHECKING

from teaparty_site.base.names import digest, fold
from teaparty_site.recall.entries import projects_of
from teaparty_site.recall.shard_entries import Searchable, passages, searchables
from teaparty_site.recall.shard_names import Row, name_files
from teaparty_site.site.context import Site
from teaparty_site.site.guide.pages import searchable_chapters
from teaparty_site.site.page import Files
from teaparty_site.view import Fact, Note

if TYPE_CHECKING:
    from teaparty_site.recall.shards import Shards

FOLDER = "-/search/"
# Characters of text to a file. Fewer files would make a first query download more.
SHARD_SIZE, TEXT_FILE_SIZE = 2_500, 1_800
_SMALL = 30_000  # characters; a site with no more gets one shard and one text file
MOST_SHARDS, MOST_TEXT_FILES = 2047, 3000
NAME_FILE_NOTES = 20  # notes for each file of names
_ENTRY_OVERHEAD = 60  # characters that a title and an address add


class SharedSearch:
    """The entries that seats read alike, and the counts of their terms."""

    def __init__(self) -> None:
        from teaparty_site.recall.shard_counts import TermCounter

        self.entries: dict[Note | Fact, Searchable] = {}
        self.counter = TermCounter(shared=True)


def search_files(site: Site, shared: SharedSearch | None = None) -> Files:
    # Share nothing where links are redacted: a note's words then depend on what else its reader
    # may read, and one seat's entry would give a hidden note's name to another.
    search = _Search(site, None if site.view.settings.dialect.redact else shared)
    yield f"{FOLDER}index.json", search.index
    yield f"{FOLDER}dates.json", search.dates
    yield f"{FOLDER}filters.json", search.filters
    for number in range(search.shard_count):
        yield f"{FOLDER}terms-{number}.bin", partial(search.terms, number)
    for number in range(search.name_count):
        yield f"{FOLDER}names-{number}.json", partial(search.names, number)
    for number in range(search.text_count):
        yield f"{FOLDER}text-{number}.json", partial(search.text, number)


class _Search:
    """Entries are the notes, the guide's chapters, then the facts. Passages run through all."""

    def __init__(self, site: Site, shared: SharedSearch | None) -> None:
        self._site, self._view, self._shared = site, site.view, shared
        size = sum(len(note.document.text) + _ENTRY_OVERHEAD for note in site.view.notes.values())
        size += sum(len(fact.text) + _ENTRY_OVERHEAD for fact in site.view.facts.values())
        self._chapters = searchable_chapters(site)
        size += sum(len(chapter.text) + _ENTRY_OVERHEAD for chapter in self._chapters)
        size = size if size > _SMALL else 0
        # An odd count makes both characters of a CJK pair affect which shard it goes to.
        self.shard_count = min(size // SHARD_SIZE | 1, MOST_SHARDS)
        self.text_count = min(size // TEXT_FILE_SIZE + 1, MOST_TEXT_FILES)
        self.name_count = len(site.view.notes) // NAME_FILE_NOTES + 1

    @cached_property
    def _entries(self) -> list[Searchable]:
        entries = searchables(self._site.links, self._shared.entries if self._shared else {})
        chapters = [Searchable(one.title, (), passages(one.text)) for one in self._chapters]
        notes = len(self._view.notes)
        return [*entries[:notes], *chapters, *entries[notes:]]

    @cached_property
    def _shards(self) -> "Shards":
        from teaparty_site.recall.shards import Shards

        return Shards(
            self._entries, self.shard_count, self._shared.counter if self._shared else None
        )

    @cached_property
    def _stamp(self) -> str:
        """Lets a page that was open during a deploy notice it. Most edits leave it alone."""
        sizes = [len(entry.passages) for entry in self._entries]
        names = [*self._view.notes, *self._view.facts]
        return digest(repr((names, sizes, self.shard_count, self.text_count)), 8)

    @cached_property
    def _passages(self) -> list[tuple[object, ...]]:
        """Title, other names, URL, folder or date, tags, whether superseded, and text."""
        urls = self._site.addresses
        cards = [
            (note.title, urls.notes[path], path.rpartition("/")[0], note.tags[:3], 0)
            for path, note in self._view.notes.items()
        ]
        cards += ((one.title, one.url, one.place, (), 0) for one in self._chapters)
        cards += (
            (fact.subject, urls.facts[name], fact.date, fact.tags[:3], int(any(fact.superseded_by)))
            for name, fact in self._view.facts.items()
        )
        return [
            (title, [name for name in entry.names.split("\n") if name != title], *card, passage)
            for (title, *card), entry in zip(cards, self._entries, strict=True)
            for passage in entry.passages
        ]

    @cached_property
    def _names(self) -> list[list[Row]]:
        """Facts are left out: any number of them may have one subject."""
        named = self._entries[: len(self._entries) - len(self._view.facts)]
        return name_files(enumerate(entry.names for entry in named), self.name_count)

    def _successors(self) -> dict[int, list[int]]:
        facts = self._view.facts
        numbers = {name: n for n, name in enumerate(facts, len(self._entries) - len(facts))}
        return {
            numbers[name]: [numbers[new] for new in fact.superseded_by if new in numbers]
            for name, fact in facts.items()
            if fact.superseded_by
        }

    def names(self, number: int) -> bytes:
        return self._json(self._names[number])

    def index(self) -> bytes:
        sizes = (len(entry.passages) for entry in self._entries)
        return self._json(
            {
                "notes": len(self._view.notes) + len(self._chapters),
                "facts": len(self._view.facts),
                "shards": self.shard_count,
                "texts": self.text_count,
                "names": self.name_count,
                "successors": self._successors(),
                "long": {number: size for number, size in enumerate(sizes) if size > 1},
            }
        )

    def filters(self) -> bytes:
        """The entries of each tag, folder and project. The browser adds those nested under it."""
        spelt: dict[str, str] = {}
        tags: dict[str, list[int]] = {}
        folders: dict[str, list[int]] = {}
        for number, entry in enumerate(self._entries):
            for tag in entry.tags:
                tags.setdefault(spelt.setdefault(fold(tag), tag), []).append(number)
        for number, path in enumerate(self._view.notes):
            if folder := path.rpartition("/")[0]:
                folders.setdefault(folder, []).append(number)
        projects: dict[str, list[int]] = {}
        for number, item in self._numbered():
            for name in dict.fromkeys(filter(None, projects_of(self._view, item))):
                projects.setdefault(name, []).append(number)
        groups = {"tag": tags, "folder": folders, "project": projects}
        return self._json({field: sorted(members.items()) for field, members in groups.items()})

    def dates(self) -> bytes:
        """The entries of each day, in a file of their own: most filters need no dates."""
        days: dict[str, list[int]] = {}
        for number, item in self._numbered():
            if item.date:
                days.setdefault(item.date, []).append(number)
        return self._json(sorted(days.items()))

    def _numbered(self) -> list[tuple[int, Note | Fact]]:
        first_fact = len(self._entries) - len(self._view.facts)
        notes, facts = self._view.notes.values(), self._view.facts.values()
        return [*enumerate(notes), *enumerate(facts, first_fact)]

    def terms(self, number: int) -> bytes:
        return self._stamp.encode() + self._shards.file(number)

    def text(self, number: int) -> bytes:
        return self._json(self._passages[number :: self.text_count])

    def _json(self, data: object) -> bytes:
        text = json.dumps([self._stamp, data], ensure_ascii=False, separators=(",", ":"))
        # Inert even if a host serves the file as HTML.
        return text.replace("<", "\\u003c").encode()
