"""Each project's lanes: who holds them, what they are at, and what passes between them."""

from teaparty_site.protocols.lanes.model import Lanes
from teaparty_site.protocols.lanes.registry import registries
from teaparty_site.site.board import Board, title_of
from teaparty_site.site.context import Site
from teaparty_site.site.page import Page, Pages
from teaparty_site.site.pages.snippets import linked


def _pages(site: Site) -> Pages:
    def page() -> Page:
        every = [Lanes(site.view, path) for path in registries(site.view)]
        html = site.render("boards/lanes.html", every=every, linked=linked, title_of=title_of)
        return Page(site.words["place_lanes"], html, kind="board")

    yield BOARD.url, page


BOARD = Board("lanes", lambda view: any(registries(view)), _pages)
