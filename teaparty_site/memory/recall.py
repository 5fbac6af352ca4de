"""Recall, as one seat."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from teaparty_site.base.disk import cache_folder
from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import PUBLIC, NotePath, Seat
from teaparty_site.build.indexes import index_of
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.recall.blocks import NeedsUpdate
from teaparty_site.recall.hits import Results
from teaparty_site.recall.index import Index
from teaparty_site.recall.query import Filter, filter_of, last_day_of, parse
from teaparty_site.view import End, View

if TYPE_CHECKING:
    from teaparty_site.graph.links import Links

_A_DATE = "a year, month or day, such as 2026, 2026-05 or 2026-05-18"
_EXPECTED = {"kind": "note or fact", "since": _A_DATE, "until": _A_DATE}


def recall(
    actor: ActingSeat,
    query: str,
    limit: int = 10,
    *,
    related: bool = False,
    tag: Sequence[str] = (),
    project: str | None = None,
    kind: str | None = None,
    since: str | None = None,
    until: str | None = None,
    as_of: str | None = None,
) -> Results:
    """The best hits in what the seat may read at this moment.

    `related` adds up to `limit` graph neighbours. Only an option can be a `UsageError`.
    """
    given = [("tag", name) for name in ([tag] if isinstance(tag, str) else tag)]
    options = {"project": project, "kind": kind, "since": since, "until": until}
    given += [(name, value) for name, value in options.items() if value]
    asked = parse(query).narrowed(*(_filter(name, value) for name, value in given))
    asked = replace(asked, today=actor.today, as_of=_last_day(as_of) if as_of else "")
    neighbours = partial(_neighbours, actor.parsed_links()) if related else None

    def results(index: Index) -> Results:
        hits = index.search(asked, limit, neighbours)
        return Results(hits, index.suggest(asked), index.meaning.notice())

    try:
        return results(actor.index())
    except NeedsUpdate:
        return results(actor.repaired_index())


def embed_in_background(actor: ActingSeat) -> None:
    """For a process that stays: go on with the vectors that the last query lacked."""
    if vectors := actor.index().meaning.vectors():
        vectors.complete_in_background()


def reindex(root: Path, names: Sequence[str]) -> dict[Seat, View]:
    """Rebuild these seats' indexes, or every seat's, from nothing. Gives what each now holds."""
    from teaparty_site.access.decisions import Decisions
    from teaparty_site.access.seats import seats_named
    from teaparty_site.access.views import view_for
    from teaparty_site.recall.sharing import update_together
    from teaparty_site.workspace.load import Reader

    workspace = Reader(root).load()
    config, decisions = workspace.config, Decisions(workspace)
    seats = seats_named(config, names) or (*config.seats, PUBLIC)
    views = {seat: view_for(decisions, seat) for seat in seats}
    indexes = {index_of(root, seat): view for seat, view in views.items()}
    for index in indexes:
        index.forget()
    update_together(indexes, workspace.fingerprint, cache_folder(root))
    return views


def _filter(name: str, value: str) -> Filter:
    if found := filter_of(name, value):
        return found
    expected = _EXPECTED.get(name, "a name")
    raise UsageError(f"`{name}` cannot be {quoted(value)}\n  help: give {expected}")


def _last_day(typed: str) -> str:
    if day := last_day_of(typed):
        return day
    raise UsageError(f"the day to answer as of cannot be {quoted(typed)}\n  help: give {_A_DATE}")


def _neighbours(links: "Links", start: End) -> Iterator[End]:
    """Links either way, rows of `links.jsonl`, and facts with their sources."""
    view = links.view
    if start.kind == "note" and (note := view.notes.get(NotePath(start.name))):
        yield from (End("note", path) for path in links.targets(note) if path)
        yield from (End("note", source) for source in links.backlinks.get(note.path, ()))
        yield from (End("fact", f.id) for f in view.facts.values() if f.source == note.path)
    elif (fact := view.facts.get(start.name)) and fact.source:
        yield End("note", fact.source)
    for relation in view.relations:
        if start in (relation.start, relation.end):
            yield from (relation.start, relation.end)
