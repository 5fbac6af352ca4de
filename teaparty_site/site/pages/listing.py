"""A list of any length, in pages."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from teaparty_site.site.context import Site
from teaparty_site.site.page import Crumb, Page, Pager, Pages, paged
from teaparty_site.site.pages.snippets import linked, opening, unlinked
from teaparty_site.site.words import counted

T = TypeVar("T")


def quoting(site: Site, template: str, **values: object) -> str:
    """Render a template that shows pieces of notes, which it does through `quote`."""
    quote = {f.__name__: partial(f, site) for f in (linked, opening, unlinked)}
    return site.render(template, quote=quote, **values)


def tally(site: Site, **counts: int) -> str:
    """`3 notes · 1 fact`, leaving out what there is none of."""
    return " · ".join(counted(site.words, key, n) for key, n in counts.items() if n)


def listed(
    site: Site,
    url: str,
    title: str,
    items: Sequence[T],
    draw: Callable[[Sequence[T]], str],
    *,
    crumbs: Sequence[Crumb] = (),
    about: str = "",
    lead: Callable[[], str] = str,
    size: int = 200,
    path: str = "",
) -> Pages:
    """`draw` gives the HTML of one page's items, and `lead` what stands above the first page's."""

    def page(shown: Sequence[T], pager: Pager) -> Page:
        html = site.render(
            "list.html",
            title=title,
            about=about,
            lead="" if pager.current else lead(),
            rows=draw(shown) if shown else "",
            pager=pager,
        )
        return Page(
            title, html, description=about, crumbs=crumbs, path=path, language=site.language
        )

    for address, shown, pager in paged(url, items, size):
        yield address, partial(page, shown, pager)
