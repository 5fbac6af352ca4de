"""How far each project has moved to the protocol. What a seat may not read counts as missing."""

from typing import NamedTuple

from teaparty_site.base.names import fold
from teaparty_site.graph.project_memory import MEMORY_FILES, Memory
from teaparty_site.view import Note

_GENERATED = "teaparty protocol sync"


class Step(NamedTuple):
    name: str  # protocol, memory, map, claude, codex or context
    state: str  # done, partial, by_hand or missing
    found: int = 0
    wanted: int = 0  # 0 where there is nothing to count


def steps_of(memory: Memory, folder: str) -> list[Step]:
    project = memory.projects.get(folder)
    kept = [memory.note(f"{folder}/.teaparty/memory/{name}.md") for name in MEMORY_FILES]
    declared = (*project.project.required, *project.project.related) if project else ()
    return [
        Step("protocol", "done" if project else "missing"),
        _counted("memory", kept),
        Step("map", "done" if memory.note(f"{folder}/map.md") else "missing"),
        _entry("claude", memory.note(f"{folder}/CLAUDE.md")),
        _entry("codex", memory.note(f"{folder}/AGENTS.md")),
        _counted("context", [memory.note(path) for path in dict.fromkeys(declared)]),
    ]


def folders_without_protocol(memory: Memory) -> list[str]:
    """The folders directly under `projects/` that hold a note which belongs to no project."""
    governed = tuple(f"{folder}/" for folder in memory.projects)
    found = {
        "/".join(path.split("/")[:2])
        for path in memory.view.notes
        if fold(path[:9]) == "projects/" and path.count("/") > 1 and not path.startswith(governed)
    }
    return sorted(found)


def _counted(name: str, notes: list[Note | None]) -> Step:
    found = sum(note is not None for note in notes)
    state = "missing" if not found else "done" if found == len(notes) else "partial"
    return Step(name, state, found, len(notes))


def _entry(name: str, note: Note | None) -> Step:
    if note is None:
        return Step(name, "missing")
    return Step(name, "done" if _GENERATED in note.source.text else "by_hand")
