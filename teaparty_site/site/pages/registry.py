"""Every kind of page."""

from teaparty_site.registry import protocols
from teaparty_site.site.context import Site
from teaparty_site.site.guide.pages import guide_pages
from teaparty_site.site.page import Pages
from teaparty_site.site.pages.connections import connection_pages
from teaparty_site.site.pages.facts import fact_pages
from teaparty_site.site.pages.graph import graph_pages
from teaparty_site.site.pages.home import home_pages
from teaparty_site.site.pages.lists import folder_pages, tag_pages
from teaparty_site.site.pages.notes import note_pages
from teaparty_site.site.pages.projects import project_pages


def board_pages(site: Site) -> Pages:
    for protocol in protocols():
        if protocol.board and protocol.board.is_in(site.view):
            yield from protocol.board.pages(site)


PAGES = (
    home_pages,
    note_pages,
    connection_pages,
    project_pages,
    folder_pages,
    tag_pages,
    fact_pages,
    board_pages,
    graph_pages,
    guide_pages,
)
