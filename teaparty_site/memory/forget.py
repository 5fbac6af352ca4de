"""Retract a fact or a link as one seat, by a new row. A hidden one seems missing."""

import datetime
import re
from collections.abc import Sequence

from teaparty_site.access.records import facts_with_rows
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import fold
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.appending import append_row
from teaparty_site.memory.remember import Row, Writer
from teaparty_site.workspace.records import FACTS, LINKS, Record
from teaparty_site.workspace.retractions import content_name

_RANDOM_ID = re.compile("[fl]-[0-9a-f]{12}")


def forget(actor: ActingSeat, id: str) -> Row:
    """Retract the fact or link with this id. Returns `forgot`, `path` and `current_again`."""
    typed, readable = id.strip(), _readable(actor)
    facts, rows = facts_with_rows(readable, actor.view().notes)
    name = typed if typed in facts else next((n for n in facts if fold(n) == fold(typed)), "")
    if name:
        again = [old for old in facts[name].supersedes if facts[old].superseded_by == (name,)]
        return _retract(actor, name, rows[name]) | {"current_again": again}
    if typed and (links := [row for row in readable if fold(row.link_id) == fold(typed)]):
        return _retract(actor, links[0].link_id, links)
    raise TeaPartyError(
        f"no fact or link has the id {quoted(typed)}\n"
        "  help: find a fact's id with `teaparty recall`; a link can also be named by its ends"
    )


def forget_link(actor: ActingSeat, start: str, end: str, type: str = "") -> Row:
    """Retract the links from `start` to `end`: those of one type, or all."""
    links = [row for row in _readable(actor) if row.ends]
    writer = Writer(actor, LINKS)
    ends = [writer.end(start), writer.end(end)]
    links = [
        link
        for link in links
        if [(found := writer.ends.find(name)) and found.name for name in link.ends] == ends
        and fold(type.strip()) in ("", fold(link.type))
    ]
    if not links:
        raise TeaPartyError(
            f"no such link record leads from {quoted(start, 200)} to {quoted(end, 200)}\n"
            "  help: mind its direction and type; a link in a note's text is removed there"
        )
    return _retract(actor, " → ".join(ends), links)


def forgotten_text(answer: Row) -> str:
    again = ", ".join(answer["current_again"])
    lines = [f"Forgot {answer['forgot']}, for all its readers. Its row stays in {answer['path']}."]
    lines += [f"Current again, since it had replaced them: {again}."] if again else []
    if answer["kept"]:
        lines.append("A row that says the same stays, since this seat may not write it.")
    return "\n".join(lines)


def _readable(actor: ActingSeat) -> list[Record]:
    return actor.decisions().records_for(actor.seat)


def _retract(actor: ActingSeat, name: str, rows: Sequence[Record]) -> Row:
    decisions = actor.decisions()
    own = [row for row in rows if actor.seat in decisions.of_record(row).may("write")]
    if not own:
        raise TeaPartyError(
            f"the seat {actor.seat} may not write the record {quoted(name, 200)}\n"
            "  help: act as one of its owners, or have them add it to `access.write`"
        )
    files = sorted({row.file for row in own})
    for file in files:
        Writer(actor, FACTS if file.lower() == FACTS else LINKS)  # refuses if the file is closed
    for row in dict.fromkeys(own):
        own_id = row.id or row.link_id
        # A random id survives edits to its row. Any other may also be a hidden row's, or be reused.
        is_unique = _RANDOM_ID.fullmatch(own_id) and not any(
            other is not row and fold(other.id or other.link_id) == own_id
            for other in decisions.workspace.records
        )
        retraction = {"retracts": own_id if is_unique else content_name(row)}
        retraction |= {"of": own_id} if own_id and not is_unique else {}
        retraction |= {"date": datetime.date.today().isoformat(), "by": actor.seat}
        append_row(actor.place_of(row.file), retraction)
    return {"forgot": name, "path": files[0], "kept": len(own) < len(rows), "current_again": []}
