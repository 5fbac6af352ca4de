"""`write_note` as an MCP tool. Its docstring and descriptions are written for the agent."""

from typing import Annotated, Any, Literal

from pydantic import Field

from teaparty_site.base.errors import UsageError
from teaparty_site.memory import write_note as notes
from teaparty_site.memory.acting_seat import ActingSeat

Action = Literal["create", "append", "replace_section", "set_property", "remove_property"]
Value = str | bool | int | float | list[str | int | float] | dict[str, Any] | None

# What each action needs, and what else it takes.
_ARGUMENTS = {
    "create": ({"text"}, set()),
    "append": ({"text"}, {"section", "version"}),
    "replace_section": ({"section", "text", "version"}, set()),
    "set_property": ({"property", "value", "version"}, set()),
    "remove_property": ({"property", "version"}, set()),
}


class NoteWriter:
    def __init__(self, actor: ActingSeat) -> None:
        self.actor = actor

    def write_note(
        self,
        path: Annotated[str, Field(description="From the workspace's root, as in ideas/tea.md.")],
        action: Action,
        text: Annotated[str, Field(description="Markdown. A new note's may have a header.")] = "",
        section: Annotated[str, Field(description="A heading's text.")] = "",
        property: Annotated[str, Field(description="A key of the header, such as tags.")] = "",
        value: Value = None,
        version: Annotated[str, Field(description="As `read` or your last write gave it.")] = "",
    ) -> str:
        """Create a note, or change one. Its folder decides who reads a new note.

        `create` takes `text`, and never overwrites.
        `append` adds `text` to the end of the note, or of `section`.
        `replace_section` puts `text` in place of all under the heading `section`, subsections too.
        `set_property` takes `property` and `value`; `remove_property` takes `property`.
        The last three need `version`, so `read` the note first.
        """
        texts = {"text": text, "section": section, "property": property, "version": version}
        given = {name for name, typed in texts.items() if typed.strip()}
        _check_arguments(action, given if value is None else given | {"value"})
        actor, version = self.actor, version.strip()
        if action == "create":
            written = notes.create(actor, path, text)
        elif action == "append":
            written = notes.append(actor, path, text, section.strip(), version)
        elif action == "replace_section":
            written = notes.replace_section(actor, path, section, text, version)
        else:
            written = notes.set_property(actor, path, property, value, version)
        if not written.version:
            return f"Wrote {written.path}. This seat cannot read it now."
        readers = f" (read by {', '.join(written.readers)})" if written.readers else ""
        return f"Wrote {written.path}{readers}.\n[Version: {written.version}]"


def _check_arguments(action: Action, given: set[str]) -> None:
    needed, optional = _ARGUMENTS[action]
    problems = [f"needs `{name}`" for name in sorted(needed - given)]
    problems += [f"takes no `{name}`" for name in sorted(given - needed - optional)]
    if problems:
        remedy = "; `read` gives the version" * ("version" in needed - given)
        raise UsageError(
            f"`{action}` {' and '.join(problems)}\n  help: give {', '.join(sorted(needed))}{remedy}"
        )
