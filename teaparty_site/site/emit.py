"""Every file of one seat's site."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from html import escape
from json.encoder import encode_basestring

from teaparty_site.base.disk import SITE_MARKER
from teaparty_site.base.errors import UsageError
from teaparty_site.base.lazy import Lazy
from teaparty_site.base.names import SITE_YML, NotePath
from teaparty_site.site.addresses import ROOT
from teaparty_site.site.bundles import bundle_files
from teaparty_site.site.context import Site
from teaparty_site.site.discovery import discovery_files, head_tags
from teaparty_site.site.frame import Frame, frame_for
from teaparty_site.site.gate import gate_files
from teaparty_site.site.hand_made import hand_made_files
from teaparty_site.site.headers import FIND_HOME, headers_file
from teaparty_site.site.navigation import Navigation, navigation_files
from teaparty_site.site.page import Files, Page
from teaparty_site.site.pages.notes import note_page
from teaparty_site.site.pages.registry import PAGES
from teaparty_site.site.redirects import (
    location,
    redirect_files,
    redirects_of,
    stub_files,
    without_taken,
)
from teaparty_site.site.search import search_files
from teaparty_site.site.translations import alternate_links

Outputs = dict[str, Callable[[], bytes]]

_MARKER_TEXT = b"Built by teaparty. The next build replaces this folder whole.\n"


def site_files(site: Site) -> Outputs:
    """Each file's path in the site, with a function that makes its bytes."""
    outputs: Outputs = dict(_pages(site))
    outputs.update(discovery_files(site, [path.removesuffix("index.html") for path in outputs]))
    for files in (_attachments, hand_made_files, bundle_files, search_files):
        outputs.update(files(site))
    outputs["_headers"] = partial(headers_file, site.view.is_public, bool(site.view.page_files))
    outputs.update((p, partial(bytes, d)) for p, d in frame_for(site.view.settings).assets.items())
    outputs["graph.json"] = partial(_graph, site)
    outputs.update(navigation_files(site))
    outputs[SITE_MARKER] = lambda: _MARKER_TEXT
    _add_root_files(site, outputs)
    _add_redirects(site, outputs)
    outputs.update(gate_files(site, outputs))
    return outputs


def _add_root_files(site: Site, outputs: Outputs) -> None:
    for name, data in site.view.settings.hosting.root_files:
        is_folder = any(path.startswith(f"{name}/") for path in outputs)
        if is_folder or (name in outputs and name != "robots.txt"):
            raise UsageError(
                f"{SITE_YML}: the root file `{name}` has the address of a page\n"
                "  help: rename the file, or the note or folder of that name"
            )
        outputs[name] = partial(bytes, data)


def _add_redirects(site: Site, outputs: Outputs) -> None:
    """And the 404 page, which sends a reader on from the addresses that can have no file."""
    urls = without_taken(redirects_of(site).urls, outputs)
    stubs = stub_files(urls, outputs, site.view.settings.hosting.disk_ignores_case)
    outputs.update(redirect_files(site, urls, stubs))
    rest = [(old, location(url, "./")) for old, url in urls.items() if old not in stubs]
    moved = json.dumps(rest, ensure_ascii=False) if rest else ""
    outputs["404.html"] = lambda: site.render("404.html", find_home=FIND_HOME, moved=moved).encode()


def framed_404(site: Site, url: str) -> bytes:
    """The 404 page with navigation and search, for a server that knows the URL it answers."""
    title, text, home = (site.words[key] for key in ("not_found", "not_found_text", "go_home"))
    html = f'<h1>{title}</h1><p>{text}</p><p><a href="{ROOT}">{home}</a></p>'
    return _framer(site)(url, partial(Page, title, html))


def note_file(site: Site, url: str) -> bytes | None:
    """The page at `url` if it is a note's, made without listing the rest of the site."""
    path = next((path for path, found in site.addresses.notes.items() if found == url), None)
    if path is None:
        return None
    return _framer(site)(url, partial(note_page, site, site.view.notes[NotePath(path)]))


def asset(site: Site, url: str) -> bytes | None:
    """The theme's or a bundle's file at `url`, made without listing the rest of the site."""
    if not url.startswith("-/assets/"):
        return None
    bundled = dict(bundle_files(site)).get(url)
    return frame_for(site.view.settings).assets.get(url) or (bundled() if bundled else None)


def _pages(site: Site) -> Files:
    framed = _framer(site)
    for pages in PAGES:
        for url, make in pages(site):
            yield f"{url}index.html", partial(framed, url, make)


def _framer(site: Site) -> Callable[[str, Callable[[], Page]], bytes]:
    view = site.view
    audience = "public" if view.is_public else "private"

    @cache
    def parts_in(language: str) -> tuple[Frame, Navigation, Mapping[str, str]]:
        local = site.speaking(language)
        frame = frame_for(replace(view.settings, language=local.language))
        return frame, Navigation(local, language), local.words

    def framed(url: str, make: Callable[[], Page]) -> bytes:
        page = make()
        frame, navigation, words = parts_in(site.languages.of_page(page))
        seat = view.settings.seat_title or (words["public"] if view.is_public else view.seat)
        readership = words[f"readership_{audience}"]
        if view.settings.is_plain_vault and not view.settings.seat_title:
            seat, readership = words["personal"], words["readership_personal"]
        return frame.fill(
            {
                "title": escape(page.title),
                "description": escape(page.description),
                "content": page.html,
                "kind": page.kind,
                "seat": escape(seat) if view.settings.badge else "",
                "audience": audience,
                "readership": readership,
                "head": head_tags(site, url, page) + alternate_links(site, page.path),
                "aside": page.aside,
                "sidebar": navigation.sidebar(page),
                "crumbs": navigation.breadcrumbs(page),
                "home": navigation.home,
                "languages": navigation.switch(page),
                "onward": navigation.previous_and_next(page),
                "contents": navigation.contents(page),
            },
            root="../" * url.count("/") or "./",
            language=page.language,
        )

    return framed


def _attachments(site: Site) -> Files:
    for path in sorted(site.links.used_attachments):
        if url := site.addresses.file(path):
            yield url, site.addresses.content(path)


def _graph(site: Site) -> bytes:
    """`graph.json`, joined as text so that each id is encoded once and not for every edge."""
    quoted = Lazy[str, str](encode_basestring)
    aliases = {
        path: f',"aliases":[{",".join(map(encode_basestring, note.shown.aliases))}]'
        for path, note in site.view.notes.items()
        if note.shown.aliases
    }
    listed = ",".join(
        f'{{"id":{quoted[id]},"kind":"{kind}","title":{encode_basestring(title)},'
        f'"url":"{site.addresses.node(kind, name)}"{aliases.get(NotePath(id), "")}}}'
        for id, kind, name, title in site.knowledge.nodes.values()
    )
    edges = ",".join(
        f'{{"source":{quoted[a]},"target":{quoted[b]},"kind":{quoted[kind]}}}'
        for a, b, kind in site.knowledge.plain_edges()
    )
    return f'{{"directed":true,"multigraph":true,"nodes":[{listed}],"edges":[{edges}]}}'.encode()
