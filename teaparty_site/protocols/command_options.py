"""What `handoff`, `lanes` and `team` share: their options, and how they answer."""

from collections.abc import Callable, Iterable

import click

from teaparty_site.cli.options import print_json, say, seat_options

_project_option = click.option(
    "--project",
    metavar="ID|DIR",
    help="A project, or a folder. Default: the one you are in, else the only one.",
)


def common_options(command: Callable[..., None]) -> Callable[..., None]:
    return _project_option(seat_options(command))


def answer(as_json: bool, data: object, lines: Iterable[str], warnings: Iterable[str] = ()) -> None:
    if as_json:
        print_json(data)
        return
    for line in lines:
        say(line.rstrip())
    for warning in warnings:
        say(f"warning: {warning}", err=True)
