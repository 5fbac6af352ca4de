"""Add a fact or a link as one seat. Names resolve in its view, so a hidden note seems missing."""

import datetime
import json
import secrets
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

from teaparty_site.access.policy import Seats
from teaparty_site.access.records import Ends, note_lookup
from teaparty_site.access.seats import reader_named
from teaparty_site.base.data import as_list
from teaparty_site.base.dates import read_date
from teaparty_site.base.editing import folder_locked
from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import PUBLIC, fold, suggest, word
from teaparty_site.base.secrets import find_secrets
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.appending import append_row
from teaparty_site.memory.known_records import KnownRecords, verdict_as_known, wording
from teaparty_site.notes.access_keys import VISIBILITIES
from teaparty_site.workspace.notes import read_tags
from teaparty_site.workspace.records import FACTS, LINKS, Record, bare_name, read_records

Row = dict[str, Any]

_MOST_TO_REPLACE = 10


def remember(
    actor: ActingSeat,
    text: str,
    *,
    subject: str = "",
    source: str = "",
    tags: Sequence[str] = (),
    supersedes: str = "",
    visibility: str = "",
    read: Sequence[str] = (),
    date: str = "",
    same_audience: bool = False,
) -> Row:
    """Add a fact, unless the seat already reads it. Returns its row, with these further keys:

    the file's `path`, the `readers`, whether it was `added`, the facts that it `may_replace`,
    and whether `others_see_old`, the fact that it supersedes.
    """
    if same_audience and (visibility or read or not supersedes):
        raise UsageError(
            "only a correction with no audience of its own can take the same audience\n"
            "  help: name the fact that it supersedes, and give no visibility or readers"
        )
    writer = Writer(actor, FACTS)
    row = {
        "id": _new_id("f"),
        "text": text.strip(),
        "subject": subject.strip(),
        "tags": list(read_tags([*tags])),
        "supersedes": writer.superseded(supersedes.strip()) if supersedes else "",
    }
    return writer.add(row, source.strip(), date, visibility, read, same_audience)


def remember_link(
    actor: ActingSeat,
    start: str,
    end: str,
    type: str = "related",
    *,
    source: str = "",
    visibility: str = "",
    read: Sequence[str] = (),
    date: str = "",
) -> Row:
    """Add a link between two notes, facts or subjects. Returns what `remember` does."""
    writer = Writer(actor, LINKS)
    ends = {"from": writer.end(start), "to": writer.end(end)}
    row = {"id": _new_id("l"), **ends, "type": type.strip() or "related"}
    return writer.add(row, source.strip(), date, visibility, read)


def remembered_text(answer: Row, supersedes: str, same_audience: str) -> str:
    """The answer in words. The other arguments say how the caller spells those two options."""
    lines = [f"Added {answer['id']} to {answer['path']}, for {', '.join(answer['readers'])}."]
    if not answer["added"]:
        lines = [f"Already known as {answer['id']} in {answer['path']}, so nothing was added."]
    if answer.get("others_see_old"):
        lines.append(
            "Others still see the old fact as current, since they do not read this one. "
            f"To correct it for them too, repeat this with {same_audience}."
        )
    if facts := answer.get("may_replace"):
        lines.append(f"If it replaces one of these, repeat this with {supersedes} and that id:")
        for fact in facts:
            lines.append(
                "  " + " ".join(f"{fact['id']} {fact['date']} {fact['text']}".split())[:400]
            )
    return "\n".join(lines)


def _new_id(prefix: str) -> str:
    # Random: a serial number would count hidden rows, and clash when two devices sync.
    return f"{prefix}-{secrets.token_hex(6)}"


def _link_name(link: Record) -> str:
    return link.link_id or " → ".join(link.ends)


def _letter_pairs(text: str) -> set[tuple[str, str]]:
    """What two texts are compared by, in a language with or without spaces."""
    return set(pairwise(f" {wording(text)} "))


