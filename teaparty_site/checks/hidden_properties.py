"""Queries that are empty for a seat only because it may not see a property."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.findings import Finding, quoted
from teaparty_site.base.names import Seat, fold
from teaparty_site.checks.query_places import Place
from teaparty_site.graph.links import Links
from teaparty_site.notes.document import Document, Ref
from teaparty_site.notes.properties import Property, PropertyValue
from teaparty_site.query.outcomes import Call, Outcome, is_empty
from teaparty_site.query.results import Result
from teaparty_site.query.run import run_fence
from teaparty_site.query.vault import Vault
from teaparty_site.view import Note

if TYPE_CHECKING:
    from teaparty_site.notes.tree import Tree

_MOST_TRIES = 10  # for one query's text, however many notes embed or repeat it
_MOST_NAMED = 8  # properties that are tried one at a time
_ASKS_FOR_LINKS = re.compile(r"links|haslink|linksto|\[\[")
_WORD = re.compile(r"\b\w++(?!\()")  # `date(today)` names a function, and no property


def hidden_property_findings(
    views: WorkspaceViews, seat: Seat, outcomes: Sequence[tuple[Place, Outcome]]
) -> Iterator[Finding]:
    """Each empty query that mentions an unseen property is tried again with that property."""
    unseen, tries = _Unseen(views, seat), Counter[str]()
    mentioned_in = cache(unseen.mentioned_in)
    reported: set[tuple[str, int]] = set()
    for place, outcome in outcomes:
        code, where = place.fence.code, (place.holder.path, place.line())
        if not outcome.empty or where in reported or tries[code] >= _MOST_TRIES:
            continue
        if not (names := mentioned_in(code)):
            continue
        if not unseen.would_fill(names, place.call, outcome):
            tries[code] += 1
            continue
        reported.add(where)
        alone = names[:_MOST_NAMED] if len(names) > 1 else ()
        enough = [name for name in alone if unseen.would_fill((name,), place.call, outcome)]
        listed = ", ".join(map(quoted, (enough or names)[:_MOST_NAMED]))
        message = f"this query is empty only because it may not see {listed}"
        remedy = "to show the rows, list what it needs under `properties:` in site.yml"
        yield Finding(*where, "hidden-property", message, remedy, about=code)


class _WithMore(Note):
    """A note with more properties. Its text is the same, and is not parsed again."""

    def __init__(self, note: Note, added: Sequence[Property]) -> None:
        properties = (*note.properties, *added)
        super().__init__(note.path, note.shown, note.source, note.dialect, properties, note.canvas)
        self._original = note

    @cached_property
    def document(self) -> Document:
        return self._original.document

    @cached_property
    def tree(self) -> "Tree":
        return self._original.tree


class _Unseen:
    """The properties that a seat does not see, of the notes that it reads."""

    def __init__(self, views: WorkspaceViews, seat: Seat) -> None:
        self._views, links = views, views.seen_by(seat)
        self._view, self._resolver = links.view, links.resolver
        self._vaults: dict[Collection[str], Vault] = {}

    @cached_property
    def _by_note(self) -> dict[str, list[Property]]:
        whole, found = self._views.whole.view.notes, {}
        for path, note in self._view.notes.items():
            seen = {one.name for one in note.properties}
            if missing := [one for one in whole[path].properties if one.name not in seen]:
                found[str(path)] = missing
        return found

    @cached_property
    def _holds_links(self) -> dict[str, bool]:
        """By each property's name."""
        found: dict[str, bool] = {}
        for properties in self._by_note.values():
            for one in properties:
                found[one.name] = found.get(one.name) or _has_link(one.value)
        return dict(sorted(found.items()))

    def mentioned_in(self, code: str) -> tuple[str, ...]:
        """Those that a query names; else, if it follows links, those that hold links."""
        words, names = _words(code), self._holds_links
        named = [name for name in names if _words(name) in words]
        linking = [n for n in names if names[n]] if _ASKS_FOR_LINKS.search(fold(code)) else []
        return tuple(dict.fromkeys((*named, *linking)))

    def would_fill(self, names: tuple[str, ...], call: Call, outcome: Outcome) -> bool:
        answers = run_fence(self._vault_with(names), call.fence, call.this, call.view_name)
        again = (answer for n, answer in enumerate(answers) if n in outcome.empty)
        return any(isinstance(answer, Result) and not is_empty(answer) for answer in again)

    def _vault_with(self, names: tuple[str, ...]) -> Vault:
        if names not in self._vaults:
            notes = dict(self._view.notes)
            for path, note in self._view.notes.items():
                if added := [one for one in self._by_note.get(path, ()) if one.name in names]:
                    notes[path] = _WithMore(note, added)
            self._vaults[names] = Vault(Links(replace(self._view, notes=notes), [self._resolver]))
        return self._vaults[names]


def _words(text: str) -> str:
    """Spelt so that `Due Date` is found in `WHERE due-date`, and not in `overdue-date`."""
    return f" {' '.join(_WORD.findall(fold(text)))} "


def _has_link(value: PropertyValue) -> bool:
    if isinstance(value, list | dict):
        return any(map(_has_link, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Ref)
