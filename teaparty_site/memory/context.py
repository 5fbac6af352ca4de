"""A project's context: its protocol, its declared files and its facts, within a budget."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from teaparty_site.base.names import NotePath
from teaparty_site.graph.links import Links
from teaparty_site.graph.project_memory import Memory, ProjectMemory
from teaparty_site.memory.markdown import property_lines, tidy_lines
from teaparty_site.memory.project_names import find_project
from teaparty_site.memory.read import fact_line
from teaparty_site.view import Note, View

_MOST_NAMED = 8


class ContextPart(NamedTuple):
    role: str  # "protocol", "required", "related" or "facts"
    path: str  # as declared if the file is missing; empty for the facts
    text: str
    state: str = "whole"  # or "missing", "shortened", "cut"
    next_line: int | None = None  # where, in its file, a shortened note goes on

    @property
    def heading(self) -> str:
        return f"==> {self.role}: {self.path} <==\n" if self.path else f"==> {self.role} <==\n"

    @property
    def printed(self) -> str:
        body = "(not found)\n" if self.state == "missing" else self.text
        return f"{self.heading}{body}\n"


class Context(NamedTuple):
    project: str
    title: str
    folder: str
    parts: list[ContextPart]
    text: str  # the parts as printed, and what was cut: never longer than the budget

    def as_data(self) -> dict[str, object]:
        named = {"project": self.project, "title": self.title, "folder": self.folder}
        parts = [part._asdict() for part in self.parts]
        return {**named, "characters": len(self.text), "parts": parts}


def context(view: View, name: str, budget: int | None = None) -> Context:
    """A declared file that the seat may not read is reported just as a missing one is."""
    memory, links = Memory(view), Links(view)
    project = project_memory(memory, name)
    parts = list(_parts(links, memory, project))
    text = "".join(part.printed for part in parts)
    if budget is not None and len(text) > budget:
        parts, text = _fit(links, parts, budget)
    return Context(project.project.id, project.title, project.project.folder, parts, text)


def project_memory(memory: Memory, name: str) -> ProjectMemory:
    """The project of this name, else of this title."""
    known = {one.project: one for one in memory.projects.values()}
    titles = {project: (one.title, one.protocol.shown.title) for project, one in known.items()}
    return known[find_project(known, name, titles)]


def _parts(links: Links, memory: Memory, project: ProjectMemory) -> Iterator[ContextPart]:
    declared, seen = project.project, set[str]()
    roles = {"protocol": (declared.protocol,), "required": declared.required}
    for role, paths in (roles | {"related": declared.related}).items():
        for typed in paths:
            note = memory.note(typed)
            path = note.path if note else typed
            if path not in seen:
                seen.add(path)
                body, state = (_body(links, note), "whole") if note else ("", "missing")
                yield ContextPart(role, path, body, state)
    if facts := memory.facts[declared.folder]:
        # A stable sort: what has been superseded is the first to be cut.
        ordered = sorted(facts, key=lambda fact: bool(fact.superseded_by))
        yield ContextPart("facts", "", "".join(f"- {fact_line(fact)}\n" for fact in ordered))


def _body(links: Links, note: Note) -> str:
    return "".join(f"{text}\n" for _, text in _lines(links, note))


def _lines(links: Links, note: Note) -> list[tuple[int, str]]:
    """A note's properties and then its text, each line with where `read` would go on from it."""
    header = property_lines(links, note, with_shown=False)
    header = ["---", *header, "---"] if header else []
    text = [(note.source.line_in_file(number), line) for number, line in tidy_lines(links, note)]
    return [*((1, line) for line in header), *text]


def _fit(links: Links, parts: list[ContextPart], budget: int) -> tuple[list[ContextPart], str]:
    """Keep as many parts as fit, from the start, and add a notice of those left out."""
    starts = [0, *accumulate(len(part.printed) for part in parts)]
    # Where even the names of what was cut do not fit, the notice only counts it.
    for most in (_MOST_NAMED, 0):
        for place in reversed(range(len(parts))):
            if starts[place] > budget:
                continue
            part, later = parts[place], parts[place + 1 :]
            notice = _notice([part, *later], most)
            if starts[place] + len(notice) > budget:
                continue
            # No line's number has more digits than this one.
            longest = part._replace(state="shortened", next_line=10**8 if part.path else None)
            room = budget - starts[place] - len(_notice([longest, *later], most))
            part = _shortened(links, part, room - len(part.heading) - 1)
            kept = parts[:place] if part.state == "cut" else [*parts[:place], part]
            text = "".join(one.printed for one in kept) + _notice([part, *later], most)
            return [*kept, *map(_cut, parts[len(kept) :])], text
    return [_cut(part) for part in parts], "[cut]\n"[: max(budget, 0)]


def _cut(part: ContextPart) -> ContextPart:
    return part._replace(text="", state="cut")


def _shortened(links: Links, part: ContextPart, room: int) -> ContextPart:
    """Cut a part at a line's end, unless that wastes half of the room. A fact is never split."""
    room = min(room, len(part.text) - 1)
    if room < 2:
        return _cut(part)
    text = part.text[: part.text.rfind("\n", 0, room) + 1]
    if not (note := links.view.notes.get(NotePath(part.path))):
        return part._replace(text=text, state="shortened") if text else _cut(part)
    if len(text) < room // 2:
        text = part.text[: room - 1]
    line = _lines(links, note)[text.count("\n")][0]
    return ContextPart(part.role, part.path, text.removesuffix("\n") + "\n", "shortened", line)


def _notice(parts: Sequence[ContextPart], most: int) -> str:
    if not most:
        return f"[Cut to fit the budget: {len(parts)} part{'s' * (len(parts) > 1)}]\n"
    more = [f"{len(parts) - most} more"] if len(parts) > most else []
    return f"[Cut to fit the budget: {'; '.join([*map(_loss, parts[:most]), *more])}]\n"


def _loss(part: ContextPart) -> str:
    if part.state != "shortened":
        return part.path or "the facts"
    return f"{part.path} from line {part.next_line}" if part.path else "the remaining facts"
