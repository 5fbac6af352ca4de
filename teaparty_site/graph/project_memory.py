"""TeaParty's memory: each project's notes, facts and current focus.

Texts hold slots where their note has links: `Links.plain` turns them into words.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from teaparty_site.base.names import fold, folders_above, note_path
from teaparty_site.graph.labelled import Focus, focus_of
from teaparty_site.view import Fact, Note, Project, View

MEMORY_FILES = ("progress", "decisions", "debugging")


class ProjectMemory(NamedTuple):
    """A file that the seat may not read is absent here, exactly as a missing one is."""

    project: Project
    protocol: Note
    map: Note | None
    progress: Note | None
    decisions: Note | None
    debugging: Note | None
    source_idea: Note | None
    required: list[Note]  # in declared order
    related: list[Note]

    @property
    def title(self) -> str:
        named = self.map and fold(self.map.title) != "map"
        return self.map.title if self.map and named else self.project.id

    @property
    def date(self) -> str:
        notes = (self.map, self.progress, self.decisions, self.debugging)
        return max((note.date for note in notes if note), default="")

    @property
    def focus(self) -> Focus | None:
        return focus_of(self.progress) if self.progress else None


class Memory:
    def __init__(self, view: View) -> None:
        self.view = view

    def note(self, path: str) -> Note | None:
        """The note at a path as someone typed it, in any letter case, with or without `.md`."""
        if not path:
            return None
        typed = note_path(path)
        found = self.view.notes.get(typed) or self._folded.get(fold(typed))
        return found or self._folded.get(fold(typed) + ".md")

    @cached_property
    def projects(self) -> dict[str, ProjectMemory]:
        """By folder."""
        return {project.folder: self._project(project) for project in self.view.projects}

    @cached_property
    def facts(self) -> dict[str, list[Fact]]:
        """By project folder: those drawn from its notes, and those about its id or title."""
        projects = self.projects
        named = {fold(name): f for f, p in projects.items() for name in (p.title, p.project.id)}
        facts: dict[str, list[Fact]] = {folder: [] for folder in projects}
        for fact in newest_first(self.view.facts.values()):
            holder = next((f for f in folders_above(fact.source or "") if f in projects), None)
            for folder in {holder, named.get(fold(fact.subject))}:
                if folder is not None:
                    facts[folder].append(fact)
        return facts

    @cached_property
    def focus(self) -> Focus | None:
        """The seat's own focus, else the workspace's."""
        for folder in (f"seats/{self.view.seat}/", ""):
            for name in ("focus", "progress"):
                note = self.note(f"{folder}.teaparty/memory/{name}.md")
                if note and (focus := focus_of(note)):
                    return focus
        return None

    @cached_property
    def _folded(self) -> dict[str, Note]:
        notes = self.view.notes
        return {fold(path): notes[path] for path in sorted(notes, reverse=True)}

    def _project(self, project: Project) -> ProjectMemory:
        def present(paths: tuple[str, ...]) -> list[Note]:
            return list(dict.fromkeys(note for path in paths if (note := self.note(path))))

        memory = f"{project.folder}/.teaparty/memory"
        return ProjectMemory(
            project=project,
            protocol=self.view.notes[project.protocol],
            map=self.note(f"{project.folder}/map.md"),
            progress=self.note(f"{memory}/progress.md"),
            decisions=self.note(f"{memory}/decisions.md"),
            debugging=self.note(f"{memory}/debugging.md"),
            source_idea=self.note(project.source_idea),
            required=present(project.required),
            related=present(project.related),
        )


def newest_first(facts: Iterable[Fact]) -> list[Fact]:
    """Within a day, a fact that holds stands above those that are superseded."""
    return sorted(facts, key=lambda fact: (fact.date, not fact.superseded_by), reverse=True)
