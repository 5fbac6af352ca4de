"""The session logs that a seat may read."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from teaparty_site.graph.labelled import LogEntry, entries_of
from teaparty_site.view import Note, View

_LOG_FOLDER = re.compile(r"seats/[^/]+/\.teaparty/sessions/")
_PROJECT_MEMORY = re.compile(r"/\.teaparty/memory/(?:progress|decisions)\.md$")
_SESSION = re.compile(
    r"seats/([^/]+)/\.teaparty/sessions/([0-9]{4}-[0-9]{2}-[0-9]{2})(?![0-9])[^/]*\.md", re.I
)


@dataclass(frozen=True)
class Session:
    """One day's log."""

    seat: str
    date: str
    note: Note

    @cached_property
    def entries(self) -> list[LogEntry]:
        """The day's entries, oldest first."""
        return entries_of(self.note)

    @property
    def latest(self) -> LogEntry:
        return self.entries[-1] if self.entries else LogEntry()


def sessions_in(view: View) -> list[Session]:
    """The logs of every seat that this one may read, the latest first."""
    found = [
        Session(named[1], named[2], note)
        for path, note in view.notes.items()
        if (named := _SESSION.fullmatch(path)) and _is_date(named[2])
    ]
    return sorted(found, key=lambda s: (s.date, s.note.path[:-3]), reverse=True)


def log_paths(view: View) -> list[str]:
    return [session.note.path for session in sessions_in(view)]


def is_shared_on_leaving(source: str, path: str, text: str, words: str) -> bool:
    """`session end` writes the same words to a log and to a project, and says who reads them."""
    return bool(_LOG_FOLDER.match(source) and _PROJECT_MEMORY.search(path))


def _is_date(text: str) -> bool:
    try:
        return bool(date.fromisoformat(text))
    except ValueError:
        return False
