"""The artifacts of one `workspace/` folder, and what each was made from."""

import re
from contextlib import suppress
from datetime import datetime
from functools import cached_property

from teaparty_site.base.names import NotePath, name_of
from teaparty_site.graph.upstream import has_handoff_header, name_key, upstream_of, workspaces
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
    """By `updated`: to the minute if both give comparable times, else to the day."""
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
        """Anyone might call one file `outline` or `final`."""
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
        """For each artifact, and each working note that one was made from."""
        found = {path: upstream_of(note, self.notes) for path, note in self.artifacts.items()}
        return {source: [] for sources in found.values() for source in sources} | found

    @cached_property
    def _depths(self) -> dict[NotePath, int]:
        """Lacks whatever stands in a circle or after one."""
        from graphlib import CycleError, TopologicalSorter

        order, depths = TopologicalSorter(self.upstream), dict[NotePath, int]()
        with suppress(CycleError):
            order.prepare()
        depth = 0
        while ready := order.get_ready():
            depths.update(dict.fromkeys(ready, depth))
            order.done(*ready)
            depth += 1
        return depths

    def columns(self) -> list[list[NotePath]]:
        """Each note stands after all that it was made from; circles come last."""
        columns: dict[int, list[NotePath]] = {}
        for path in sorted(self.upstream):
            columns.setdefault(self._depths.get(path, len(self.upstream)), []).append(path)
        return [columns[depth] for depth in sorted(columns)]

    def circles(self) -> list[list[NotePath]]:
        """Each group of artifacts that are upstream of one another."""
        if len(self._depths) == len(self.upstream):
            return []
        import networkx

        graph: networkx.DiGraph[NotePath] = networkx.DiGraph()
        graph.add_edges_from((path, up) for path, ups in self.upstream.items() for up in ups)
        groups = sorted(map(sorted, networkx.strongly_connected_components(graph)))
        return [group for group in groups if group[1:] or group[0] in self.upstream[group[0]]]

    def newer_upstream(self, note: Note) -> list[Note]:
        sources = (self.find(name_of(path)) for path in self.upstream.get(note.path, ()))
        return [source for source in sources if source and is_older(note, source)]


def candidates(view: View) -> list[Handoff]:
    return [Handoff(folder, notes) for folder, notes in sorted(workspaces(view).items())]


def handoffs(view: View) -> list[Handoff]:
    """The folders whose headers show that they follow the protocol."""
    return [handoff for handoff in candidates(view) if handoff.is_evident]
