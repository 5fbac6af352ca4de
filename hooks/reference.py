"""Generate the reference pages from the code, so that nothing is written twice.

The settings page is committed, so that it can be read in the repository. Run this file to renew it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from inspect import cleandoc
from pathlib import Path

import click
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from teaparty_site.cli import teaparty
from teaparty_site.protocols.dispatch.modes import MODES
from teaparty_site.registry import finding_codes
from teaparty_site.workspace.config import SETTINGS
from teaparty_site.workspace.gate import GATE_SETTINGS
from teaparty_site.workspace.seat_settings import SEAT_SETTINGS
from teaparty_site.workspace.theme import THEME_SETTINGS


def on_files(files: Files, config: MkDocsConfig) -> Files:
    pages = {"commands": _commands, "findings": _findings, "modes": _modes}
    for name, blocks in pages.items():
        files.append(File.generated(config, f"Reference/{name}.md", content="\n\n".join(blocks())))
    return files


def commands(
    command: click.Command = teaparty, name: str = "teaparty"
) -> Iterator[tuple[str, click.Command]]:
    """Every command that does something, by its whole name."""
    if not isinstance(command, click.Group) or command.invoke_without_command:
        yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            if found := command.get_command(context, child):
                yield from commands(found, f"{name} {child}")


def settings_page() -> str:
    return "\n\n".join(_settings()) + "\n"


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(
        f"| {' | '.join(cell.replace('|', chr(92) + '|') for cell in line)} |" for line in lines
    )


def _commands() -> Iterator[str]:
    yield "# Commands"
    for name, command in commands():
        context = click.Context(command, info_name=name)
        yield f"## {name}"
        yield f"```text\n{name} {' '.join(command.collect_usage_pieces(context))}\n```"
        yield cleandoc(command.help or "").replace("\b", "")
        records = (parameter.get_help_record(context) for parameter in command.params)
        if rows := [(f"`{record[0]}`", record[1]) for record in records if record and record[1]]:
            yield _table(("Option", "Meaning"), rows)


def _settings() -> Iterator[str]:
    yield "# Settings"
    yield "<!-- Written by `python hooks/reference.py` from the tables in the code. -->"
    yield (
        "These are all the keys of `.teaparty/site.yml`. The file is optional, and an unknown key "
        "is an error. The [glossary](../Manual/glossary.md) explains the terms."
    )
    sections: dict[str, Mapping[str, str]] = {
        "At the top": SETTINGS,
        "Under a seat": SEAT_SETTINGS,
        "Under a seat's gate": GATE_SETTINGS,
        "Under theme": THEME_SETTINGS,
    }
    for title, settings in sections.items():
        yield f"## {title}"
        yield _table(("Key", "Meaning"), ((f"`{key}`", text) for key, text in settings.items()))


def _findings() -> Iterator[str]:
    yield "# Finding codes"
    yield "[[checks|Checks]] says how to change a level."
    rows = ((f"`{name}`", code.level, code.meaning) for name, code in finding_codes().items())
    yield _table(("Code", "Default", "Meaning"), rows)


def _modes() -> Iterator[str]:
    yield "# Dispatch modes"
    said = {True: "yes", False: "no"}
    run = {"none": "no", "verification": "local verification", "approved": "approved ones"}
    yield _table(
        ("Mode", "Read", "Edit", "Commands", "Deploy", "Its result must have", "Approval needs"),
        (
            (
                *(name, "yes", said[mode.edit], run[mode.commands], said[mode.deploy]),
                ", ".join(f"`{section}`" for section in mode.sections),
                f"`{mode.right or 'read'}`",
            )
            for name, mode in MODES.items()
        ),
    )


if __name__ == "__main__":
    page = Path(__file__).parents[1] / "docs_src" / "Reference" / "settings.md"
    page.write_text(settings_page(), encoding="utf-8")
