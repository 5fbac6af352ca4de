"""Each project's lanes: who holds them, what they are at, and what passes between them."""

from teaparty_site.base.names import folder_of
from teaparty_site.protocols.lanes.model import Lanes
from teaparty_site.protocols.lanes.registry import registries
from teaparty_site.site.addresses import board_url
from teaparty_site.site.context import Site
from teaparty_site.site.page import Page, Pages
from teaparty_site.site.pages.snippets import linked
from teaparty_site.view import View

_URL = board_url("lanes")


def folders(view: View) -> list[str]:
    return [folder_of(path) for path in registries(view)]


def pages(site: Site) -> Pages:
    def page() -> Page:
        every = [Lanes(site.view, path) for path in registries(site.view)]
        html = site.render("lanes.html", every=every, linked=linked)
        return Page(site.words["place_lanes"], html, kind="board")

    yield _URL, page
