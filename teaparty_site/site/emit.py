"""Every file of one seat's site."""

import json
from collections.abc import Callable
from functools import partial
from html import escape

from teaparty_site.base.disk import SITE_MARKER
from teaparty_site.base.names import ending_of
from teaparty_site.site.addresses import ROOT
from teaparty_site.site.bundles import bundle_files
from teaparty_site.site.context import Site
from teaparty_site.site.discovery import discovery_files, head_tags
from teaparty_site.site.frame import frame_for
from teaparty_site.site.gate import gate_files
from teaparty_site.site.headers import FIND_HOME, headers_file
from teaparty_site.site.navigation import Navigation, navigation_data
from teaparty_site.site.page import Files, Page
from teaparty_site.site.pages.every import PAGES
from teaparty_site.site.search import search_files
from teaparty_site.site.svg import inert_svg
from teaparty_site.view import Attachment

Outputs = dict[str, Callable[[], bytes]]

_MARKER_TEXT = b"Built by teaparty. The next build replaces this folder whole.\n"


def site_files(site: Site) -> Outputs:
    """Each file's path in the site, with a function that makes its bytes."""
    outputs: Outputs = dict(_pages(site))
    outputs.update(discovery_files(site, [path.removesuffix("index.html") for path in outputs]))
    for files in (_attachments, bundle_files, search_files):
        outputs.update(files(site))
    outputs["_headers"] = partial(headers_file, site.view.is_public)
    outputs.update((p, partial(bytes, d)) for p, d in frame_for(site.view.settings).assets.items())
    outputs["404.html"] = lambda: site.render("404.html", find_home=FIND_HOME).encode()
    outputs["graph.json"] = partial(_graph, site)
    outputs["-/navigation.json"] = partial(navigation_data, site)
    outputs[SITE_MARKER] = lambda: _MARKER_TEXT
    outputs.update(gate_files(site.view, outputs))
    return outputs


def _pages(site: Site) -> Files:
    view = site.view
    frame, navigation = frame_for(view.settings), Navigation(site)
    seat = escape(
        view.settings.seat_title or (site.words["public"] if view.is_public else view.seat)
    )
    audience = "public" if view.is_public else "private"
    readership = site.words[f"readership_{audience}"]

    def framed(url: str, make: Callable[[], Page]) -> bytes:
        page = make()
        html = frame.fill(
            {
                "title": escape(page.title),
                "description": escape(page.description),
                "content": page.html,
                "kind": page.kind,
                "seat": seat,
                "audience": audience,
                "readership": readership,
                "head": head_tags(site, url, page),
                "aside": page.aside,
                "sidebar": navigation.sidebar(page),
                "crumbs": navigation.breadcrumbs(page),
                "contents": navigation.contents(page),
            }
        )
        return html.replace(ROOT, "../" * url.count("/") or "./").encode()

    for pages in PAGES:
        for url, make in pages(site):
            yield f"{url}index.html", partial(framed, url, make)


def _attachments(site: Site) -> Files:
    for path in sorted(site.links.used_attachments):
        if url := site.addresses.file(path):
            yield url, partial(_attachment, site.view.attachments[path])


def _attachment(attachment: Attachment) -> bytes:
    data = attachment.read()
    return inert_svg(data) if ending_of(attachment.path) == "svg" else data


def _graph(site: Site) -> bytes:
    nodes = [
        {"id": id, "kind": kind, "title": title, "url": site.addresses.node(kind, name)}
        for id, kind, name, title in site.knowledge.nodes.values()
    ]
    edges = [{"source": a, "target": b, "kind": kind} for a, b, kind in site.knowledge.edges]
    graph = {"directed": True, "multigraph": True, "nodes": nodes, "edges": edges}
    return json.dumps(graph, ensure_ascii=False, separators=(",", ":")).encode()
