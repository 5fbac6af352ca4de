"""The graph explorer, and the small graph beside each note."""

from teaparty_site.site.context import Site
from teaparty_site.site.page import Files, Pages
from teaparty_site.view import Note


def graph_pages(site: Site) -> Pages:
    yield from ()


def graph_files(site: Site) -> Files:
    yield from ()


def local_graph(site: Site, note: Note) -> str:
    return ""
