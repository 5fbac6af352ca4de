"""Pages that list notes: by folder and by tag."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from teaparty_site.base.names import folder_of, folders_above, name_of
from teaparty_site.graph.project_memory import newest_first
from teaparty_site.site.addresses import TAGS
from teaparty_site.site.context import Site
from teaparty_site.site.page import Crumb, Pages
from teaparty_site.site.pages.listing import listed, quoting, tally
from teaparty_site.site.pages.rows import fact_rows, note_rows
from teaparty_site.site.tree import Folder, reading_order
from teaparty_site.view import Fact, Note

_NESTED_SHOWN = 24


class Chip(NamedTuple):
    title: str
    url: str
    total: int


def tag_chip(site: Site, key: str, short: bool = False) -> Chip:
    tag = site.knowledge.tags[key]
    title = name_of(tag.name) if short else f"#{tag.name}"
    return Chip(title, site.addresses.tags[key], len(tag.notes) + len(tag.facts))


def folder_pages(whole: Site) -> Pages:
    for path, folder in whole.tree.items():
        site = whole.speaking(whole.languages.shared_by(reading_order(folder))) if path else whole
        items: list[Folder | Note] = [*folder.folders, *(site.view.notes[p] for p in folder.notes)]
        yield from listed(
            site,
            site.addresses.folders[path],
            folder.name or site.words["folders"],
            items,
            partial(_mixed, site),
            crumbs=site.crumbs(path),
            about=tally(site, n_notes=folder.total),
            lead=partial(_project_lead, site, path),
            path=path and f"{path}/",
        )


def tag_pages(site: Site) -> Pages:
    tags = site.knowledge.tags
    nested: dict[str, list[str]] = {}
    for key in tags:
        nested.setdefault(folder_of(key), []).append(key)

    def index(keys: Sequence[str]) -> str:
        families = [
            (tag_chip(site, key), [tag_chip(site, k, True) for k in below[:_NESTED_SHOWN]], below)
            for key in keys
            if (below := nested.get(key))
        ]
        single = [tag_chip(site, key) for key in keys if key not in nested]
        return site.render("tags.html", families=families, single=single)

    def under(key: str) -> list[Chip | Note | Fact]:
        notes = sorted(tags[key].notes, key=lambda note: note.date, reverse=True)
        chips = (tag_chip(site, below) for below in nested.get(key, ()))
        return [*chips, *notes, *newest_first(tags[key].facts)]

    title = site.words["tags"]
    if tags:
        about = tally(site, n_tags=len(tags))
        yield from listed(site, TAGS, title, nested.get("", []), index, about=about, size=600)
    for key, tag in tags.items():
        above = reversed([k for k in folders_above(key) if k in tags])
        crumbs = [Crumb(name_of(tags[k].name), site.addresses.tags[k]) for k in above]
        yield from listed(
            site,
            site.addresses.tags[key],
            f"#{tag.name}",
            under(key),
            partial(_mixed, site),
            crumbs=[Crumb(title, TAGS), *crumbs],
            about=tally(site, n_notes=len(tag.notes), n_facts=len(tag.facts)),
        )


def _project_lead(site: Site, folder: str) -> str:
    project = site.memory.projects.get(folder)
    return quoting(site, "project_cards.html", projects=[project]) if project else ""


def _mixed(site: Site, items: Sequence[Chip | Folder | Note | Fact]) -> str:
    notes = [item for item in items if isinstance(item, Note)]
    facts = [item for item in items if isinstance(item, Fact)]
    return site.render(
        "mixed.html",
        tags=[item for item in items if isinstance(item, Chip)],
        folders=[item for item in items if isinstance(item, Folder)],
        notes=notes and note_rows(site, notes),
        facts=facts and fact_rows(site, facts),
    )
