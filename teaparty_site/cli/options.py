"""What commands share: their options, the acting seat, and ways to print."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from teaparty_site.base.terminal import json_text, printable

if TYPE_CHECKING:
    from teaparty_site.memory.acting_seat import ActingSeat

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
date_option = click.option(
    "--date",
    "today",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    callback=lambda context, option, moment: moment.date().isoformat() if moment else "",
    help="The day that queries take as today. Default: SOURCE_DATE_EPOCH, else today.",
)


def seat_options(command: Callable[..., None]) -> Callable[..., None]:
    """`--workspace`, `--seat` and `--json`."""
    return workspace_option(seat_option(json_option(command)))


def acting_as(workspace: str | None, seat: str | None) -> "ActingSeat":
    from teaparty_site.memory.acting_seat import ActingSeat  # late, to keep `--help` quick

    return ActingSeat(workspace, seat)


def say(text: str, err: bool = False) -> None:
    click.echo(printable(text), err=err)


def print_json(data: object) -> None:
    click.echo(json_text(data))
