"""A seat's home page."""

from heapq import nlargest

from teaparty_site.site.context import Site
from teaparty_site.site.page import Page, Pages


def home_pages(site: Site) -> Pages:
    def page() -> Page:
        recent = nlargest(12, site.view.notes.values(), key=lambda note: note.date)
        html = site.render("home.html", folders=site.tree[""].folders[:24], recent=recent)
        return Page(site.words["home"], html, kind="home")

    yield "", page
