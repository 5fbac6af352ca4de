"""The graph explorer, and the small graph beside each note."""

import json
import math
import re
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
_ROW = 32  # pixels, as in connections.css
_CENTRE = 12
_quoted = cache(quote)
_SPECIAL = re.compile(r"[^\w./-]")

# For each site: its neighbourhoods, and the HTML of each neighbour that has been shown.
_known: WeakKeyDictionary[Site, tuple[Nearby, dict[Neighbour, str]]] = WeakKeyDictionary()


def graph_pages(site: Site) -> Pages:
    yield GRAPH, partial(_explorer, site)


def _explorer(site: Site) -> Page:
    links: Counter[str] = Counter()
    for path, backlinks in site.links.backlinks.items():
        links[path] += len(backlinks)
        links.update(backlinks)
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
    nearby, labels = _known[site]
    shown, total = nearby.around(note, NEIGHBOURS)
    if not shown:
        return ""
    count, words = len(shown), site.words
    rows = [
        start + (labels.get(neighbour) or labels.setdefault(neighbour, _label(site, *neighbour)))
        for start, neighbour in zip(_row_starts(count), shown, strict=True)
    ]
    across = "".join([_arc(count, *pair) for pair in nearby.among(shown)[:CROSS_LINKS]])
    typed = sum([1 for *_, relation in shown if relation])  # these come first
    named, plain = _spokes(count, 0, typed), _spokes(count, typed, count)
    more = f"<span>{counted(words, 'n_more', total - count)}</span>" if total > count else ""
    return (
        f'<nav class="tp-local" aria-label="{words["graph_local"]}"><p>{words["graph_local"]}</p>'
        f'<div><svg width="80" height="{count * _ROW}" aria-hidden="true">'
        f'<path d="{across}"/><path d="{plain}"/><path d="{named}"/>'
        f'<circle cx="{_CENTRE}" cy="{count * _ROW // 2}" r="6"/></svg><ul>{"".join(rows)}</ul>'
        f'</div><p><a href="{ROOT}{GRAPH}#node={_in_fragment(note.path)}">{words["graph_open"]}</a>'
        f"{more}</p></nav>"
    )


def _in_fragment(path: str) -> str:
    """Browsers take other scripts as they are, and quoting those would be slow."""
    return _SPECIAL.sub(lambda found: _quoted(found[0]), path)


def _label(site: Site, kind: str, name: str, arrow: str, relation: str) -> str:
    if kind == "note":
        title = site.view.notes[NotePath(name)].title
    elif kind == "fact":
        title = site.view.facts[name].text[:120]
    else:
        title = f"#{site.knowledge.tags[name].name}" if kind == "tag" else name
    url = ROOT + site.addresses.node(kind, name)
    marked = 'class="tp-link"' if kind == "note" else f'data-kind="{kind}"'
    remark = f"{escape(relation)} {arrow}" if relation else arrow * (kind == "note")
    remark = remark and f"<small>{remark}</small>"
    return f'<a {marked} href="{url}"><span>{escape(title)}</span>{remark}</a></li>'


@cache
def _fan(count: int) -> list[tuple[int, int]]:
    """Where each of so many neighbours stands."""
    heights = range(_ROW // 2, count * _ROW, _ROW)
    return [(round(20 + 22 * math.cos((y - count * _ROW // 2) / 140)), y) for y in heights]


@cache
def _row_starts(count: int) -> list[str]:
    return [f'<li style="--x:{x}px">' for x, _ in _fan(count)]


@cache
def _spokes(count: int, first: int, end: int) -> str:
    start = f"M{_CENTRE} {count * _ROW // 2}Q{_CENTRE + 8}"
    return "".join(f"{start} {y} {x} {y}" for x, y in _fan(count)[first:end])


@cache
def _arc(count: int, first: int, second: int) -> str:
    (x1, y1), (x2, y2) = _fan(count)[first], _fan(count)[second]
    return f"M{x1} {y1}Q{min(x1, x2) - 8 - 3 * (second - first)} {(y1 + y2) // 2} {x2} {y2}"
