"""Move the sections of a hand-written entry file into the neutral protocol and memory."""

import posixpath
import re
from functools import partial
from typing import NamedTuple

from teaparty_site.base.editing import edit_file
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import PUBLIC, NotePath, folder_of, name_of
from teaparty_site.graph.project_memory import MEMORY_FILES
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.protocols.adapters.entry_sections import (
    Section,
    headings_of,
    sections_of,
    topic_of,
)
from teaparty_site.protocols.adapters.providers import marking
from teaparty_site.protocols.adapters.providers.homes import PACKAGE, Home, Homes
from teaparty_site.starter import scalar, template

_PROTOCOL = ".teaparty/protocol.md"
_WORKSPACE_RULES = f"{PACKAGE}/rules/workspace.md"
_DECLARES = re.compile(r"""^\s*["']?(project|access|context)["']?\s*:""", re.M)


class Placement(NamedTuple):
    path: str
    line: int
    heading: str
    action: str  # move, adapter (it is about one provider), unplaced or failed
    target: str = ""
    problem: str = ""


def unless_changed(before: str | None, after: str, now: str | None) -> str:
    if now != before:
        raise TeaPartyError("someone else has just written it")
    return after


class EntryMigration:
    """One entry file. Text leaves it only after its new home has been written."""

    def __init__(self, actor: ActingSeat, homes: Homes, home: Home, entry: str) -> None:
        self._actor, self._homes, self._home, self._entry = actor, homes, home, entry
        self._path = home.path(entry)

    def run(self, write: bool) -> list[Placement]:
        try:
            text = self._home.read(self._entry) or ""
            placed = [(section, self._place(section)) for section in sections_of(text)]
            moving = [section for section, placement in placed if placement.action == "move"]
            if write and any(section.body.strip() for section in moving):
                self._move(text, moving)
        except (TeaPartyError, OSError) as error:
            problem = getattr(error, "strerror", None) or str(error).partition("\n")[0]
            return [Placement(self._path, 1, "", "failed", problem=problem)]
        return [placement for section, placement in placed if section.body.strip()]

    def _target(self, section: Section) -> str:
        if not self._home.folder:
            return _WORKSPACE_RULES if section.topic == "rules" else ""
        if section.topic in MEMORY_FILES:
            return f".teaparty/memory/{section.topic}.md"
        return section.topic and _PROTOCOL

    def _place(self, section: Section) -> Placement:
        placement = partial(Placement, self._path, section.line, section.heading)
        if section.topic == "provider":
            return placement("adapter")
        if not (inside := self._target(section)):
            return placement("unplaced", problem="its heading does not say where it belongs")
        target = self._home.path(inside)
        problem = self._obstacle(section, target)
        return placement("unplaced" if problem else "move", target, problem)

    def _obstacle(self, section: Section, target: str) -> str:
        homes, home = self._homes, self._home
        rights = [("write", self._path), ("write", target)]
        if not home.has_protocol:  # a new protocol decides who reads the folder
            rights += [("share", f"{home.folder}/"), ("write", home.path(_PROTOCOL))]
        for right, path in rights:
            if not homes.may(right, path):
                return f"the seat {homes.seat} may not {right} {path}"
        if not self._actor.verdict(target).readers <= self._actor.verdict(self._path).readers:
            return f"more seats read {target} than this file"
        if target.endswith(_PROTOCOL) and _DECLARES.search(section.body):
            return "the protocol could take its YAML for the project's own settings"
        file = homes.decisions.workspace.notes.get(NotePath(self._path))
        if file and file.passages:
            shared = file.without(file.passages, homes.view.settings.dialect).source.text
            if section.body.strip() not in shared or section.heading not in shared:
                return "it holds a private passage"
        return ""

    def _move(self, text: str, sections: list[Section]) -> None:
        home = self._home
        if not home.has_protocol:
            if home.read(_PROTOCOL) is not None:
                raise TeaPartyError(f"{home.path(_PROTOCOL)} is there, but declares no project")
            for inside in (*(f".teaparty/memory/{name}.md" for name in MEMORY_FILES), _PROTOCOL):
                if home.read(inside) is None:
                    seed = self._seed(inside)
                    edit_file(home.place / inside, partial(unless_changed, None, seed))
        for inside in dict.fromkeys(map(self._target, sections)):
            before = home.read(inside)
            after = before or self._seed(inside)
            if inside.endswith("progress.md") and after == self._seed(inside):
                after = after.partition("\n")[0] + "\n"  # the real focus replaces the placeholder
            for section in sections:
                if self._target(section) == inside:
                    after = _with_section(after, section, inside)
            edit_file(home.place / inside, partial(unless_changed, before, after))
        gone = {number for section in sections for number in section.numbers}
        rest = "\n".join(line for n, line in enumerate(text.split("\n"), 1) if n not in gone)
        edit_file(home.place / self._entry, partial(unless_changed, text, rest.rstrip("\n") + "\n"))

    def _seed(self, inside: str) -> str:
        if inside == _WORKSPACE_RULES:
            return ""
        name, seat = name_of(self._home.folder), self._homes.seat
        readers = sorted(self._actor.verdict(f"{self._home.folder}/").readers - {PUBLIC})
        return template(
            self._homes.view.settings.language,
            f"project/{name_of(inside)}",
            name=name,
            id=scalar(name.lower()),
            owners=scalar(seat),
            readers=", ".join(map(scalar, readers)),
            idea="",
        )


def _with_section(text: str, section: Section, inside: str) -> str:
    """Add the section under the heading of its topic, or else at the end."""
    body = marking.rebased(section.body, lambda link: posixpath.relpath(link, folder_of(inside)))
    if body.strip() and f"\n{body}\n" in f"\n{text}\n" and section.heading_only_names_topic:
        return text
    headings = [heading for heading in headings_of(text) if heading[2] <= 2]
    lines = text.rstrip("\n").split("\n")
    ends = [*(heading[0] - 1 for heading in headings[1:]), len(lines)]
    homes = (
        end
        for (_, _, level, words), end in zip(headings, ends, strict=False)
        if level == 2 and topic_of(words) == section.topic
    )
    end = next(homes, None)
    if not section.heading or (end and section.heading_only_names_topic):
        label = ""
    elif section.topic == "progress":  # a heading would end the current focus
        label = f"**{section.heading}**"
    else:
        label = "#" * min(2 + max(section.depth, bool(end)), 6) + f" {section.heading}"
    added = "\n\n".join(filter(None, (label, body)))
    if f"\n{added}\n" in f"\n{text}\n":
        return text
    end = end or len(lines)
    parts = "\n".join(lines[:end]).rstrip("\n"), added, "\n".join(lines[end:])
    return "\n\n".join(filter(None, parts)) + "\n"
