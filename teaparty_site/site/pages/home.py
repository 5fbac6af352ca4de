"""A seat's dashboard, and the full lists behind its panels."""

from collections.abc import Sequence
from functools import partial
from heapq import nlargest

from teaparty_site.base.names import folder_of
from teaparty_site.graph.hubs import hubs, orphans
from teaparty_site.graph.project_memory import Session
from teaparty_site.protocols.dispatch.ledger import FOLDER as LEDGER
from teaparty_site.protocols.lanes.registry import registries
from teaparty_site.protocols.team.model import teams_in
from teaparty_site.site import addresses
from teaparty_site.site.context import Site
from teaparty_site.site.page import Page, Pages
from teaparty_site.site.pages.listing import listed, quoting, tally
from teaparty_site.site.pages.lists import tag_chip
from teaparty_site.site.pages.notes import text_of
from teaparty_site.site.pages.projects import latest_projects
from teaparty_site.site.pages.rows import note_rows
from teaparty_site.site.pages.snippets import opening
from teaparty_site.view import Note

_SHOWN = 6


def home_pages(site: Site) -> Pages:
    def logs(shown: Sequence[Session]) -> str:
        return quoting(site, "sessions.html", sessions=shown)

    words, sessions = site.words, site.memory.sessions
    # Unlinked notes are a chore for those who keep the vault, and no concern of its visitors.
    alone = [] if site.view.is_public else _unlinked(site)
    yield "", partial(_home, site, alone)
    if sessions:
        title, about = words["session_list"], tally(site, n_sessions=len(sessions))
        yield from listed(site, addresses.SESSIONS, title, sessions, logs, about=about, size=30)
    if len(alone) > _SHOWN:
        title, draw = words["orphan_notes"], partial(note_rows, site)
        yield from listed(site, addresses.ORPHANS, title, alone, draw, about=words["orphan_lead"])


def _unlinked(site: Site) -> list[Note]:
    """The files of a team or of lanes are reached through their board."""
    drawn = [*(team.folder for team in teams_in(site.view)), *map(folder_of, registries(site.view))]
    folders = tuple(f"{folder}/" for folder in drawn)
    return [note for note in orphans(site.links) if not note.path.startswith(folders)]


def _home(site: Site, alone: list[Note]) -> Page:
    view, tags = site.view, site.knowledge.tags
    lead = site.memory.note(view.settings.home)
    text = text_of(site, lead) if lead else None
    focus = site.memory.focus
    elsewhere = {lead, focus and focus.note, *(session.note for session in site.memory.sessions)}
    # The dispatch ledger has its board, and would crowd out what people wrote.
    notes = [
        note
        for path, note in view.notes.items()
        if note not in elsewhere and not path.startswith(f"{LEDGER}/")
    ]
    recent = nlargest(_SHOWN, (note for note in notes if note.date), key=lambda note: note.date)
    top_tags = nlargest(24, tags, key=lambda key: len(tags[key].notes))
    html = quoting(
        site,
        "home.html",
        lead=lead,
        text=text,
        urls=addresses,
        shown=_SHOWN,
        projects=latest_projects(site),
        recent_title=site.words["recent" if recent else "start_reading"],
        recent=recent or nlargest(_SHOWN, notes, key=partial(_promise, site)),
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


def _promise(site: Site, note: Note) -> tuple[bool, int, int]:
    """Where no note has a date, a reader starts near the top, with notes that lead somewhere."""
    onward = {*site.links.targets(note)} - {None, note.path}
    return bool(onward), -note.path.count("/"), len(onward)
