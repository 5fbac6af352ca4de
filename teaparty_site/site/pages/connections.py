"""What stands under a note: its relations, facts and backlinks. Long lists get their own pages."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from teaparty_site.base.names import NotePath
from teaparty_site.site.addresses import ROOT
from teaparty_site.site.context import Site
from teaparty_site.site.page import Crumb, Pages
from teaparty_site.site.pages.listing import listed
from teaparty_site.site.pages.rows import backlink_rows, fact_rows, relation_rows
from teaparty_site.site.words import counted
from teaparty_site.view import End

SHOWN = 30  # of each list, so that a page does not grow with the vault

_TITLES = {"relations": "typed_relations", "drawn": "facts_from_note", "backlinks": "backlinks"}

Draw = Callable[[Sequence[Any]], str]


def connections(site: Site, end: End) -> str:
    html = ""
    for name, items, draw in _lists(site, end):
        more = ""
        if len(items) > SHOWN:
            words = counted(site.words, "see_all_n", len(items))
            more = f'<a class="tp-more" href="{ROOT}{_url(site, name, end)}">{words}</a>'
        html += (
            f'<section class="tp-section tp-{name}-section"><h2>{site.words[_TITLES[name]]} '
            f'<span class="tp-count">{len(items):,}</span></h2>'
            f"{draw(items[:SHOWN])}{more}</section>"
        )
    return html


def connection_pages(site: Site) -> Pages:
    crowded = {end for end, found in site.related.items() if len(found) > SHOWN}
    for lists in (site.links.backlinks, site.facts_from):
        crowded.update(End("note", path) for path, found in lists.items() if len(found) > SHOWN)
    for end in sorted(end for end in crowded if end.kind != "fact"):
        owner = site.view.notes[NotePath(end.name)].title if end.kind == "note" else end.name
        crumbs = [Crumb(owner, site.addresses.node(*end))]
        for name, items, draw in _lists(site, end):
            if len(items) > SHOWN:
                title = f"{site.words[_TITLES[name]]} · {owner}"
                yield from listed(site, _url(site, name, end), title, items, draw, crumbs=crumbs)


def _lists(site: Site, end: End) -> Iterator[tuple[str, Sequence[Any], Draw]]:
    if related := site.related.get(end):
        yield "relations", related, partial(relation_rows, site)
    if end.kind == "note":
        if facts := site.facts_from.get(NotePath(end.name)):
            yield "drawn", facts, partial(fact_rows, site, on=end)
        if backlinks := site.links.backlinks.get(NotePath(end.name)):
            yield "backlinks", backlinks, partial(backlink_rows, site, NotePath(end.name))


def _url(site: Site, name: str, end: End) -> str:
    return f"-/{name}/{site.addresses.node(*end)}"
