"""What commands share: their options, a desk, and ways to print."""

import json
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from teaparty_site.operations.desk import Desk

workspace_option = click.option(
    "-w",
    "--workspace",
    metavar="DIR",
    help="The workspace. Default: the nearest folder upward with a site.yml, else this one.",
)
seat_option = click.option(
    "--seat", metavar="SEAT", help="The seat to act as. Default: the one that `whoami` names."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def open_desk(workspace: str | None, seat: str | None) -> "Desk":
    from teaparty_site.operations.desk import Desk  # late, to keep `--help` quick

    return Desk(workspace, seat)


def say(text: str, err: bool = False) -> None:
    click.echo(printable(text), err=err)


def print_json(data: object) -> None:
    click.echo(json.dumps(data, ensure_ascii=False, indent=2))


def printable(text: str) -> str:
    """Users' text with no control codes that a terminal would obey."""
    return "".join(
        c if c in "\n\t" or (c >= " " and not "\x7f" <= c <= "\x9f") else " " for c in text
    )
