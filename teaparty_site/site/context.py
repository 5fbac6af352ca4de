"""All that the pages of one seat's site are made from. Every part derives from the view."""

from copy import copy
from functools import cache, cached_property, partial
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from teaparty_site.base.lazy import Lazy
from teaparty_site.base.names import NotePath, folder_of, folders_above, name_of
from teaparty_site.graph.embeds import Parts
from teaparty_site.graph.knowledge import Knowledge
from teaparty_site.graph.links import Links
from teaparty_site.graph.project_memory import Memory
from teaparty_site.graph.relations import Related, relations_of
from teaparty_site.query.vault import Vault
from teaparty_site.registry import protocols
from teaparty_site.site.addresses import ROOT, Addresses
from teaparty_site.site.languages import Languages
from teaparty_site.site.page import Crumb
from teaparty_site.site.tree import Folder, folder_tree
from teaparty_site.site.words import counted, words_in
from teaparty_site.view import End, Fact, Note, View, interface_language


@cache
def _templates(language: str) -> Environment:
    folders = Path(__file__).parent, *(protocol.folder for protocol in protocols())
    environment = Environment(
        loader=FileSystemLoader([folder / "templates" for folder in folders]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    words = words_in(language)
    environment.globals = {"ROOT": ROOT, "t": words, "count": partial(counted, words)}
    return environment


def compile_templates(language: str) -> None:
    """Compile the templates that nearly every site uses, ahead of their first use."""
    for name in ("parts.html", "list.html", "mixed.html"):
        _templates(language).get_template(name)


class Site:
    def __init__(
        self, view: View, links: Links | None = None, earlier: "Site | None" = None
    ) -> None:
        """Addresses and folders are reused from `earlier`, if paths and titles are the same."""
        self.view = view
        self.links = links or Links(view)
        self.knowledge = Knowledge(self.links)
        self.languages = Languages(self.links)
        self.addresses: Addresses
        if earlier and earlier.links.resolver.names.notes == self.links.resolver.names.notes:
            self.addresses = Addresses(self.knowledge, earlier.addresses)
            pairs = zip(view.notes.values(), earlier.view.notes.values(), strict=True)
            same_titles = all(new is old or new.title == old.title for new, old in pairs)
            same_order = view.settings.order == earlier.view.settings.order
            if (
                same_titles
                and same_order
                and self.languages.originals == earlier.languages.originals
            ):
                self.tree = earlier.tree
        else:
            self.addresses = Addresses(self.knowledge)
        self.parts = Parts()
        self.memory = Memory(view)
        self.note_rows: dict[str, str] = {}  # a note stands in many lists and is drawn once
        self.language = view.settings.language  # of the interface
        self.words = words_in(self.language)
        self._speaking: dict[str, Site] = {}
        self.note_links = Lazy(self._note_link)  # HTML, by path
        self.tag_links = Lazy(self._tag_link)  # HTML, by name
        self._crumbs: dict[str, list[Crumb]] = {}

    @cached_property
    def tree(self) -> dict[str, Folder]:
        return folder_tree(self.view, self.languages.originals, self.view.notes)

    def speaking(self, tag: str) -> "Site":
        """This site, with the interface that goes with a page in that language."""
        language = interface_language(tag)
        if language == self.language:
            return self
        if language not in self._speaking:
            other = self._speaking[language] = copy(self)
            other.language, other.words, other._speaking = language, words_in(language), {}
        return self._speaking[language]

    @cached_property
    def home(self) -> Note | None:
        """The note that opens the home page: the seat's `home`, else one with `permalink: /`."""
        at_the_root = (note for note in self.view.notes.values() if note.shown.permalink == "/")
        return self.memory.note(self.view.settings.home) or next(at_the_root, None)

    @cached_property
    def has_dates(self) -> bool:
        return any(note.date for note in self.view.notes.values())

    @cached_property
    def vault(self) -> Vault:
        return Vault(self.links)

    @cached_property
    def related(self) -> dict[End, list[Related]]:
        return relations_of(self.links)

    @cached_property
    def facts_from(self) -> dict[NotePath, list[Fact]]:
        """The facts drawn from each note, the newest first."""
        drawn: dict[NotePath, list[Fact]] = {}
        for fact in self.addresses.listed_facts:
            if fact.source:
                drawn.setdefault(fact.source, []).append(fact)
        return drawn

    def memo(self, note: Note) -> dict[object, Any]:
        """A cache of the note's text that seats share; a throwaway one if links may be redacted."""
        return {} if note.dialect.redact else note.memo

    def project_of(self, path: str) -> str | None:
        """The folder of the project that holds a note."""
        projects = self.addresses.projects
        return next((f for f in folders_above(path) if f in projects), None) if projects else None

    def folder_title(self, folder: str) -> str:
        """A project's title; for any other folder its path, and for the root the site's name."""
        project = self.memory.projects.get(folder)
        return project.title if project else folder or self.view.settings.name

    def render(self, template: str, **values: object) -> str:
        environment = _templates(self.language)
        return environment.get_template(template).render(values, site=self)

    def link(self, path: str) -> Markup:
        """A link to a note of the view, under its title."""
        return Markup(self.note_links[path])

    def _note_link(self, path: str) -> str:
        url, title = self.addresses.notes[path], escape(self.view.notes[NotePath(path)].title)
        return f'<a class="tp-link" href="{ROOT}{url}">{title}</a>'

    def _tag_link(self, name: str) -> str:
        return f'<a class="tp-tag" href="{ROOT}{self.addresses.tag(name)}">#{escape(name)}</a> '

    def crumbs(self, path: str) -> list[Crumb]:
        """The folders above a note or folder, from the top."""
        if (parent := folder_of(path)) not in self._crumbs:
            folders = reversed([folder for folder in folders_above(path) if folder])
            self._crumbs[parent] = [Crumb(name_of(f), self.addresses.folders[f]) for f in folders]
        return self._crumbs[parent]
