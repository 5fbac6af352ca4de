"""Write to a team's files. Each change is made to the text as it stands under the lock."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta

from teaparty_site.base.editing import folder_locked
from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import suggest
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.text_edits import ended, with_line
from teaparty_site.notes.escaping import as_code, as_text, one_line
from teaparty_site.notes.tables import Names, Row, Table, append_row, read_tables, set_cells
from teaparty_site.protocols.team import terms as t
from teaparty_site.protocols.team.layout import TEAM
from teaparty_site.protocols.team.milestones import with_milestone
from teaparty_site.protocols.team.model import Team
from teaparty_site.protocols.team.texts import starter


class TeamWriter:
    def __init__(self, actor: ActingSeat, project: str | None, now: datetime) -> None:
        self.actor, self.project, self.now = actor, project, now
        self.team = TEAM.find(actor, project)

    def set(self, typed: str, values: dict[Names, str], if_updated: str | None) -> dict[str, str]:
        part, stamp = self._part(typed), ""
        if t.STATE in values:
            if (state := t.state_of(values[t.STATE])) not in t.STATES:
                raise UsageError(f"{quoted(state)} is no state\n  help: {suggest(state, t.STATES)}")
            values[t.STATE] = self._state(state)
        if t.filled(values.get(t.STEP, "")):
            values[t.STEP] = self._step(values[t.STEP])
            if t.part_of(values[t.STEP]) != part:
                raise UsageError(
                    f"{values[t.STEP]} is not {part}'s\n  help: name one of its own steps"
                )

        def change(text: str) -> str:
            nonlocal stamp
            text, stamp = self._with_row(text, part, values, if_updated)
            return text

        self._edit("status", change)
        return {"part": part, "updated": stamp}

    def done(self, typed: str, sha: str) -> dict[str, object]:
        """Record a step's merge, or a request's."""
        if not re.fullmatch(t.SHA, sha):
            raise UsageError(
                f"{quoted(sha)} is no commit\n  help: give 4 or more hexadecimal digits"
            )
        if request := re.fullmatch(r"[Rr]0*(\d{1,9})", typed):
            self._edit("requests", lambda text: self._closed(text, request[1], sha))
            return {"done": f"R{request[1]}", "recorded": True, "unblocks": [], "still_needs": []}
        step = self._step(typed)
        self.actor.require("write", self.team.path("status"))
        # Read again under the lock: if two steps finish at once, exactly one reports what they
        # unblock.
        with folder_locked(self.actor.place_of(self.team.folder)):
            self.actor.refresh()
            team = self.team = TEAM.find(self.actor, self.project)
            lines = (line for line in team.milestones if step in t.finished_by(line))
            new = not any(lines) and step not in t.ids_in(t.earlier_line(team.text("status"))[1])
            if new:
                self._edit("status", lambda text: self._merged(text, team, step, sha))
        done = team.done | {step}
        freed = [s for s, needs in team.needs.items() if step in needs and done.issuperset(needs)]
        return {
            "done": step,
            "recorded": new,
            "unblocks": [s for s in freed if new and s not in done],
            "still_needs": [need for need in team.needs[step] if need not in done],
        }

    def request(self, words: str, owner: str | None) -> str:
        name, part = "", t.padded(self._part(owner)) if owner else "-"

        def change(text: str) -> str:
            nonlocal name
            tables = self._tables("requests", text, t.REQUEST, t.WORDS)
            names = " ".join(x.get(row, t.REQUEST) for x in tables for row in x.rows)
            name = f"R{1 + max(map(int, re.findall(r'[0-9]{1,9}', names)), default=0)}"
            row: dict[Names, str] = {t.REQUEST: name, t.DATE: f"{self.now:%Y-%m-%d}"}
            row |= {t.WORDS: _said(words), t.OWNER: part, t.STATE: self._state("waiting")}
            return append_row(text, tables[-1], row | {t.COMMIT: "-"})

        self._edit("requests", change)
        return name

    def issue(self, problem: str, to: str | None, at: str, by: str | None) -> str:
        place = as_code(one_line(at)) if at.strip() else ""
        pieces = f"- [ ] @{self._who(to)}", place, as_text(_said(problem)), f"({self._who(by)})"
        line = " ".join(filter(None, pieces))
        self._edit("issues", lambda text: with_line(self.team.path("issues"), text, line))
        return line

    def decision(self, words: str, by: str | None) -> str:
        name, who = "", self._who(by)

        def change(text: str) -> str:
            nonlocal name
            numbers = re.findall(r"^.*?\bD-(\d{1,9})\b", text, re.MULTILINE)
            name = f"D-{1 + max(map(int, numbers), default=0):03}"
            line = f"- {self.now:%Y-%m-%d} {who} {name}: {as_text(_said(words))}"
            return with_line(self.team.path("decisions"), text, line)

        self._edit("decisions", change)
        return name

    def _edit(self, name: str, change: Callable[[str], str]) -> None:
        seed = starter(self.team.chinese)[f"team/{name.upper()}.md"]
        self.actor.edit(self.team.path(name), lambda text: change(text or seed))

    def _part(self, typed: str) -> str:
        if (part := t.id_of(typed)) not in self.team.parts:
            raise self._unknown("part", typed, list(self.team.parts))
        return part

    def _step(self, typed: str) -> str:
        if (step := t.id_of(typed)) not in self.team.steps:
            raise self._unknown("step", typed, list(self.team.steps))
        return step

    def _unknown(self, kind: str, typed: str, known: list[str]) -> TeaPartyError:
        remedy = f"give it a row in {self.team.path('parts')}"
        remedy += f", or choose from {', '.join(known[:30])}" if known else ""
        return TeaPartyError(f"there is no {kind} {quoted(typed)}\n  help: {remedy}")

    def _who(self, typed: str | None) -> str:
        names = ("coordinator", "协调者")
        return (
            t.padded(self._part(typed))
            if typed and typed not in names
            else names[self.team.chinese]
        )

    def _state(self, state: str) -> str:
        return t.STATES[state][0] if self.team.chinese else state

    def _tables(self, name: str, text: str, *columns: tuple[str, ...]) -> list[Table]:
        if tables := [table for table in read_tables(text) if table.has(*columns)]:
            return tables
        wanted = ", ".join(column[0] for column in columns)
        raise TeaPartyError(
            f"{self.team.path(name)} lacks its table\n  help: add one with the columns {wanted}"
        )

    def _require_well_formed(self, name: str, table: Table, row: Row) -> None:
        if len(row.cells) != len(table.columns):
            raise TeaPartyError(
                f"{self.team.path(name)}:{row.line}: this row's cells do not match the columns\n"
                "  help: mend it, then try again"
            )

    def _with_row(
        self, text: str, part: str, values: dict[Names, str], if_updated: str | None = None
    ) -> tuple[str, str]:
        tables = self._tables(
            "status", text, t.PART, t.STATE, *[t.UPDATED] * (if_updated is not None)
        )
        rows = ((x, r) for x in tables for r in x.rows if t.id_of(x.get(r, t.PART)) == part)
        table, row = next(rows, (tables[-1], None))
        before = t.filled(table.get(row, t.UPDATED)) if row else ""
        if if_updated is not None and t.filled(if_updated.strip()) != before:
            raise TeaPartyError(
                f"{part}'s row has changed: its Updated is now {quoted(before or '-')}\n"
                "  help: read it again with `teaparty team status`, then repeat the change"
            )
        # Two writes within a second must leave different stamps, or a stale one would pass.
        now, last = self.now.replace(microsecond=0), t.moment(before, self.now)
        if last and timedelta() <= last - now < timedelta(minutes=10):
            now = last + timedelta(seconds=1)
        stamp = f"{now:%Y-%m-%d %H:%M:%S}"
        values = values | {t.UPDATED: stamp}
        if row:
            self._require_well_formed("status", table, row)
            return set_cells(text, table, row, values), stamp
        fresh: dict[Names, str] = {t.PART: t.padded(part), t.STATE: self._state("waiting")}
        return append_row(text, table, fresh | values), stamp

    def _merged(self, text: str, team: Team, step: str, sha: str) -> str:
        part = t.part_of(step)
        values: dict[Names, str] = {t.MERGE: sha}
        steps, row = team.steps_of[part], team.parts.get(part)
        left = [one for one in steps if one != step and one not in team.done]
        # A part that has already gone on to a later step keeps what it said of that step.
        if not (row and row.step in left and steps.index(row.step) > steps.index(step)):
            state = "stopped" if row and row.state == "stopped" else "waiting"
            values |= {t.STATE: self._state(state if left else "done"), t.STEP: step, t.NOTE: "-"}
        text = ended(self._with_row(text, part, values)[0])
        return with_milestone(text, f"- {self.now:%Y-%m-%d %H:%M} {step} {sha}", team.chinese)

    def _closed(self, text: str, number: str, sha: str) -> str:
        for table in self._tables("requests", text, t.REQUEST, t.WORDS):
            for row in table.rows:
                if table.get(row, t.REQUEST).lstrip("Rr-0") == number:
                    self._require_well_formed("requests", table, row)
                    return set_cells(
                        text, table, row, {t.STATE: self._state("done"), t.COMMIT: sha}
                    )
        raise TeaPartyError(f"there is no request R{number}\n  help: see `teaparty team status`")


def _said(words: str) -> str:
    if not (plain := one_line(words)):
        raise UsageError("the text is empty\n  help: say it in a few words")
    return plain
