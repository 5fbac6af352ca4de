"""Session logs as a timeline: all of them on their own pages, and the latest on the home page."""

from collections.abc import Sequence

from teaparty_site.protocols.sessions.logs import Session, sessions_in
from teaparty_site.site.addresses import board_url
from teaparty_site.site.context import Site
from teaparty_site.site.page import Pages
from teaparty_site.site.pages.listing import listed, quoting, tally

_URL = board_url("sessions")


def pages(site: Site) -> Pages:
    def timeline(shown: Sequence[Session]) -> str:
        return quoting(site, "sessions.html", sessions=shown, brief=False)

    sessions = sessions_in(site.view)
    title, about = site.words["place_sessions"], tally(site, n_sessions=len(sessions))
    return listed(site, _URL, title, sessions, timeline, about=about, size=30)


def latest_sessions(site: Site) -> str:
    sessions = sessions_in(site.view)
    return quoting(site, "latest_sessions.html", every=sessions, url=_URL) if sessions else ""
