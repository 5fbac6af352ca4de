"""The graph explorer, and the small graph beside each note."""

import json
import math
from collections import Counter
from functools import cache, partial
from html import escape
from urllib.parse import quote
from weakref import WeakKeyDictionary

from teaparty_site.base.names import NotePath
from teaparty_site.site.addresses import GRAPH, ROOT
from teaparty_site.site.context import Site
from teaparty_site.site.page import Page, Pages
from teaparty_site.site.pages.graph_nearby import Nearby, Neighbour
from teaparty_site.site.words import counted
from teaparty_site.view import Note

HUBS, NEIGHBOURS, CROSS_LINKS = 30, 10, 12
_ROW = 24  # pixels, as in graph.css
_CENTRE = 12

# For each site: its neighbourhoods, and the HTML of each node that has been shown.
_known: WeakKeyDictionary[Site, tuple[Nearby, dict[tuple[str, str], str]]] = WeakKeyDictionary()


def graph_pages(site: Site) -> Pages:
    yield GRAPH, partial(_explorer, site)


def _explorer(site: Site) -> Page:
    links: Counter[str] = Counter()
    for path, backlinks in site.links.backlinks.items():
        links[path] += len(backlinks)
        links.update(backlink.source for backlink in backlinks)
    html = site.render(
        "graph.html",
        hubs=sorted(links.items(), key=lambda hub: (-hub[1], hub[0]))[:HUBS],
        projects=json.dumps([[p.folder, p.id] for p in site.view.projects], ensure_ascii=False),
    )
    return Page(site.words["graph_title"], html, kind="wide")


def local_graph(site: Site, note: Note) -> str:
    """A fan of edges in SVG. Labels are HTML over it, so that the browser fits them to a column."""
    if site not in _known:
        _known[site] = Nearby(site.links), {}
    nearby, anchors = _known[site]
    shown, total = nearby.around(note, NEIGHBOURS)
    if not shown:
        return ""
    count, words = len(shown), site.words
    rows, edges = [], []
    for (x, _, spoke), neighbour in zip(_fan(count), shown, strict=True):
        key = neighbour.kind, neighbour.name
        anchor = anchors.get(key) or anchors.setdefault(key, _anchor(site, *key))
        rows.append(f'<li style="--x:{x}px">{anchor}{_relation(neighbour)}</a></li>')
        edges.append((bool(neighbour.relation), spoke))
    across = "".join([_arc(count, *pair) for pair in nearby.among(shown)[:CROSS_LINKS]])
    plain = "".join([spoke for typed, spoke in edges if not typed])
    named = "".join([spoke for typed, spoke in edges if typed])
    more = f"<span>{counted(words, 'n_more', total - count)}</span>" if total > count else ""
    return (
        f'<nav class="tp-local" aria-label="{words["graph_local"]}"><p>{words["graph_local"]}</p>'
        f'<div><svg width="80" height="{count * _ROW}" aria-hidden="true">'
        f'<path d="{across}"/><path d="{plain}"/><path d="{named}"/>'
        f'<circle cx="{_CENTRE}" cy="{count * _ROW // 2}" r="6"/></svg><ul>{"".join(rows)}</ul>'
        f'</div><p><a href="{ROOT}{GRAPH}#node={_address_of(note)}">{words["graph_open"]}</a>'
        f"{more}</p></nav>"
    )


def _address_of(note: Note) -> str:
    address: str = note.memo.get("quoted") or note.memo.setdefault("quoted", quote(note.path))
    return address


def _anchor(site: Site, kind: str, name: str) -> str:
    if kind == "note":
        title = site.view.notes[NotePath(name)].title
    elif kind == "fact":
        title = site.view.facts[name].text[:120]
    else:
        title = f"#{site.knowledge.tags[name].name}" if kind == "tag" else name
    url = ROOT + site.addresses.node(kind, name)
    marked = 'class="tp-link"' if kind == "note" else f'data-kind="{kind}"'
    return f'<a {marked} href="{url}"><span>{escape(title)}</span>'


def _relation(neighbour: Neighbour) -> str:
    if neighbour.relation:
        return f"<small>{escape(neighbour.relation)} {neighbour.arrow}</small>"
    return f"<small>{neighbour.arrow}</small>" if neighbour.kind == "note" else ""


@cache
def _fan(count: int) -> list[tuple[int, int, str]]:
    """Where each of so many neighbours stands, and the edge that leads to it."""
    middle, places = count * _ROW // 2, []
    for row in range(count):
        y = row * _ROW + _ROW // 2
        x = round(22 + 42 * math.cos((y - middle) / 105))
        places.append((x, y, f"M{_CENTRE} {middle}Q{_CENTRE + 8} {y} {x} {y}"))
    return places


@cache
def _arc(count: int, first: int, second: int) -> str:
    (x1, y1, _), (x2, y2, _) = _fan(count)[first], _fan(count)[second]
    return f"M{x1} {y1}Q{min(x1, x2) - 8 - 3 * (second - first)} {(y1 + y2) // 2} {x2} {y2}"
