"""The handshakes on entering and leaving a session."""

from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from teaparty_site.base.editing import edit_file, folder_locked
from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.graph.labelled import LogEntry
from teaparty_site.graph.project_memory import Memory
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.locating import here, nearest
from teaparty_site.memory.text_edits import TextChange
from teaparty_site.notes.escaping import one_line
from teaparty_site.protocols.sessions import log_texts as texts
from teaparty_site.protocols.sessions.briefing import (
    TITLE_JOINT,
    Briefing,
    briefing,
    choose_project,
    unfinished,
)
from teaparty_site.protocols.sessions.checkpoint_files import Checkpoints, seat_folder
from teaparty_site.protocols.sessions.entered_project import entered_project, set_entered_project
from teaparty_site.protocols.sessions.next_steps import item_named, wording


class Written(NamedTuple):
    kind: str  # "log", "focus" or "decisions"
    path: str
    readers: list[str]


class Departure(NamedTuple):
    seat: str
    project: str | None
    written: list[Written]
    notices: list[str]
    reindexed: bool

    def as_data(self) -> dict[str, object]:
        return self._asdict() | {"written": [one._asdict() for one in self.written]}

    def lines(self) -> list[str]:
        return [
            f"Wrote the {one.kind} to {one.path} (read by {', '.join(one.readers)})"
            for one in self.written
        ] + self.notices


def enter(actor: ActingSeat, name: str | None) -> Briefing:
    links = actor.links()
    found = briefing(links, name, here(actor))
    named = None if name is None else choose_project(links, Memory(links.view), name, None)
    set_entered_project(actor, named.project.folder if named else None)
    return found


def leave(actor: ActingSeat, name: str | None, given: LogEntry, now: datetime) -> Departure:
    """Every right is checked, and every change tried, before a file is written."""
    done, decided, next_steps = (
        [line for item in items if (line := one_line(item))]
        for items in (given.done, given.decided, given.next)
    )
    if not (done or decided or next_steps or given.dropped):
        raise UsageError("there is nothing to log\n  help: give --done, --decided or --next")
    links, day, title = actor.links(), f"{now:%Y-%m-%d}", f"{now:%H:%M}"
    memory, words = Memory(links.view), texts.WORDS[links.view.settings.language]
    # Prefer the project that was entered. Otherwise `session start amber` and then a bare `session
    # end` would write to the project of the previous log.
    working_in = nearest(actor, memory.projects) or entered_project(actor)
    project = choose_project(links, memory, name, working_in)
    if project:
        unique = sum(one.id == project.project.id for one in links.view.projects) == 1
        title += TITLE_JOINT + (project.project.id if unique else project.project.folder)
    focus = project.focus if project else None
    in_focus = [links.plain(focus.note, line) for line in focus.lines] if focus else []
    open_items = unfinished(links, memory, project) + in_focus
    dropped = [one_line(item_named(typed, open_items)) for typed in given.dropped]
    entry = LogEntry(one_line(title), done, decided, next_steps, dropped)
    log = _as_on_disk(actor, f"{seat_folder(actor.root, actor.seat)}/.teaparty/sessions/{day}.md")
    actor.require("write", log)
    changes: dict[str, tuple[str, TextChange]] = {
        log: ("log", lambda text: texts.with_entry(log, text, entry, day, words))
    }
    notices = []
    if project:
        home = f"{project.project.folder}/.teaparty/memory"
        progress, record = (
            _as_on_disk(actor, f"{home}/progress.md"),
            _as_on_disk(actor, f"{home}/decisions.md"),
        )

        def refocus(text: str | None) -> str:
            if next_steps:
                text = texts.with_focus(progress, text, next_steps, day, words)
            return texts.with_ticks(
                text or "", _without(done, next_steps), _without(dropped, next_steps)
            )

        if next_steps or _without(in_focus, done + dropped) != in_focus:
            changes[progress] = ("focus", refocus)
        if decided:
            changes[record] = (
                "decisions",
                lambda text: texts.with_decisions(record, text, decided, day, actor.seat),
            )
        for path in (progress, record):
            if path in changes and not actor.may("write", path):
                notices.append(
                    f"The seat {actor.seat} may not write {path}: "
                    f"only the log has the {changes.pop(path)[0]}."
                )
    elif memory.projects and (next_steps or decided):
        notices.append("Only the log was written. To update a project too, name it when you leave.")
    written = [
        Written(kind, path, sorted(actor.verdict(path).readers))
        for path, (kind, _) in changes.items()
    ]
    checkpoints = Checkpoints(actor.root, actor.seat)
    _write({actor.place_of(path): change for path, (_, change) in changes.items()})
    reindexed = False
    try:  # The entry is saved: a failure from here on must not invite a second one.
        set_entered_project(actor, None)
        if actor.may("write", f"{checkpoints.path}/new.md"):
            checkpoints.close(project.project.folder if project else None, set(memory.projects))
        reindexed = _refresh_index(actor)
    except (TeaPartyError, OSError) as error:
        notices.append(f"warning: {error}")
    return Departure(
        actor.seat, project.project.id if project else None, written, notices, reindexed
    )


def _without(items: list[str], others: list[str]) -> list[str]:
    unwanted = set(map(wording, others))
    return [item for item in items if wording(item) not in unwanted]


def _write(changes: dict[Path, TextChange]) -> None:
    with ExitStack() as locks:
        for folder in sorted({place.parent for place in changes}):  # one order, so no deadlock
            locks.enter_context(folder_locked(folder))
        for place, change in changes.items():
            _rehearse(place, change)
        for place, change in changes.items():
            edit_file(place, change)


class _Rehearsed(Exception):
    pass


def _rehearse(place: Path, change: TextChange) -> None:
    """Raise whatever `edit_file` would raise for this change, without writing."""

    def stop_short(text: str | None) -> str:
        change(text)
        raise _Rehearsed

    with suppress(_Rehearsed):
        edit_file(place, stop_short)


def _refresh_index(actor: ActingSeat) -> bool:
    from teaparty_site.build.indexes import index_of

    if exists := index_of(actor.root, actor.seat).folder.is_dir():
        actor.refresh()
        actor.index()
    return exists


def _as_on_disk(actor: ActingSeat, path: str) -> str:
    """The path in the letter case of the note that is there, if the seat reads one."""
    note = Memory(actor.view()).note(path)
    return note.path if note else path
