"""The briefing on entering a session, from one seat's view."""

from typing import Any, NamedTuple

from teaparty_site.base import utf8
from teaparty_site.base.names import fold, folders_above, word
from teaparty_site.graph.labelled import LogEntry
from teaparty_site.graph.links import Links
from teaparty_site.graph.project_memory import Memory, ProjectMemory
from teaparty_site.memory.context import project_memory
from teaparty_site.memory.markdown import tidy_lines
from teaparty_site.notes.body import read_body
from teaparty_site.protocols.sessions.checkpoint import FOLDER, Checkpoint, read_checkpoint
from teaparty_site.protocols.sessions.logs import Session, sessions_in
from teaparty_site.protocols.sessions.next_steps import still_open
from teaparty_site.registry import Addition, protocols
from teaparty_site.view import Note

TITLE_JOINT = " · "  # an entry's title is its time, this, and its project
_MOST_CHECKPOINTS = 5


class Hints(NamedTuple):
    """How the briefing's reader asks for more, and leaves."""

    cut: str
    context: str
    leave: str


COMMANDS = Hints(
    "\n[Cut short: `teaparty session start` prints it all.]",
    "`teaparty context {}`",
    "`teaparty session end --done … --decided … --next …`",
)
TOOLS = Hints("\n[Cut short: `read` gives the rest.]", "`context` of {}", "`session_end`")


class Briefing(NamedTuple):
    seat: str
    project: str | None
    projects: list[str]
    last_session: dict[str, Any] | None
    checkpoints: list[dict[str, Any]]  # the latest first
    focus: dict[str, Any] | None
    additions: list[Addition]  # from the other protocols
    protocol: dict[str, str] | None
    required: list[str]
    unfinished: list[str]  # the Next items that are neither done nor dropped, the latest first

    def as_data(self) -> dict[str, object]:
        data = self._asdict()
        for added in data.pop("additions"):
            data |= added.data
        return data

    def text(self, budget: int | None = None, hints: Hints = COMMANDS) -> str:
        """The briefing as text. To fit a budget of bytes, the longest sections are cut first."""
        sections = self._sections(hints)
        if budget is not None:
            room = budget - 2 * len(sections)
            for done, place in enumerate(
                sorted(range(len(sections)), key=lambda i: utf8.size(sections[i]))
            ):
                share = room // (len(sections) - done)
                if utf8.size(sections[place]) > share:
                    sections[place] = (
                        utf8.start_of(sections[place], share - utf8.size(hints.cut)) + hints.cut
                    )
                room -= utf8.size(sections[place])
        return "\n\n".join(sections) + "\n"

    def _sections(self, hints: Hints) -> list[str]:
        head = [f"Seat: {self.seat}", f"Project: {self.project or 'none'}"]
        if not self.project and self.projects:
            head.append(f"Projects: {', '.join(self.projects)}")
        sections = [head]
        if last := self.last_session:
            title = " ".join(filter(None, (last["date"], last["title"])))
            items = [
                f"{p.title()}: {item}"
                for p in ("next", "decided", "done", "dropped")
                for item in last[p]
            ]
            sections.append([f"==> Last session: {title} ({last['path']}) <==", *items])
        else:
            head.append("No earlier session is logged.")
        if earlier := [one for one in self.unfinished if not last or one not in last["next"]]:
            sections.append(["==> Still open: log each as done, or drop it <==", *earlier])
        for one in self.checkpoints[:_MOST_CHECKPOINTS]:
            when = one["updated"][:16].replace("T", " ")
            lines = [f"==> Not yet logged: {one['provider'] or 'a session'}, {when} UTC <=="]
            lines += [f"Wrote: {', '.join(one['files'])}"] if one["files"] else []
            sections.append(lines + [f"> {line}" for line in one["message"].splitlines()])
        if older := self.checkpoints[_MOST_CHECKPOINTS:]:
            sections.append(["==> Not yet logged, and older <==", *(c["path"] for c in older)])
        if self.focus:
            sections.append([f"==> Focus ({self.focus['path']}) <==", *self.focus["lines"]])
        sections += [list(added.lines) for added in self.additions if added.lines]
        if self.protocol:
            sections.append([f"==> Protocol ({self.protocol['path']}) <==", self.protocol["text"]])
        if self.required:
            sections.append(
                [f"==> To read: {hints.context.format(self.project)} <==", *self.required]
            )
        sections.append([f"Leave with {hints.leave}."])
        return ["\n".join(lines) for lines in sections]


