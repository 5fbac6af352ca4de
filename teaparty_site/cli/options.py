"""What commands share: their options, a desk, and ways to print."""

from typing import TYPE_CHECKING

import click

from teaparty_site.asking.terminal import json_text, printable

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
    click.echo(json_text(data))
