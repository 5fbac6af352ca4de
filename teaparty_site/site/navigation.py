"""Moving about: one data file for the whole tree, and a short list in each page."""

import json
from collections.abc import Iterator
from functools import lru_cache
from html import escape

from teaparty_site.base.names import NotePath, folder_of
from teaparty_site.registry import protocols
from teaparty_site.site.addresses import FACTS, FOLDERS, GRAPH, PROJECTS, ROOT, TAGS, board_url
from teaparty_site.site.context import Site
from teaparty_site.site.guide.pages import GUIDE
from teaparty_site.site.page import Crumb, Page
from teaparty_site.site.tree import Folder

_NEIGHBOURS = 2  # on each side; a page's frame must not grow with its folder


def navigation_data(site: Site) -> bytes:
    """A folder is `[name, url, children]`, and a note `[title, url]`."""

    def children(folder: Folder) -> list[object]:
        return [
            *([f.name, site.addresses.folders[f.path], children(f)] for f in folder.folders),
            *([site.view.notes[p].title, site.addresses.notes[p]] for p in folder.notes),
        ]

    return json.dumps(children(site.tree[""]), ensure_ascii=False, separators=(",", ":")).encode()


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
    def __init__(self, site: Site) -> None:
        self._site = site
        self._places: dict[str, dict[NotePath, int]] = {}
        places = (
            ("home", "home", "", True),
            ("projects", "place_projects", PROJECTS, site.view.projects),
            *_boards(site, after="projects"),
            ("folders", "folders", FOLDERS, True),
            ("tags", "tags", TAGS, site.knowledge.tags),
            ("facts", "facts", FACTS, site.view.facts),
            ("graph", "place_graph", GRAPH, True),
            *_boards(site, after="graph"),
            ("guide", "place_guide", GUIDE, site.view.settings.protocol_pages),
        )
        self._places_html = "".join(
            f'<li><a data-place="{name}" href="{ROOT}{url}">{site.words[word]}</a></li>'
            for name, word, url, present in places
            if present
        )

    def sidebar(self, page: Page) -> str:
        html = f'<ul class="tp-places">{self._places_html}</ul>'
        if page.path not in self._site.view.notes:
            return html
        folder = self._site.tree[folder_of(page.path)]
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