def briefing(links: Links, name: str | None = None, here: str | None = None) -> Briefing:
    """What a seat needs to resume work. `here` is the workspace path of the current folder."""
    view, memory = links.view, Memory(links.view)
    project = choose_project(links, memory, name, here)
    focus = (project and project.focus) or memory.focus
    return Briefing(
        seat=view.seat,
        project=project.project.id if project else None,
        projects=[one.id for one in view.projects],
        last_session=_last_session(links, memory, project),
        checkpoints=[{"path": path, **one._asdict()} for path, one in _open_checkpoints(memory)],
        focus={"path": focus.note.path, "lines": _plain(links, focus.note, focus.lines)}
        if focus
        else None,
        additions=[one.briefing(view) for one in protocols() if one.briefing],
        protocol={
            "path": project.protocol.path,
            "text": _without_empty_headings([t for _, t in tidy_lines(links, project.protocol)]),
        }
        if project
        else None,
        required=[note.path for note in project.required] if project else [],
        unfinished=unfinished(links, memory, project),
    )


def _without_empty_headings(lines: list[str]) -> str:
    body = read_body("\n".join(lines))
    empty: set[int] = set()
    next_level = 0  # of the next block that is kept; text counts as deeper than any heading
    for block in reversed(body.tree.root.nodes):
        if block.kind == "heading" and next_level <= block.number:
            empty.update(number for number, _ in body.lines_of(block))
        else:
            next_level = block.number if block.kind == "heading" else 7
    kept = (
        line for number, line in enumerate("\n".join(lines).split("\n"), 1) if number not in empty
    )
    return "\n".join(kept)


def choose_project(
    links: Links, memory: Memory, name: str | None, here: str | None
) -> ProjectMemory | None:
    """The named project; else the one that holds `here`; else that of the last session."""
    if name is not None:
        return project_memory(memory, name)
    projects = memory.projects
    if holders := set(projects).intersection(folders_above(f"{here or ''}/.")):
        return projects[max(holders, key=len)]
    for _, checkpoint in _open_checkpoints(memory)[:1]:
        if worked_in := checkpoint.projects(set(projects)):
            return projects[worked_in[0]]
    for session in _own_sessions(memory)[:1]:
        return _project_of(links, memory, session, session.latest)
    return None


def unfinished(links: Links, memory: Memory, project: ProjectMemory | None) -> list[str]:
    """The open Next items of the seat's logs, passing over entries about other projects."""
    return still_open(
        LogEntry("", **_parts(links, log, entry))
        for log in reversed(_own_sessions(memory))
        for entry in log.entries
        if not project or _project_of(links, memory, log, entry) in (None, project)
    )


def _parts(links: Links, log: Session, entry: LogEntry) -> dict[str, list[str]]:
    names = ("done", "decided", "next", "dropped")
    return {name: _plain(links, log.note, getattr(entry, name)) for name in names}


def _own_sessions(memory: Memory) -> list[Session]:
    return [one for one in sessions_in(memory.view) if word(one.seat) == word(memory.view.seat)]


def _project_of(
    links: Links, memory: Memory, log: Session, entry: LogEntry
) -> ProjectMemory | None:
    named = word(links.plain(log.note, entry.title).partition(TITLE_JOINT)[2])
    found = [
        p for p in memory.projects.values() if named in map(word, (p.project.id, p.project.folder))
    ]
    return found[0] if named and len(found) == 1 else None


def _last_session(
    links: Links, memory: Memory, project: ProjectMemory | None
) -> dict[str, Any] | None:
    """The seat's latest entry that is not about some other project; failing that, its latest."""
    logs = _own_sessions(memory)
    if not logs:
        return None
    entries = ((log, entry) for log in logs for entry in reversed(log.entries or [LogEntry()]))
    fitting = (
        pair
        for pair in entries
        if not project or _project_of(links, memory, *pair) in (None, project)
    )
    log, entry = next(fitting, (logs[0], logs[0].latest))
    parts = _parts(links, log, entry)
    title = links.plain(log.note, entry.title)
    return {"path": log.note.path, "date": log.date, "title": title, **parts}


def _open_checkpoints(memory: Memory) -> list[tuple[str, Checkpoint]]:
    folder = fold(f"seats/{memory.view.seat}/{FOLDER}/")
    found: list[tuple[str, Checkpoint]] = [
        (path, one)
        for path, note in memory.view.notes.items()
        if FOLDER in path and fold(path).startswith(folder)
        if (one := read_checkpoint(note.source.text)) and one.state == "open"
    ]
    return sorted(found, key=lambda pair: pair[1].updated, reverse=True)


def _plain(links: Links, note: Note, lines: list[str]) -> list[str]:
    return [links.plain(note, line) for line in lines]
