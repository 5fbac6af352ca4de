"""A page before it is put in its frame."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from teaparty_site.site.addresses import numbered

T = TypeVar("T")


class Crumb(NamedTuple):
    title: str
    url: str


class Section(NamedTuple):
    level: int
    title: str
    id: str


class Page(NamedTuple):
    title: str
    html: str  # links start with ROOT
    kind: str = "list"
    description: str = ""
    crumbs: Sequence[Crumb] = ()
    contents: Sequence[Section] = ()
    path: str = ""  # the note, or the folder with a closing slash, that the page stands for
    needs: frozenset[str] = frozenset()
    aside: str = ""  # HTML that stands beside the text, or under it on a narrow screen
    language: str = ""  # a language tag; the site's, if empty


# Pages and files are made on demand, so that a preview renders only what is asked for.
Pages = Iterator[tuple[str, Callable[[], Page]]]
Files = Iterator[tuple[str, Callable[[], bytes]]]


class Pager(NamedTuple):
    urls: list[str]
    current: int

    @property
    def shown(self) -> list[int]:
        """The first and last page, and those near this one."""
        near = range(max(self.current - 3, 0), min(self.current + 4, len(self.urls)))
        return sorted({0, *near, len(self.urls) - 1})


def paged(url: str, items: Sequence[T], size: int) -> Iterator[tuple[str, Sequence[T], Pager]]:
    """A long list in pages. An empty one still has its first page."""
    urls = [numbered(url, page) for page in range(max(1, -(-len(items) // size)))]
    for page, address in enumerate(urls):
        yield address, items[page * size : (page + 1) * size], Pager(urls, page)
