"""The artifacts of one `workspace/` folder, and what each was made from."""

import re
from datetime import datetime
from functools import cached_property

from teaparty_site.base.names import NotePath, name_of
from teaparty_site.protocols.handoff.upstream import (
    has_handoff_header,
    name_key,
    upstream_of,
    workspaces,
)
from teaparty_site.protocols.order import Needs, cycles, depths
from teaparty_site.view import Note, View

REQUIRED = ("stage", "author-agent", "version", "status", "upstream")
WORKING_NOTES = ("review-log", "headlines", "punchlines", "final-qc-report")
_CORE = re.compile(
    r"voice-profile|topic-brief|research-dossier|story-bank|outline|final|draft-v([0-9]{1,6})"
)
_TIME = re.compile(r"[T ][0-9]{2}:[0-9]{2}")


def is_core(name: str) -> bool:
    return bool(_CORE.fullmatch(name_key(name)))


def stage_and_version(name: str) -> tuple[str, int]:
    """What a file's name suggests: `draft-v3` is version 3 of the stage `draft`."""
    core = _CORE.fullmatch(name_key(name))
    return ("draft", int(core[1])) if core and core[1] else (name_key(name), 1)


def author_of(note: Note) -> str:
    return note.shown.field("author_agent")


def is_older(note: Note, other: Note) -> bool:
    """Compare `updated`: to the minute if both give comparable times, else to the day."""
    mine, theirs = _moment(note), _moment(other)
    if mine and theirs and bool(mine.tzinfo) == bool(theirs.tzinfo):
        return mine < theirs
    return "" < note.shown.updated < other.shown.updated


def _moment(note: Note) -> datetime | None:
    typed = note.shown.field("updated")
    try:
        return datetime.fromisoformat(typed) if _TIME.search(typed) else None
    except ValueError:
        return None


class Handoff:
    def __init__(self, folder: str, notes: dict[str, Note]) -> None:
        self.folder, self.notes = folder, notes

    def find(self, name: str) -> Note | None:
        return self.notes.get(name_key(name))

    @property
    def is_evident(self) -> bool:
        return any(map(has_handoff_header, self.notes.values()))

    @property
    def has_core_names(self) -> bool:
        """Whether several files have core names. Any folder might hold one `outline`."""
        return set(filter(is_core, self.notes)) not in (set(), {"outline"}, {"final"})

    @cached_property
    def artifacts(self) -> dict[NotePath, Note]:
        return {
            note.path: note
            for key, note in self.notes.items()
            if is_core(key) or (has_handoff_header(note) and key not in WORKING_NOTES)
        }

    @cached_property
    def upstream(self) -> dict[NotePath, list[NotePath]]:
        """The sources of each artifact, and of each working note that an artifact came from."""
        found = {path: upstream_of(note, self.notes) for path, note in self.artifacts.items()}
        return {source: [] for sources in found.values() for source in sources} | found

    def columns(self) -> list[list[NotePath]]:
        """Each note stands after all that it was made from; circles come last."""
        depth, columns = depths(self._needs), dict[int, list[NotePath]]()
        for path in sorted(self.upstream):
            columns.setdefault(depth.get(path, len(self.upstream) + 1), []).append(path)
        return [columns[level] for level in sorted(columns)]

    def circles(self) -> list[list[str]]:
        return cycles(self._needs)

    @property
    def _needs(self) -> Needs:
        return {str(path): self.upstream[path] for path in sorted(self.upstream)}

    def newer_upstream(self, note: Note) -> list[Note]:
        sources = (self.find(name_of(path)) for path in self.upstream.get(note.path, ()))
        return [source for source in sources if source and is_older(note, source)]


def candidates(view: View) -> list[Handoff]:
    return [Handoff(folder, notes) for folder, notes in sorted(workspaces(view).items())]


def handoffs(view: View) -> list[Handoff]:
    """The folders whose headers show that they follow the protocol."""
    return [handoff for handoff in candidates(view) if handoff.is_evident]