class Writer:
    """A seat that may add to a records file."""

    def __init__(self, actor: ActingSeat, file: str) -> None:
        # Records may be many, so they are read only if the new row names one of them.
        self._with_records, actor = actor, actor.without_records()
        self.actor, self.seat = actor, actor.seat
        self.decisions, self.view = actor.decisions(), actor.view()
        self.config = self.decisions.workspace.config
        self.file = next((p for p in self.decisions.workspace.files if p.lower() == file), file)
        self.lookup = note_lookup(self.view.notes)
        self.corrected: list[Record] = []  # the rows of the fact that the new one supersedes
        self._require_write()

    @cached_property
    def ends(self) -> Ends:
        return Ends(self.lookup, self._with_records.view().facts)

    def add(
        self,
        row: Row,
        source: str,
        date: str,
        visibility: str,
        read: Sequence[str],
        same_audience: bool = False,
    ) -> Row:
        note = self._source_note(source)
        author = f"teaparty remember, seat {self.seat}"
        row = {key: value for key, value in row.items() if value}
        row["source"] = note or (f"{source} ({author})" if source else author)
        row["date"] = read_date(date) if date else datetime.date.today().isoformat()
        if not row["date"]:
            raise UsageError(f"{quoted(date)} is no clear date\n  help: write it as YYYY-MM-DD")
        if same_audience:
            row |= self._audience_of_corrected()
        else:
            row |= self._audience(word(visibility), as_list(",".join(read)))
        stored = dict(row)
        if same_audience and (cited := [n for old in self.corrected for n in old.source_notes]):
            # A deny on the old fact's source must hold for its correction. That note may be
            # hidden from the seat, so it is stored but is no part of the answer.
            stored["source"] = [row["source"], *(f"[[{name}]]" for name in dict.fromkeys(cited))]
        record = self._as_read(stored)
        readers = verdict_as_known(self.actor, record).readers
        if self.seat not in readers:
            raise TeaPartyError(
                f"a deny would close this record to {self.seat}\n  help: give another source"
            )
        if note and not readers <= self.actor.verdict(note).readers:
            self.actor.require("share", note)
        found = find_secrets(json.dumps(row, ensure_ascii=False) + f"\n{row.get('text', '')}")
        if found and row["visibility"] != "private":
            raise TeaPartyError(
                f"a record that others read may hold no {found[0].kind}\n"
                "  help: keep it in a secret store, and remember only its name"
            )
        place = self.actor.place_of(self.file)
        # One lock for looking and adding, so that of two writers the second finds the first's row.
        with folder_locked(place.parent):
            known = KnownRecords(self.actor, self.file)
            if record.ends:
                same = [r for r in known.links_like(record) if readers <= self._readers([r])]
                outcome: Row = {"added": not same} | ({"id": _link_name(same[0])} if same else {})
            else:
                outcome = self._among_facts(known, record, readers, dated=bool(date))
            if outcome["added"]:
                append_row(place, stored | {k: v for k, v in outcome.items() if k == "supersedes"})
        return {**row, "path": self.file, "readers": sorted(readers), **outcome}

    def _among_facts(self, known: KnownRecords, new: Record, readers: Seats, dated: bool) -> Row:
        """Whether the fact is new, and what it may replace."""
        outcome: Row = {"added": True}
        others, repeated, reached = [], [], readers
        for fact, rows in known.facts_like(new):
            if fact.superseded_by or fact.id in new.supersedes:
                continue
            on_subject = fold(fact.subject) == fold(new.subject)
            if wording(fact.text) != wording(new.text):
                others += [fact] if on_subject and new.subject else []
            elif (on_subject or not new.subject) and (fact.date == new.date or not dated):
                has = self._readers(rows)
                replaces = {old for row in rows for old in row.supersedes}
                if readers <= has and set(new.supersedes) <= replaces:
                    outcome = {"added": False, "id": fact.id, "text": fact.text, "date": fact.date}
                    reached = has
                elif has <= readers and self._may_write(rows):
                    repeated.append(fact.id)
        if repeated and outcome["added"]:
            # Said again for more readers, or as a correction: only the new row stays current.
            outcome["supersedes"] = [*new.supersedes, *repeated]
        # The most alike come first; among equals, the newest.
        pairs = _letter_pairs(new.text)
        others.sort(key=lambda f: -len(pairs & (own := _letter_pairs(f.text))) / len(pairs | own))
        outcome["may_replace"] = [
            {"id": fact.id, "text": fact.text, "date": fact.date}
            for fact in others[:_MOST_TO_REPLACE]
        ]
        return outcome | {"others_see_old": not self._readers(self.corrected) <= reached}

    def _may_write(self, rows: Sequence[Record]) -> bool:
        return all(self.seat in self.decisions.of_record(row).may("write") for row in rows)

    def _readers(self, rows: Sequence[Record]) -> Seats:
        return frozenset().union(*(verdict_as_known(self.actor, row).readers for row in rows))

    def _audience_of_corrected(self) -> Row:
        readers, policy = self._readers(self.corrected), self.decisions.policy
        stated = [set(old.statement.audiences if old.statement else ()) for old in self.corrected]
        others = self._by_group(readers - {PUBLIC}, "read")
        if PUBLIC in readers:
            keys = self._audience("public", [])
        elif readers == policy.seats and all(s and s <= {"shared", "public"} for s in stated):
            keys = self._audience("shared", [])
        else:
            keys = self._audience("", others)
        # Whoever could correct the old fact can correct this one.
        writers = {
            s for old in self.corrected for s in verdict_as_known(self.actor, old).may("write")
        }
        if writers - {self.seat}:
            names = sorted([self.seat, *self._by_group(frozenset(writers), "write")])
            keys["access"] = keys.get("access", {}) | {"write": names}
        return keys

    def _by_group(self, seats: Seats, right: str) -> list[str]:
        """Names for the seats beside this one, keeping the groups that the corrected rows name."""
        names = self.config.names
        said = [old.statement for old in self.corrected if old.statement]
        typed = {name for each in said for name in getattr(each, right) or ()}
        groups = [
            group
            for group in names.groups
            if word(group) in typed and (members := names.seats_of([group])) and members <= seats
        ]
        return sorted([*groups, *(seats - names.seats_of(groups) - {self.seat})])

    def end(self, typed: str) -> str:
        name = bare_name(typed.strip())
        if note := self._note(name):
            return note
        if name and (found := self.ends.find(name)):
            return found.name
        raise TeaPartyError(
            f"no note, fact or subject is called {quoted(typed, 200)}\n"
            "  help: find its path or id with `teaparty recall`"
        )

    def superseded(self, typed: str) -> str | list[str]:
        name = self.ends.fact(typed)
        if not name:
            raise TeaPartyError(
                f"no fact has the id {quoted(typed)}\n  help: find it with `teaparty recall`"
            )
        old = self._with_records.view().facts[name]
        # The view invents an id for a row whose own is missing or repeated, so match the content
        # too.
        self.corrected = [
            record
            for record in self._with_records.decisions().workspace.records
            if (record.text, record.date) == (old.text, old.date)
            and name.startswith(record.id)
            and self.seat in self.decisions.of_record(record).readers
        ]
        if not (self.corrected and self._may_write(self.corrected)):
            raise TeaPartyError(
                f"the seat {self.seat} may not write the fact {quoted(name)}\n"
                "  help: act as one of its owners, or have them add it to `access.write`"
            )
        return name if as_list(name) == [name] else [name]

    def _require_write(self) -> None:
        writers = self.decisions.policy.of_path(self.file).write
        if self.seat == PUBLIC:
            remedy = "`public` never writes; act as a seat"
        elif any(self.seat in d.seats and d.matches(self.file) for d in self.config.denies):
            remedy = "a `deny` in site.yml closes the file to it"
        elif writers is not None and self.seat not in writers:
            remedy = "have it added to the `access.write` that site.yml gives for the folder"
        elif self.config.excluded(self.file) or self.config.excluded("vault/"):
            remedy = "`exclude` in site.yml covers the file, so nobody would read the record"
        else:
            return
        raise TeaPartyError(f"the seat {self.seat} may not write {self.file}\n  help: {remedy}")

    def _note(self, name: str) -> str:
        paths = self.lookup.every(name) if name else ()
        if len(paths) > 1 and name not in paths:
            choices = ", ".join(quoted(path, 200) for path in paths[:10])
            raise TeaPartyError(f"several notes are called {quoted(name)}\n  help: give {choices}")
        return paths[0] if paths else ""

    def _source_note(self, typed: str) -> str:
        """The note's path; "" for a URL or plain words."""
        name = bare_name(typed)
        if note := self._note(name):
            return note
        like_a_path = name != typed or name.lower().endswith(".md") or "/" in name.split(" ")[0]
        if "[[" in typed or (like_a_path and "://" not in typed):
            raise TeaPartyError(
                f"no note is called {quoted(typed, 200)}\n"
                "  help: give a note's path in the workspace, a URL, or plain words"
            )
        return ""

    def _audience(self, visibility: str, read: list[str]) -> Row:
        visibility = visibility or ("restricted" if read else "private")
        if visibility not in VISIBILITIES:
            remedy = suggest(visibility, VISIBILITIES)
            raise UsageError(f"no visibility is called {quoted(visibility)}\n  help: {remedy}")
        seats = sorted({reader_named(self.config, name) for name in read})
        if PUBLIC in seats:
            raise UsageError("`public` is no seat\n  help: to publish, give --visibility public")
        if bool(seats) != (visibility == "restricted"):
            raise UsageError(
                "`restricted` needs a list of readers, and no other visibility takes one\n"
                "  help: give --read alone, or another --visibility alone"
            )
        keys: Row = {"visibility": visibility, "owner": self.seat}
        return keys | ({"access": {"read": seats}} if seats else {})

    def _as_read(self, row: Row) -> Record:
        """The row as a build will read it."""
        try:
            data = json.dumps(row, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise UsageError("the record is not valid text\n  help: pass it as UTF-8") from None
        records, findings = read_records(self.file, data, self.config.dialect.redact)
        if findings:
            empty = findings[0].code == "bad-record"
            problem = "there is nothing to remember" if empty else findings[0].message
            remedy = "give some words, outside any comment" if empty else findings[0].help
            raise UsageError(f"{problem}\n  help: {remedy}")
        return records[0]
