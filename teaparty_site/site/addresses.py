"""Where everything stands in one site.

Notes and folders follow their paths, unless a note has a `permalink`. All that we generate stands
under `-/`, which no note's address can be, so neither displaces the other.
"""

from functools import cached_property, lru_cache

from teaparty_site.base.names import ending_of, fold, name_of
from teaparty_site.base.streams import Content, content_digest
from teaparty_site.graph.knowledge import Knowledge
from teaparty_site.graph.project_memory import newest_first
from teaparty_site.site.attachments import published
from teaparty_site.site.permalinks import Permalinks, grant_permalinks
from teaparty_site.site.slugs import distinct_slugs, note_urls, slug, tree_urls
from teaparty_site.view import Fact

# Stands for the way from a page up to its site's root, so that HTML can be shared among pages.
ROOT = "\ufdd8"
FOLDERS, TAGS, FACTS, SUBJECTS = "-/folders/", "-/tags/", "-/facts/", "-/subjects/"
GRAPH, PROJECTS = "-/graph/", "-/projects/"
ORPHANS = "-/orphans/"
FACTS_A_PAGE = 200

# A browser would run these as part of the site, so they are served as plain text.
_ACTIVE = {"html", "htm", "xhtml", "xht", "shtml", "xml", "xsl", "xslt", "svgz", "js", "mjs", "mht"}


def board_url(protocol: str) -> str:
    return f"-/{protocol}/"


def numbered(url: str, page: int) -> str:
    """The URL of one page, counted from 0, of a long list."""
    return f"{url}-{page + 1}/" if page else url


@lru_cache(maxsize=8)
def _tag_urls(keys: tuple[str, ...]) -> dict[str, str]:
    _, urls = tree_urls(f"{key}/" for key in keys)
    return {key: TAGS + urls[key] for key in keys}


class Addresses:
    """URLs are relative to the site's root, and need no escaping in HTML."""

    def __init__(self, knowledge: Knowledge, same_notes: "Addresses | None" = None) -> None:
        self._knowledge, self._view = knowledge, knowledge.view
        self.notes: dict[str, str]
        self.folders: dict[str, str]
        self.by_path: dict[str, str]  # where each note would stand without a permalink
        self.permalinks: Permalinks
        notes = self._view.notes
        typed: dict[str, str] = {
            p: n.shown.permalink for p, n in notes.items() if n.shown.permalink
        }
        files = [name for name, _ in self._view.settings.hosting.root_files]
        self._asked: object = typed, files
        if same_notes and same_notes._asked == self._asked:
            self.notes, self.folders = same_notes.notes, same_notes.folders
            self.by_path, self.permalinks = same_notes.by_path, same_notes.permalinks
        else:
            self.by_path, folders = note_urls(notes)
            self.permalinks = grant_permalinks(typed, self.by_path, files)
            self.notes = self.by_path | self.permalinks.urls if typed else self.by_path
            taken = {"", *self.by_path.values(), *self.permalinks.urls.values()}
            self.folders = {path: FOLDERS + u if u in taken else u for path, u in folders.items()}
        self._files: dict[str, str | None] = {}

    @cached_property
    def tags(self) -> dict[str, str]:
        """Each tag's URL, by its folded name."""
        return _tag_urls(tuple(self._knowledge.tags))

    def tag(self, name: str) -> str:
        return self.tags[fold(name)]

    @cached_property
    def subjects(self) -> dict[str, str]:
        slugs = distinct_slugs(self._knowledge.subjects)
        return {subject: f"{SUBJECTS}{part}/" for subject, part in slugs.items()}

    @cached_property
    def fact_ids(self) -> dict[str, str]:
        return {name: f"fact-{part}" for name, part in distinct_slugs(self._view.facts).items()}

    @cached_property
    def facts(self) -> dict[str, str]:
        return {
            name: f"{numbered(FACTS, place // FACTS_A_PAGE)}#{self.fact_ids[name]}"
            for place, name in enumerate(fact.id for fact in self.listed_facts)
        }

    @cached_property
    def listed_facts(self) -> list[Fact]:
        """The facts, in the order in which the pages under FACTS list them."""
        return newest_first(self._view.facts.values())

    @cached_property
    def projects(self) -> dict[str, str]:
        """Each project's URL, by its folder."""
        names = {p.folder: p.folder.partition("/")[2] or p.folder for p in self._view.projects}
        slugs = distinct_slugs(names.values())
        return {folder: f"{PROJECTS}{slugs[name]}/" for folder, name in names.items()}

    def file(self, path: str) -> str | None:
        """An attachment's URL. None if the file is unreadable or withheld.

        It is made from what is published, so it reveals neither the folder nor removed metadata.
        """
        if path not in self._files:
            ending = slug(ending_of(path))
            ending += ".txt" if ending in _ACTIVE else ""
            name = slug(name_of(path).rpartition(".")[0]) or "file"
            try:
                content = content_digest(self.content(path), 12)
                self._files[path] = f"-/files/{content}-{name}.{ending}"
            except (OSError, ValueError):  # the checks say why
                self._files[path] = None
        return self._files[path]

    def content(self, path: str) -> Content:
        """What stands at an attachment's URL."""
        is_own = path in self._knowledge.links.own_attachments
        return published(self._view.attachments[path], is_own)

    def node(self, kind: str, name: str) -> str:
        if kind == "note":
            return self.notes[name]
        return (self.tags if kind == "tag" else self.facts if kind == "fact" else self.subjects)[
            name
        ]
