"""A team as its files describe it, as far as a view holds them."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from teaparty_site.base.names import fold, folder_of, name_of, word
from teaparty_site.notes.body import read_body
from teaparty_site.notes.escaping import cell_words
from teaparty_site.notes.tables import Names, Row, Table, read_tables
from teaparty_site.protocols.team import terms as t
from teaparty_site.view import Note, View

QUIET = timedelta(minutes=45)
_FILES = {"team", "scope", "parts", "status", "requests", "issues", "decisions"}
_RUN = re.compile(r"[\s*]*(?:run|运行状态|运行)[\s*]*[:：][\s*]*(.*)", re.IGNORECASE)


class Part(NamedTuple):
    id: str
    name: str = ""
    owns: tuple[str, ...] = ()
    size: str = ""
    brief: str = ""
    line: int = 0  # in the text of PARTS.md, if it is there
    state: str = ""
    step: str = ""
    last_merge: str = ""
    note: str = ""
    updated: str = ""


class Request(NamedTuple):
    id: str
    date: str
    words: str
    owner: str
    state: str


class Alert(NamedTuple):
    kind: str  # "blocked", "quiet" or "need_user"
    part: str
    text: str


class Team:
    def __init__(self, folder: str, files: dict[str, Note]) -> None:
        self.folder, self.files = folder, files
        self.tables = {
            name: read_tables(self.text(name)) for name in ("parts", "status", "requests")
        }

    def text(self, name: str) -> str:
        return self.files[name].source.text if name in self.files else ""

    def path(self, name: str) -> str:
        return self.files[name].path if name in self.files else f"{self.folder}/{name.upper()}.md"

    def rows(self, name: str, *columns: Names) -> Iterator[tuple[Table, Row]]:
        return ((x, row) for x in self.tables[name] if x.has(*columns) for row in x.rows)

    def words(self, cell: str) -> str:
        return cell_words(t.filled(cell), any(n.dialect.redact for n in self.files.values()))

    @property
    def is_real(self) -> bool:
        """Whether the files follow the protocol. A folder of staff notes may be called `team`."""
        return any(
            x.has(t.PART, t.OWNS) or x.has(t.STEP, t.NEEDS) for x in self.tables["parts"]
        ) or any(x.has(t.PART, t.STATE, t.STEP) for x in self.tables["status"])

    @property
    def chinese(self) -> bool:
        tables = (*self.tables["status"], *self.tables["parts"])
        return any(x.has(t.PART[1]) for x in tables)

    @cached_property
    def run(self) -> str:
        found = (_RUN.match(line) for _, line in read_body(self.text("status")).prose_lines())
        return next((match[1].strip("* ") for match in found if match), "")

    @property
    def stopped(self) -> bool:
        return word(self.run).startswith(("stopped", *t.STATES["stopped"]))

    @cached_property
    def parts(self) -> dict[str, Part]:
        parts: dict[str, Part] = {}
        for x, row in self.rows("parts", t.PART, t.OWNS):
            if name := t.part_of(t.id_of(x.get(row, t.PART))):
                title, size, brief = (t.filled(x.get(row, c)) for c in (t.NAME, t.SIZE, t.BRIEF))
                owns = tuple(t.listed(x.get(row, t.OWNS)))
                parts.setdefault(name, Part(name, self.words(title), owns, size, brief, row.line))
        # Backwards, so that of two rows for a part the first holds: it is the one that is written.
        for x, row in reversed(list(self.rows("status", t.PART, t.STATE))):
            if name := t.part_of(t.id_of(x.get(row, t.PART))):
                parts[name] = parts.get(name, Part(name))._replace(
                    state=t.state_of(x.get(row, t.STATE)),
                    step=t.id_of(x.get(row, t.STEP)),
                    last_merge=t.filled(x.get(row, t.MERGE)),
                    note=self.words(x.get(row, t.NOTE)),
                    updated=t.filled(x.get(row, t.UPDATED)),
                )
        return dict(sorted(parts.items(), key=lambda pair: int(pair[0][1:])))

    @cached_property
    def steps(self) -> dict[str, tuple[Table, Row]]:
        steps: dict[str, tuple[Table, Row]] = {}
        for x, row in self.rows("parts", t.STEP, t.NEEDS):
            if name := t.id_of(x.get(row, t.STEP)):
                steps.setdefault(name, (x, row))
        return steps

    @cached_property
    def steps_of(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for step in self.steps:
            found.setdefault(t.part_of(step), []).append(step)
        return found

    @cached_property
    def needs(self) -> dict[str, list[str]]:
        """From both Needs and Unblocks. To need a part is to need all its steps."""
        needs: dict[str, list[str]] = {step: [] for step in self.steps}
        for x, row in self.rows("parts", t.STEP, t.NEEDS):
            if step := t.id_of(x.get(row, t.STEP)):
                for name in t.ids_in(x.get(row, t.NEEDS)):
                    needs[step] += self.steps_of.get(name, [name])
                for name in t.ids_in(x.get(row, t.UNBLOCKS)):
                    needs.get(self.steps_of.get(name, [name])[0], []).append(step)
        return {step: list(dict.fromkeys(found)) for step, found in needs.items()}

    @cached_property
    def waves(self) -> dict[str, int]:
        """Each part's wave."""
        waves: dict[str, int] = {}
        for place, (x, row) in enumerate(self.rows("parts", t.WAVE, t.PARTS), 1):
            number = re.search(r"\d{1,6}", x.get(row, t.WAVE))
            for item in t.listed(x.get(row, t.PARTS)):
                for name in t.ids_in(item) or [t.id_of(item)]:
                    waves.setdefault(t.part_of(name), int(number[0]) if number else place)
        return waves

    @cached_property
    def milestones(self) -> list[str]:
        return [item.text for item in t.section(self.text("status"), t.MILESTONES)[1]]

    @cached_property
    def need_user(self) -> list[str]:
        return [x.text for x in t.section(self.text("status"), t.NEED_USER)[1] if not x.ticked]

    @cached_property
    def done(self) -> set[str]:
        done = set(t.ids_in(t.earlier_line(self.text("status"))[1]))
        done.update(step for line in self.milestones for step in t.finished_by(line))
        for part in self.parts.values():
            if part.state == "done":
                done.update(self.steps_of.get(part.id, ()))
        return done

    def state_of(self, step: str) -> str:
        """`done`, `active`, `blocked` or `stopped`; else `ready`, or `later` if it must wait."""
        if step in self.done:
            return "done"
        part = self.parts.get(t.part_of(step))
        if part and part.step == step and part.state in ("active", "blocked", "stopped"):
            return part.state
        return "ready" if self.done.issuperset(self.needs[step]) else "later"

    @cached_property
    def ready(self) -> list[str]:
        return [] if self.stopped else [s for s in self.steps if self.state_of(s) == "ready"]

    @cached_property
    def open_requests(self) -> list[Request]:
        columns = (t.REQUEST, t.DATE, t.WORDS, t.OWNER, t.STATE)
        rows = self.rows("requests", t.REQUEST, t.WORDS)
        found = (Request(*(self.words(x.get(row, c)) for c in columns)) for x, row in rows)
        closed = ("done", "closed", "dropped", "cancelled", "已关闭", "已取消")
        return [r for r in found if r.words and word(t.state_of(r.state)) not in closed]

    def alerts(self, now: datetime) -> Iterator[Alert]:
        for part in self.parts.values():
            if part.state == "blocked":
                yield Alert("blocked", part.id, f"{part.step} {part.note}".strip())
            elif part.state == "active" and not self.stopped:
                last = t.moment(part.updated, now)
                if last is None or now - last >= QUIET:
                    yield Alert("quiet", part.id, f"last updated {part.updated or 'never'}")
        for question in self.need_user:
            yield Alert("need_user", t.part_of(t.id_of(question[:12])), question)


def teams_in(view: View) -> list[Team]:
    found: dict[str, dict[str, Note]] = {}
    for path, note in view.notes.items():
        if "team/" in path.lower() and fold(name_of(folder_of(path))) == "team":
            name = fold(name_of(path))[:-3]
            if name in _FILES:
                found.setdefault(folder_of(path), {}).setdefault(name, note)
    return [team for folder in sorted(found) if (team := Team(folder, found[folder])).is_real]
