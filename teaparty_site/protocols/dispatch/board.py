"""Dispatch requests by state, each with its mode, approval and result."""

from collections.abc import Sequence

from markupsafe import Markup

from teaparty_site.base.names import fold
from teaparty_site.protocols.dispatch import REQUESTS
from teaparty_site.protocols.dispatch.ledger import Ledger, Request
from teaparty_site.site.addresses import board_url
from teaparty_site.site.context import Site
from teaparty_site.site.page import Crumb, Page, Pages
from teaparty_site.site.pages.listing import listed, tally
from teaparty_site.site.pages.notes import text_of
from teaparty_site.view import Note, View

_COLUMNS = {
    "requested": ("requested",),
    "under_way": ("approved", "running"),
    "unreviewed": ("unreviewed",),
    "reviewed": ("accepted", "rejected"),
}
_TERMS = (
    *("goal", "project", "provider", "acting_seat", "mode", "scope", "forbidden"),
    *("allowed_tools", "commands", "env", "timeout"),
)
_CARDS_IN_A_COLUMN = 12
_URL = board_url("dispatch")


def has_requests(view: View) -> bool:
    return bool(Ledger(view).requests)


def request_section(site: Site, note: Note) -> str:
    """On a request's own page: its terms, its approval, and its result if the seat reads that."""
    if not fold(note.path).startswith(f"{REQUESTS}/"):
        return ""
    request = next((r for r in Ledger(site.view).requests if r.note.path == note.path), None)
    if request is None:
        return ""
    terms = [(key, value) for key in _TERMS if (value := note.shown.field(key))]
    report = Markup(text_of(site, request.result.note).body) if request.result else ""
    return site.render(
        "dispatch_request.html", request=request, terms=terms, report=report, url=_URL
    )


def pages(site: Site) -> Pages:
    requests, title = Ledger(site.view).requests, site.words["place_dispatch"]
    columns = {
        name: [r for r in requests if r.state in states] for name, states in _COLUMNS.items()
    }

    def cards(shown: Sequence[Request]) -> str:
        return site.render("dispatch_cards.html", requests=shown)

    def page() -> Page:
        about = tally(site, n_requests=len(requests))
        html = site.render(
            "dispatch.html", about=about, columns=columns, most=_CARDS_IN_A_COLUMN, url=_URL
        )
        return Page(title, html, kind="board")

    yield _URL, page
    for name, found in columns.items():
        if len(found) > _CARDS_IN_A_COLUMN:
            url, crumbs = f"{_URL}{name}/", [Crumb(title, _URL)]
            yield from listed(
                site, url, site.words[f"dispatch_{name}"], found, cards, crumbs=crumbs
            )
