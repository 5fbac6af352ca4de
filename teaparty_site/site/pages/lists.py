"""Pages that list things: folders, tags, facts and subjects."""

from collections.abc import Sequence
from functools import partial

from teaparty_site.site.addresses import FACTS, FACTS_A_PAGE, TAGS
from teaparty_site.site.context import Site
from teaparty_site.site.page import Crumb, Page, Pager, Pages, paged
from teaparty_site.site.tree import Folder
from teaparty_site.view import Fact, Note

_A_PAGE = 300

Item = Folder | Note | Fact


def folder_pages(site: Site) -> Pages:
    for path, folder in site.tree.items():
        items: list[Item] = [*folder.folders, *(site.view.notes[note] for note in folder.notes)]
        title = folder.name or site.words["folders"]
        yield from _listed(site, site.addresses.folders[path], title, items, site.crumbs(path))


def tag_pages(site: Site) -> Pages:
    if site.knowledge.tags:
        yield TAGS, lambda: Page(site.words["tags"], site.render("tags.html"))
    crumbs = [Crumb(site.words["tags"], TAGS)]
    for key, tag in site.knowledge.tags.items():
        items: list[Item] = [*tag.notes, *tag.facts]
        yield from _listed(site, site.addresses.tags[key], f"#{tag.name}", items, crumbs)


def fact_pages(site: Site) -> Pages:
    title = site.words["facts"]
    yield from _listed(site, FACTS, title, list(site.view.facts.values()), (), FACTS_A_PAGE)
    for subject, facts in site.knowledge.subjects.items():
        url = site.addresses.subjects[subject]
        yield from _listed(site, url, subject, facts, [Crumb(title, FACTS)])


def _listed(
    site: Site,
    url: str,
    title: str,
    items: Sequence[Item],
    crumbs: Sequence[Crumb],
    size: int = _A_PAGE,
) -> Pages:
    def page(shown: Sequence[Item], pager: Pager) -> Page:
        html = site.render(
            "list.html",
            title=title,
            folders=[item for item in shown if isinstance(item, Folder)],
            notes=[item for item in shown if isinstance(item, Note)],
            facts=[item for item in shown if isinstance(item, Fact)],
            pager=pager,
        )
        return Page(title, html, crumbs=crumbs)

    for address, shown, pager in paged(url, items, size):
        yield address, partial(page, shown, pager)
