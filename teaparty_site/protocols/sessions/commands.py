"""`teaparty session`."""

import click

from teaparty_site.base.errors import UsageError
from teaparty_site.base.terminal import printable
from teaparty_site.cli.options import acting_as, print_json, say, seat_options

_project_option = click.option(
    "--project",
    "named",
    metavar="PROJECT",
    help="The project. Default: the one that holds this folder, else the last session's.",
)


@click.group()
def session() -> None:
    """Enter a session with a briefing, or leave one with a log."""


@session.command()
@click.argument("project", required=False)
@_project_option
@seat_options
def start(
    project: str | None, named: str | None, workspace: str | None, seat: str | None, as_json: bool
) -> None:
    """Print the briefing: where work stopped, the project, and what awaits review."""
    from teaparty_site.protocols.sessions.handshakes import enter

    briefing = enter(acting_as(workspace, seat), _one_of(project, named))
    if as_json:
        print_json(briefing.as_data())
    else:
        click.echo(printable(briefing.text()), nl=False)


@session.command()
@click.argument("project", required=False)
@_project_option
@click.option("--done", multiple=True, metavar="TEXT", help="What was done. Repeatable.")
@click.option("--decided", multiple=True, metavar="TEXT", help="What was decided. Repeatable.")
@click.option("--next", "ahead", multiple=True, metavar="TEXT", help="What is next. Repeatable.")
@click.option(
    "--drop",
    multiple=True,
    metavar="TEXT",
    help="Give up the open item with these words. Repeatable.",
)
@seat_options
def end(
    project: str | None,
    named: str | None,
    done: tuple[str, ...],
    decided: tuple[str, ...],
    ahead: tuple[str, ...],
    drop: tuple[str, ...],
    workspace: str | None,
    seat: str | None,
    as_json: bool,
) -> None:
    """Append to today's log, move the project's focus, and record its decisions."""
    from datetime import datetime

    from teaparty_site.graph.labelled import LogEntry
    from teaparty_site.protocols.sessions.handshakes import leave

    entry = LogEntry("", list(done), list(decided), list(ahead), list(drop))
    left = leave(
        acting_as(workspace, seat), _one_of(project, named), entry, datetime.now().astimezone()
    )
    if as_json:
        print_json(left.as_data())
        return
    for line in left.lines():
        say(line)


def _one_of(argument: str | None, option: str | None) -> str | None:
    if None not in (argument, option) and argument != option:
        raise UsageError("two projects are named\n  help: give PROJECT or --project, not both")
    return option if argument is None else argument
