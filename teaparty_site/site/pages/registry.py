"""Every kind of page."""

from teaparty_site.site.boards import board_pages
from teaparty_site.site.guide.pages import guide_pages
from teaparty_site.site.pages.connections import connection_pages
from teaparty_site.site.pages.facts import fact_pages
from teaparty_site.site.pages.graph import graph_pages
from teaparty_site.site.pages.home import home_pages
from teaparty_site.site.pages.lists import folder_pages, tag_pages
from teaparty_site.site.pages.notes import note_pages
from teaparty_site.site.pages.projects import project_pages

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
