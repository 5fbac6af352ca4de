"""Every text of a workspace, cut so that each piece has one set of readers."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from teaparty_site.access.policy import Seats
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base import limits
from teaparty_site.base.decoding import decode
from teaparty_site.base.names import Seat
from teaparty_site.notes.document import Source
from teaparty_site.notes.properties import value_text
from teaparty_site.workspace.files import read_file
from teaparty_site.workspace.notes import NoteFile
from teaparty_site.workspace.properties import is_listed
from teaparty_site.workspace.records import Record


class Place(NamedTuple):
    kind: Literal["note", "private callout", "header", "property", "record", "file"]
    path: str
    readers: Seats
    text: str
    source: Source | None = None
    first: int = 1  # the line of `source` on which `text` starts
    record: Record | None = None

    def line(self, views: WorkspaceViews, newlines: int, words: str) -> int:
        """The line in the file of `words`, which stand after so many `newlines` of the text."""
        if self.source:
            return self.source.line_in_file(self.first + newlines)
        if self.record:
            return self.record.line
        # What is shown of a header keeps no lines, so look for the words in the file.
        text = file_text(views, self.path)
        found = re.search(r"\W+".join(re.findall(r"\w+", words[:40])), text)
        return text.count("\n", 0, found.start()) + 1 if found else 1


def places(views: WorkspaceViews) -> Iterator[Place]:
    decisions = views.decisions
    for path, verdict in decisions.notes.items():
        note = views.workspace.notes[path]
        shown = note.shown
        values = [shown.title, shown.description, *shown.aliases, *shown.tags]
        values += [shown.permalink, *shown.redirect_from]
        values += shown.css_classes
        values += [text for _, texts in shown.fields for text in texts]
        if header := "\n".join(filter(None, values)):
            yield Place("header", path, verdict.readers, header)
        yield from _properties(views, note)
        if note.passages:
            yield from _split_by_readers(views, note)
        else:
            yield Place("note", path, verdict.readers, note.source.text, note.source)
    for record, verdict in decisions.records:
        values = [record.text, record.subject, record.id, record.type, *record.tags]
        text = "\n".join(filter(None, values))
        yield Place("record", record.file, verdict.readers, text, record=record)


def file_text(views: WorkspaceViews, path: str) -> str:
    """Empty for a file that is gone or too large."""
    try:
        return decode(read_file(views.workspace.files[path], limits.NOTE_BYTES)).text
    except (OSError, OverflowError):
        return ""


def _properties(views: WorkspaceViews, note: NoteFile) -> Iterator[Place]:
    verdict, config = views.decisions.notes[note.path], views.workspace.config
    given: dict[tuple[str, ...], list[Seat]] = {}  # most readers are given the same keys
    for seat in verdict.readers if note.unreleased else ():
        given.setdefault(config.keys_seen(seat, seat in verdict.owners), []).append(seat)
    for found in note.unreleased:
        readers = frozenset(s for keys in given if is_listed(found.key, keys) for s in given[keys])
        if readers and (text := value_text(found.value, lambda ref: ref.words)):
            text = f"{found.name}: {' '.join(text.split())}"
            yield Place("property", note.path, readers, text, Source(text, found.line))


def _split_by_readers(views: WorkspaceViews, note: NoteFile) -> Iterator[Place]:
    verdict = views.decisions.notes[note.path]
    lines = note.source.text.split("\n")
    readers = [verdict.readers] * len(lines)
    for passage in note.passages:
        allowed = views.decisions.passage_readers(passage, verdict)
        for index in range(passage.first - 1, min(passage.last, len(lines))):
            readers[index] &= allowed  # a callout inside another is no wider than the outer one
    start = 0
    for end in range(1, len(lines) + 1):
        if end == len(lines) or readers[end] != readers[start]:
            yield Place(
                "note" if readers[start] == verdict.readers else "private callout",
                note.path,
                readers[start],
                "\n".join(lines[start:end]),
                note.source,
                start + 1,
            )
            start = end
