"""Everything that reaches one seat, item by item."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from teaparty_site.access.policy import Seats
from teaparty_site.access.records import Ends, note_lookup
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.names import NotePath, Seat, fold
from teaparty_site.workspace.records import Record

KINDS = ("note", "callout", "attachment", "fact", "link")

Key = tuple[str, ...]  # what an item is known by from one revision to the next; never printed


class Item(NamedTuple):
    """A thing that can be read, named without any of its words."""

    kind: str
    path: str
    line: int = 0
    id: str = ""

    @property
    def label(self) -> str:
        return self.id or (f"{self.path}:{self.line}" if self.line else self.path)

    @property
    def order(self) -> tuple[int, str, int]:
        return KINDS.index(self.kind), self.path, self.line

    def plain(self) -> dict[str, object]:
        return {key: value for key, value in self._asdict().items() if value}


class Held(NamedTuple):
    item: Item
    owners: Seats
    words: str = ""  # of a record: only for a seat that reads it


def repeated_ids(*states: WorkspaceViews) -> set[str]:
    """Ids that several facts carry, and that therefore tell none of them apart."""
    counts = (Counter(record.id for record in s.workspace.records) for s in states)
    return {name for count in counts for name, times in count.items() if times > 1}


def record_key(record: Record, repeated: Collection[str]) -> Key:
    if record.ends:
        return ("link", *map(fold, record.ends), record.type)
    is_named = record.id and record.id not in repeated
    return ("fact", record.id, "" if is_named else record.text)


def holdings(views: WorkspaceViews, seat: Seat, repeated: Collection[str]) -> dict[Key, Held]:
    """The notes, attachments, facts and links in a seat's site."""
    if seat not in views.seats:
        return {}
    decisions, links = views.decisions, views.seen_by(seat)
    held: dict[Key, Held] = {}
    for note in links.view.notes:
        held["note", note] = Held(Item("note", note), decisions.notes[note].owners)
    for path in links.used_attachments | (links.view.page_files.keys() - links.view.notes.keys()):
        owners = decisions.policy.of_path(path).owners
        held["attachment", path] = Held(Item("attachment", path), owners)
    records = [pair for pair in decisions.records if seat in pair[1].readers]
    ends = Ends(note_lookup(links.view.notes if records else {}), links.view.facts)
    for record, verdict in records:
        if not record.ends:
            item, words = Item("fact", record.file, record.line, record.id), record.text
        elif all(map(ends.find, record.ends)):
            item = Item("link", record.file, record.line)
            words = f"{record.ends[0]} → {record.ends[1]} ({record.type})"
        else:
            continue
        held.setdefault(record_key(record, repeated), Held(item, verdict.owners, words))
    return held


class Callout(NamedTuple):
    item: Item
    lines: tuple[str, ...]
    is_read: bool


def callouts(views: WorkspaceViews, path: NotePath, seat: Seat) -> Iterator[Callout]:
    """A note's private callouts, and whether the seat reads each."""
    note, decisions = views.workspace.notes[path], views.decisions
    lines = note.source.text.split("\n") if note.passages else []
    hidden_until = 0
    for passage in sorted(note.passages):
        if seat not in decisions.passage_readers(passage, decisions.notes[path]):
            hidden_until = max(hidden_until, passage.last)  # and so is one nested in it
        title = lines[passage.first - 1].partition("]")[2]
        yield Callout(
            Item("callout", path, note.source.line_in_file(passage.first)),
            bare_lines([title, *lines[passage.first : passage.last]]),
            passage.first > hidden_until,
        )


def bare_lines(lines: list[str]) -> tuple[str, ...]:
    """The lines that say something, without their quotation marks."""
    return tuple(line.strip("> \t") for line in lines if any(map(str.isalnum, line)))
