"""Find the few records that bear on a new one, without parsing all the rows of a large file.

A quick search of each row's text picks candidates. Only those that the seat reads count.
"""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from teaparty_site.access.policy import Verdict
from teaparty_site.access.records import facts_with_rows, note_lookup, source_note
from teaparty_site.base.names import fold
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.view import Fact
from teaparty_site.workspace.records import Record, read_rows, split_rows
from teaparty_site.workspace.retractions import apply_retractions

_MOST_ON_A_SUBJECT = 500
_FEW_NAMES = 20
_WORD = re.compile(r"\w+")
_NAMES = re.compile(r'"(?:id|supersedes|superseded.by)"\s*:\s*(\[[^\]]*|"[^"]*|[0-9]+)')
_NAME = re.compile(r'[^\s,\["][^,"]*')
_SUBJECT = re.compile(r'"(?:subject|entity|name)"\s*:\s*"?((?:[^"\\]+|\\.)*+)')


def wording(text: str) -> str:
    """The form in which two facts are the same: case, spacing and a last full stop aside."""
    return " ".join(fold(text).split()).rstrip(".。!！ ")


def verdict_as_known(actor: ActingSeat, record: Record) -> Verdict:
    """Who reads a record, as far as the seat can tell: without the rules of hidden sources."""
    if record.source_notes and record.statement and record.statement.audiences:
        lookup = note_lookup(actor.view().notes)
        seen = (source_note(lookup, name, exact=True) for name in record.source_notes)
        record = record._replace(source_notes=tuple(filter(None, seen)))
    return actor.decisions().of_record(record)


class KnownRecords:
    """A records file as it is on disk now. Hold its folder's lock for as long as that matters."""

    def __init__(self, actor: ActingSeat, file: str) -> None:
        self._actor, self._file, self._decisions = actor, file, actor.decisions()
        place = actor.place_of(file)
        self._rows, self._damaged = split_rows(place.read_bytes() if place.exists() else b"", [])
        self._folded = [fold(row) for _, row in self._rows]
        self._retractions = [*self._parsed(self._holding(["retracts"]))]

    def facts_like(self, new: Record) -> list[tuple[Fact, list[Record]]]:
        """Facts that may have the same words or subject, newest first, each with its rows."""
        records = self._standing(self._readable(self._holding(_WORD.findall(fold(new.text)))))
        if new.subject:
            subject = fold(new.subject)
            on_it = (r for r in self._readable(self._about(subject)) if fold(r.subject) == subject)
            # Counted among readable rows: hidden ones must not push any out.
            records += self._standing(on_it, _MOST_ON_A_SUBJECT)
        notes = self._actor.view().notes
        names = {fold(name) for name in facts_with_rows(records, notes)[0]}
        names |= {fold(name) for record in records for name in record.superseded_by}
        if names:  # their successors, and rows that share an id with them
            records += self._standing(self._readable(self._naming(names)))
        facts, rows = facts_with_rows(records, notes)
        return [(fact, rows[name]) for name, fact in facts.items()]

    def links_like(self, new: Record) -> list[Record]:
        """The links with the same ends and type."""
        words = _WORD.findall(fold(" ".join(new.ends)))
        key = [*map(fold, (*new.ends, new.type))]
        found = self._standing(self._readable(self._holding(words)))
        return [link for link in found if [*map(fold, (*link.ends, link.type))] == key]

    def _holding(self, words: Iterable[str]) -> list[int]:
        """The rows that hold every word, as it is or in JSON's escapes."""
        found, rows = [*range(len(self._folded))], self._folded
        for word in sorted(set(words), key=lambda w: (-len(w), w))[:12]:
            escaped = json.dumps(word)[1:-1]
            found = [
                i for i in found if word in rows[i] or (escaped != word and escaped in rows[i])
            ]
        return found

    def _about(self, subject: str) -> Iterator[int]:
        """The rows whose subject may be this one, last first."""
        words = _WORD.findall(subject)

        def is_near(value: str) -> bool:
            return "\\" in value or "[" in value or _WORD.findall(value) == words

        for index in reversed(self._holding(words)):
            if any(map(is_near, _SUBJECT.findall(self._folded[index]))):
                yield index

    def _naming(self, names: set[str]) -> Iterator[int]:
        names = names | {json.dumps(name)[1:-1] for name in names}
        # For a few names, a plain search is the quickest way to pass over most rows.
        few = re.compile("|".join(map(re.escape, names)) if len(names) <= _FEW_NAMES else "")
        for index, row in enumerate(self._folded):
            for value in _NAMES.findall(row) if few.search(row) else ():
                if not names.isdisjoint(_NAME.findall(value)):
                    yield index
                    break

    def _parsed(self, indexes: Iterable[int]) -> Iterator[Record]:
        rows = (self._rows[index] for index in indexes)
        redact = self._decisions.workspace.config.dialect.redact
        return (record for record, _ in read_rows(self._file, rows, self._damaged, redact, []))

    def _readable(self, indexes: Iterable[int]) -> Iterator[Record]:
        for record in self._parsed(indexes):
            if (
                not record.retracts
                and self._actor.seat in self._decisions.of_record(record).readers
            ):
                yield record

    def _standing(self, records: Iterator[Record], most: int | None = None) -> list[Record]:
        retractions, kept = [row for row in self._retractions if row.retracts], list[Record]()
        while len(kept) != most and (more := [*islice(records, most and most - len(kept))]):
            kept += apply_retractions([*more, *retractions]).standing
        return kept
