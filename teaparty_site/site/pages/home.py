"""A seat's dashboard, and the full lists behind its panels."""

from functools import partial
from heapq import nlargest

from teaparty_site.graph.hubs import hubs, orphans
from teaparty_site.registry import protocols
from teaparty_site.site import addresses
from teaparty_site.site.context import Site
from teaparty_site.site.page import Page, Pages
from teaparty_site.site.pages.listing import listed, quoting
from teaparty_site.site.pages.lists import tag_chip
from teaparty_site.site.pages.notes import text_of
from teaparty_site.site.pages.projects import latest_projects
from teaparty_site.site.pages.rows import note_rows
from teaparty_site.site.pages.snippets import opening
from teaparty_site.view import Note

_SHOWN = 6


def home_pages(site: Site) -> Pages:
    words = site.words
    # Unlinked notes are a chore for those who keep the vault, and no concern of its visitors.
    alone = [] if site.view.is_public else _unlinked(site)
    yield "", partial(_home, site, [] if site.view.settings.is_plain_vault else alone)
    if len(alone) > _SHOWN:
        title, draw = words["orphan_notes"], partial(note_rows, site)
        yield from listed(site, addresses.ORPHANS, title, alone, draw, about=words["orphan_lead"])


def _unlinked(site: Site) -> list[Note]:
    """The orphans, but for those that a reader reaches through a board."""
    folders = tuple(f"{folder}/" for p in protocols() for folder in p.board_folders(site.view))
    return [note for note in orphans(site.links) if not note.path.startswith(folders)]


def _home(site: Site, alone: list[Note]) -> Page:
    view, tags = site.view, site.knowledge.tags
    lead = site.home
    text = text_of(site, lead) if lead else None
    focus = site.memory.focus
    # Logs have their boards, and would crowd out what people wrote.
    logs = {path for protocol in protocols() for path in protocol.logs(view)}
    elsewhere = {lead, focus and focus.note}
    notes = [n for path, n in view.notes.items() if n not in elsewhere and path not in logs]
    notes = [n for n in notes if site.languages.is_listed(n.path, site.languages.default)]
    recent = nlargest(_SHOWN, (note for note in notes if note.date), key=lambda note: note.date)
    top_tags = nlargest(24, tags, key=lambda key: len(tags[key].notes))
    html = quoting(
        site,
        "home.html",
        lead=lead,
        text=text,
        dashboard=view.settings.dashboard or not lead,
        urls=addresses,
        shown=_SHOWN,
        projects=latest_projects(site),
        sections="".join(protocol.home_section(site) for protocol in protocols()),
        recent_title=site.words["recent" if recent else "start_reading"],
        recent=recent or nlargest(_SHOWN, notes, key=partial(_rank_as_start, site)),
        rows=partial(note_rows, site),
        hubs=hubs(site.links, _SHOWN),
        orphans=alone,
        tags=[tag_chip(site, key) for key in top_tags],
    )
    return Page(
        site.words["home"],
        html,
        kind="home",
        description=opening(site, lead) if lead else "",
        needs=text.needs if text else frozenset(),
    )


def _rank_as_start(site: Site, note: Note) -> tuple[bool, int, int]:
    """Where no note has a date, a reader starts near the top, with notes that lead somewhere."""
    onward = {*site.links.targets(note)} - {None, note.path}
    return bool(onward), -note.path.count("/"), len(onward)
