"""Who gains and who loses what between two states of a workspace."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from teaparty_site.access.holdings import (
    Callout,
    Held,
    Item,
    Key,
    bare_lines,
    callouts,
    holdings,
    record_key,
    repeated_ids,
)
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.names import NotePath, Seat
from teaparty_site.workspace.notes import NoteFile


class AccessChange(NamedTuple):
    seat: Seat
    change: str  # "gains" or "loses"
    item: Item
    why: str  # "access", "new", "moved" or "deleted"
    widens: bool = False

    def plain(self) -> dict[str, object]:
        who = {"seat": self.seat, "change": self.change}
        return {**who, **self.item.plain(), "why": self.why, "widens": self.widens}


class _State:
    def __init__(self, views: WorkspaceViews, repeated: set[str]) -> None:
        self.views = views
        self.held = {seat: holdings(views, seat, repeated) for seat in views.seats}
        workspace = views.workspace
        self.exists: set[Key] = {
            *(("note", path) for path in workspace.notes),
            *(("attachment", path) for path in workspace.attachments),
            *(record_key(record, repeated) for record in workspace.records),
        }

    def text(self, path: NotePath, seat: Seat) -> set[str]:
        note = self.views.seen_by(seat).view.notes.get(path) if seat in self.held else None
        return set(bare_lines(note.source.text.split("\n"))) if note else set()


def compare(before: WorkspaceViews, after: WorkspaceViews) -> list[AccessChange]:
    repeated = repeated_ids(before, after)
    old, new = _State(before, repeated), _State(after, repeated)
    came_from = _moves(before, after)
    went_to = {source: target for target, source in came_from.items()}
    changes: list[AccessChange] = []
    for seat in sorted({*before.seats, *after.seats}):
        had, has = old.held.get(seat, {}), new.held.get(seat, {})
        for key in has.keys() - had.keys():
            changes.append(_gain(seat, key, has[key], old, new, came_from))
        for key in had.keys() - has.keys():
            moved_to = went_to.get(NotePath(key[1])) if key[0] == "note" else None
            if not moved_to or ("note", moved_to) not in has:
                why = "moved" if moved_to else "access" if key in new.exists else "deleted"
                changes.append(AccessChange(seat, "loses", had[key].item, why))
        for item, is_new in _opened(old, new, seat, came_from):
            is_own = seat in after.decisions.notes[NotePath(item.path)].owners
            why = "new" if is_new else "access"
            changes.append(AccessChange(seat, "gains", item, why, not (is_new and is_own)))
        for item, is_gone in _opened(new, old, seat, went_to):
            changes.append(AccessChange(seat, "loses", item, "deleted" if is_gone else "access"))
    return sorted(set(changes), key=lambda c: (c.seat, c.change, c.item.order, c))


def _gain(
    seat: Seat, key: Key, held: Held, old: _State, new: _State, moves: Mapping[NotePath, NotePath]
) -> AccessChange:
    item = held.item
    if item.kind == "note" and (source := moves.get(NotePath(item.path))):
        return AccessChange(
            seat, "gains", item, "moved", ("note", source) not in old.held.get(seat, {})
        )
    is_own = seat in held.owners
    if key in old.exists:
        # A seat that starts to use a file from its own folder learns nothing.
        was_own = seat in old.views.decisions.policy.of_path(item.path).readers
        return AccessChange(
            seat, "gains", item, "access", not (item.kind == "attachment" and was_own)
        )
    if item.kind == "link" and seat in new.views.workspace.config.seats:
        is_own = is_own or sum(key in others for others in new.held.values()) == 1
    return AccessChange(seat, "gains", item, "new", not is_own)


def _moves(before: WorkspaceViews, after: WorkspaceViews) -> dict[NotePath, NotePath]:
    """For each new note that has the very text of one that is gone, that one's path."""
    old, new = before.workspace.notes, after.workspace.notes
    gone: defaultdict[str | None, deque[NotePath]] = defaultdict(deque)
    for path, note in old.items():
        if path not in new:
            gone[_likeness(before, note)].append(path)
    gone.pop(None, None)
    added = ((path, _likeness(after, note)) for path, note in new.items() if path not in old)
    return {path: gone[likeness].popleft() for path, likeness in added if gone.get(likeness)}


def _likeness(views: WorkspaceViews, note: NoteFile) -> str | None:
    """What a note keeps when it moves: its text, or with no text its header. None if empty."""
    if note.source.text.strip():
        return note.source.text
    return views.workspace.digests[note.path] if note.source.first_line > 1 else None


def _opened(
    start: _State, end: _State, seat: Seat, moves: Mapping[NotePath, NotePath]
) -> Iterator[tuple[Item, bool]]:
    """Callouts that the seat reads at `end` and not at `start`, and whether each is new there."""
    if seat not in end.held:
        return
    for path in end.views.seen_by(seat).view.notes:
        earlier = moves.get(path, path)
        existed = earlier in start.views.workspace.notes
        then = list(callouts(start.views, earlier, seat)) if existed else []
        now = list(callouts(end.views, path, seat))
        if not (then or now):
            continue
        seen = start.text(earlier, seat)
        unseen = end.text(path, seat) - seen
        for callout, previous in _paired(now, then):
            if callout.is_read and not (previous and previous.is_read):
                if unseen.intersection(callout.lines):
                    yield callout.item, previous is None
                unseen.difference_update(callout.lines)
        # Taking a marker away opens the words under it, with no callout left to compare.
        for callout in then:
            if not callout.is_read and unseen.intersection(callout.lines):
                yield callout.item._replace(path=path), False


def _paired(now: list[Callout], then: list[Callout]) -> Iterator[tuple[Callout, Callout | None]]:
    """Each callout with its earlier self: the one with its text, else the next one left over."""
    by_text = {callout.lines: callout for callout in then}
    kept = {callout.lines for callout in now}
    rest = (callout for callout in then if callout.lines not in kept)
    for callout in now:
        yield callout, by_text.get(callout.lines) or next(rest, None)
