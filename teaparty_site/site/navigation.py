"""Moving about: one data file for the whole tree, and a short list in each page."""

import json
from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from html import escape

from teaparty_site.base.names import NotePath, folder_of
from teaparty_site.registry import protocols
from teaparty_site.site.addresses import FACTS, FOLDERS, GRAPH, PROJECTS, ROOT, TAGS, board_url
from teaparty_site.site.context import Site
from teaparty_site.site.guide.pages import GUIDE
from teaparty_site.site.page import Crumb, Files, Page
from teaparty_site.site.translations import language_switch
from teaparty_site.site.tree import Folder, Order, folder_tree, reading_order

_NEIGHBOURS = 2  # on each side; a page's frame must not grow with its folder
_ALWAYS_SHOWN = ("home", "graph")  # the other places unfold
_DIRECTIONS = (("prev", "previous_note"), ("next", "next_note"))


def navigation_files(site: Site) -> Files:
    for language in (site.languages.default, *site.languages.translated):
        yield _file_of(site, language), partial(navigation_data, site, language)


def _file_of(site: Site, language: str) -> str:
    is_own = language in site.languages.translated
    return f"-/navigation.{language.lower()}.json" if is_own else "-/navigation.json"


def _tree_in(site: Site, language: str) -> dict[str, Folder]:
    """The folders as a reader of one language has them: of a note's versions, only one."""
    languages = site.languages
    if not languages.originals:
        return site.tree
    paths = (path for path in site.view.notes if languages.is_listed(path, language))
    return folder_tree(site.view, languages.originals, paths, language)


def navigation_data(site: Site, language: str) -> bytes:
    """A folder is `[name, url, children]`, and a note `[title, url]`."""

    def children(folder: Folder) -> list[object]:
        return [
            [child.name, site.addresses.folders[child.path], children(child)]
            if isinstance(child, Folder)
            else [site.view.notes[child].title, site.addresses.notes[child]]
            for child in folder.children
        ]

    top = _tree_in(site, language)[""]
    return json.dumps(children(top), ensure_ascii=False, separators=(",", ":")).encode()


@lru_cache(maxsize=64)
def _breadcrumbs(crumbs: tuple[Crumb, ...], label: str) -> str:
    items = "".join(f'<li><a href="{ROOT}{url}">{escape(title)}</a></li>' for title, url in crumbs)
    return f'<nav class="tp-crumbs" aria-label="{label}"><ol>{items}</ol></nav>'


def _boards(site: Site, after: str) -> Iterator[tuple[str, str, str, object]]:
    for protocol in protocols():
        if (board := protocol.board) and board.after == after:
            name = protocol.name
            yield name, f"place_{name}", board_url(name), board.is_in(site.view)


class Navigation:
    """For the pages in one language."""

    def __init__(self, site: Site, language: str) -> None:
        self._site, self._language = site, language
        lead = site.home
        self._lead = lead.path if lead else ""
        twin = site.languages.versions(self._lead).get(language)
        is_elsewhere = twin and twin != self._lead and language != site.languages.default
        self.home = site.addresses.notes[twin] if twin and is_elsewhere else ""
        self._places: dict[str, dict[NotePath, int]] = {}
        places = (
            ("home", "home", self.home, True),
            ("projects", "place_projects", PROJECTS, site.view.projects),
            *_boards(site, after="projects"),
            ("folders", "folders", FOLDERS, True),
            ("tags", "tags", TAGS, site.knowledge.tags),
            ("facts", "facts", FACTS, site.view.facts),
            ("graph", "place_graph", GRAPH, True),
            *_boards(site, after="graph"),
            ("guide", "place_guide", GUIDE, site.view.settings.protocol_pages),
        )
        items = {
            name: f'<li><a data-place="{name}" href="{ROOT}{url}">{site.words[word]}</a></li>'
            for name, word, url, present in places
            if present
        }
        shown = "".join(items.pop(name) for name in _ALWAYS_SHOWN)
        self._places_html = (
            f'<div class="tp-places" data-tree="{_file_of(site, language)}"><ul>{shown}</ul>'
            f"<details><summary>{site.words['more_places']}</summary>"
            f"<ul>{''.join(items.values())}</ul></details></div>"
        )

    @cached_property
    def _tree(self) -> dict[str, Folder]:
        return _tree_in(self._site, self._language)

    @cached_property
    def _sequence(self) -> dict[str, tuple[NotePath | None, NotePath | None]]:
        """Each note's previous and next. Without `order:`, the notes make no sequence."""
        languages = self._site.languages
        if not Order(self._site.view, {}).is_used():
            return {}
        paths = [p for p in reading_order(self._tree[""]) if languages.of(p) == self._language]
        padded = [None, *paths, None]
        return {path: (padded[place], padded[place + 2]) for place, path in enumerate(paths)}

    def previous_and_next(self, page: Page) -> str:
        site, path = self._site, page.path
        links = "".join(
            f'<a rel="{rel}" href="{ROOT}{site.addresses.notes[other]}">'
            f"<small>{site.words[word]}</small> {escape(site.view.notes[other].title)}</a>"
            for (rel, word), other in zip(_DIRECTIONS, self._sequence.get(path, ()), strict=False)
            if other
        )
        label = site.words["previous_and_next"]
        return links and f'<nav class="tp-onward" aria-label="{label}">{links}</nav>'

    def switch(self, page: Page) -> str:
        return language_switch(self._site, self._lead if page.kind == "home" else page.path)

    def sidebar(self, page: Page) -> str:
        html = self._places_html
        if page.path not in self._site.view.notes:
            return html
        folder = self._tree[folder_of(page.path)]
        if folder.path not in self._places:
            self._places[folder.path] = {path: place for place, path in enumerate(folder.notes)}
        place = self._places[folder.path][NotePath(page.path)]
        near = folder.notes[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS + 1]
        links, here = self._site.note_links, page.path
        items = "".join([f"<li{' aria-current=page' * (p == here)}>{links[p]}</li>" for p in near])
        name = escape(folder.name or self._site.words["folders"])
        title = f'<a href="{ROOT}{self._site.addresses.folders[folder.path]}">{name}</a>'
        return f'{html}<div class="tp-nearby">{title}<ul>{items}</ul></div>'

    def breadcrumbs(self, page: Page) -> str:
        if not page.crumbs:
            return ""
        return _breadcrumbs(tuple(page.crumbs), self._site.words["breadcrumbs"])

    def contents(self, page: Page) -> str:
        if len(page.contents) < 2:
            return ""
        top, title = min(section.level for section in page.contents), self._site.words["contents"]
        items = "".join(
            f'<li data-depth="{level - top}"><a href="#{id}">{escape(text)}</a></li>'
            for level, text, id in page.contents
            if level - top < 3
        )
        return (
            '<button class="tp-icon-button tp-toc-button" type="button" '
            f'popovertarget="tp:contents" aria-label="{title}"></button>'
            f'<nav class="tp-toc" id="tp:contents" popover aria-label="{title}">'
            f"<p>{title}</p><ul>{items}</ul></nav>"
        )
