"""Dispatch requests by state, each with its mode, approval and result."""

from collections.abc import Sequence

from teaparty_site.protocols.dispatch.ledger import Ledger, Request
from teaparty_site.site.board import Board
from teaparty_site.site.context import Site
from teaparty_site.site.page import Crumb, Page, Pages
from teaparty_site.site.pages.listing import listed, tally

_COLUMNS = {
    "requested": ("requested",),
    "under_way": ("approved", "running"),
    "unreviewed": ("unreviewed",),
    "reviewed": ("accepted", "rejected"),
}
_A_COLUMN = 12


def _pages(site: Site) -> Pages:
    requests, title = Ledger(site.view).requests, site.words["place_dispatch"]
    columns = {
        name: [r for r in requests if r.state in states] for name, states in _COLUMNS.items()
    }

    def cards(shown: Sequence[Request]) -> str:
        return site.render("boards/dispatch_cards.html", requests=shown)

    def page() -> Page:
        about = tally(site, n_requests=len(requests))
        html = site.render(
            "boards/dispatch.html", about=about, columns=columns, most=_A_COLUMN, url=BOARD.url
        )
        return Page(title, html, kind="board")

    yield BOARD.url, page
    for name, found in columns.items():
        if len(found) > _A_COLUMN:
            url, crumbs = f"{BOARD.url}{name}/", [Crumb(title, BOARD.url)]
            yield from listed(
                site, url, site.words[f"dispatch_{name}"], found, cards, crumbs=crumbs
            )


BOARD = Board("dispatch", lambda view: bool(Ledger(view).requests), _pages)
