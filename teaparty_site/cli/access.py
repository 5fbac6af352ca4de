"""`teaparty access`."""

from typing import Any

import click

from teaparty_site.cli.options import json_option, print_json, printable, workspace_option


@click.group()
def access() -> None:
    """See who reads what, and why."""


@access.command()
@click.argument("path")
@workspace_option
@json_option
def show(path: str, workspace: str | None, as_json: bool) -> None:
    """Name the readers of a note, attachment, folder or fact, and the statement that decided."""
    from teaparty_site.checks.readers import readers_of
    from teaparty_site.checks.survey import Survey
    from teaparty_site.workspace.load import load_workspace
    from teaparty_site.workspace.locate import find_root

    data = readers_of(Survey(load_workspace(find_root(workspace))), path)
    if as_json:
        print_json(data)
    else:
        click.echo(printable(_described(data)))


def _described(data: dict[str, Any]) -> str:
    def seats(names: list[str]) -> str:
        return ", ".join(names) or "nobody"

    lines = [f"{data['path']} ({data['kind']})"]
    lines += [
        f"  {key + ':':9}{seats(data[key])}" for key in ("readers", "owners", "write", "share")
    ]
    lines += [f"  because: {r['path']}:{r['line']}: {r['says']}" for r in data["because"]]
    lines += [
        f"  private callout at line {p['line']}: {seats(p['readers'])}" for p in data["passages"]
    ]
    return "\n".join(lines)
