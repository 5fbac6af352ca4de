"""Rows that retract other rows of their file.

A retraction has no audience. Like a `deny`, it is a rule about who reads a row, and its answer
is nobody. So it is applied before any view is made, and no seat ever gets either row.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from teaparty_site.base.names import digest, fold

if TYPE_CHECKING:
    from teaparty_site.workspace.records import Record

BY_CONTENT = "row:"  # starts a name that means one exact row, where an id could mean several


class AfterRetractions(NamedTuple):
    standing: list[Record]
    retracted: list[Record]
    unmatched: list[Record]  # retractions with a name that no row has


def content_name(record: Record) -> str:
    """A name that tells a row from one with the same id or words but other readers.

    Retractions store it, so what it is made from must never change.
    """
    said = record.statement
    audience = said and [said.audiences, said.owner, said.read, said.deny]
    words = [record.id, record.link_id, record.text, record.subject, record.date]
    parts = [*words, record.ends, record.type, record.source_notes, audience]
    return BY_CONTENT + digest(json.dumps(parts), 20)


def apply_retractions(records: Sequence[Record]) -> AfterRetractions:
    retractions = [record for record in records if record.retracts]
    if not retractions:
        return AfterRetractions([*records], [], [])
    names = {(row.file, fold(name)) for row in retractions for name in row.retracts}
    # Digests are slow, so they are made only for rows with an id, or none, that one is about.
    about = {fold(row.id) for row in retractions}
    found, matched = AfterRetractions([], [], []), set()
    for record in records:
        if record.retracts:
            continue
        own = fold(record.id or record.link_id)
        spellings = {(record.file, own)}
        if own in about:
            spellings.add((record.file, content_name(record)))
        matched |= (named := spellings & names)
        (found.retracted if named else found.standing).append(record)
    found.unmatched.extend(
        row for row in retractions if any((row.file, fold(n)) not in matched for n in row.retracts)
    )
    return found
