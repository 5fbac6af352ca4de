"""The requests and results that a seat may read, and where each request stands."""

import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from teaparty_site.base.names import Seat, digest, fold, has_no_header, stem_of, word
from teaparty_site.protocols.dispatch import FOLDER, REQUESTS, RESULTS
from teaparty_site.protocols.dispatch.modes import DEFAULT_MODE
from teaparty_site.registry import Addition, Limit
from teaparty_site.view import Note, Project, Shown, View

FORMAT = "1"
STATES = ("requested", "approved", "running", "unreviewed", "accepted", "rejected")
REVIEWS = ("accepted", "rejected")
# The keys that are written after a request is digested.
STAMPS = ("approved_at", "approved_digest", "approved_shown", "started_by", "started_at")


class Result(NamedTuple):
    id: str
    note: Note
    request: str  # its id
    project: str
    mode: str
    status: str  # success, failure or timeout, unless written by hand
    review: str  # one of REVIEWS, or empty


class Request(NamedTuple):
    id: str
    note: Note
    project: str
    provider: str
    mode: str
    goal: str
    approved_by: str  # empty, as is `approved_mode`, if the request was edited since
    approved_mode: str
    lapsed: bool  # it was approved, and edited since
    result: Result | None

    @property
    def state(self) -> str:
        if self.result:
            return self.result.review or "unreviewed"
        if self.note.shown.field("started_at"):
            return "running"
        return "approved" if self.approved_by else "requested"


class Ledger:
    """A view's requests and results, each list newest first."""

    def __init__(self, view: View) -> None:
        self.results = [_result(note) for note in _entries(view, RESULTS, "status")]
        newest = {result.request: result for result in reversed(self.results)}
        self.requests = [
            _request(note, newest.get(stem_of(note.path)))
            for note in _entries(view, REQUESTS, "provider")
        ]
        self.unreviewed = [result for result in self.results if not result.review]


def within_project(header: Shown, projects: Mapping[Project, frozenset[Seat]]) -> Limit | None:
    """A request or result is never read more widely than its project is now."""
    named = [project for project in projects if fold(project.id) == fold(header.field("project"))]
    if not named:
        return None
    readers = frozenset(seat for project in named for seat in projects[project])
    return Limit(readers, named[0].protocol, "the ledger follows its project")


def ledger_paths(view: View) -> list[str]:
    return [p for p in view.notes if p.startswith(f"{FOLDER}/") and not has_no_header(p)]


def unreviewed_results(view: View) -> Addition:
    """Dispatch's section of a session's briefing."""
    rows = [
        {"id": r.id, "project": r.project, "status": r.status, "path": r.note.path}
        for r in Ledger(view).unreviewed
    ]
    lines = ["{id}: {project}, {status} ({path})".format_map(row) for row in rows]
    title = "==> Dispatch results that await `teaparty dispatch review` <=="
    return Addition({"unreviewed": rows}, [title, *lines] if rows else [])


def shown_digest(path: str, shown: Shown, body: str) -> str:
    """A digest of what a view shows of a request, by which the board notices an edit.

    A run does not rely on it: it checks the digest of the whole file.
    """
    fields = sorted(field for field in shown.fields if field[0] not in STAMPS)
    return digest(json.dumps([stem_of(path), fields, body.strip()]), 16)


def _entries(view: View, folder: str, key: str) -> list[Note]:
    def found() -> Iterator[Note]:
        for path, note in view.notes.items():
            if note.shown.fields and note.shown.field(key) and fold(path).startswith(f"{folder}/"):
                yield note

    def age(note: Note) -> tuple[str, str, str]:
        name = stem_of(note.path)
        return name[:15], note.shown.field("created_at") or note.shown.field("finished_at"), name

    return sorted(found(), key=age, reverse=True)


def _request(note: Note, result: Result | None) -> Request:
    field = note.shown.field
    holds = field("approved_shown") == shown_digest(note.path, note.shown, note.source.text)
    return Request(
        id=stem_of(note.path),
        note=note,
        project=field("project"),
        provider=word(field("provider")),
        mode=word(field("mode")) or DEFAULT_MODE,
        goal=field("goal"),
        approved_by=field("approved_by") if holds else "",
        approved_mode=word(field("approved_mode")) if holds else "",
        lapsed=bool(field("approved_by")) and not holds,
        result=result,
    )


def _result(note: Note) -> Result:
    field = note.shown.field
    review = word(field("review"))
    return Result(
        id=stem_of(note.path),
        note=note,
        request=field("request"),
        project=field("project"),
        mode=word(field("mode")),
        status=word(field("status")),
        review=review if review in REVIEWS else "",
    )
