"""The files that search in the browser reads."""

from teaparty_site.site.context import Site
from teaparty_site.site.page import Files


def search_files(site: Site) -> Files:
    yield from ()
