"""`teaparty context`."""

import click

from teaparty_site.base.terminal import printable
from teaparty_site.cli.options import acting_as, print_json, seat_options


@click.command()
@click.argument("project", nargs=-1, required=True)
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="CHARACTERS",
    help="Cut from the end to fit this many characters, and say what was cut.",
)
@seat_options
def context(
    project: tuple[str, ...],
    workspace: str | None,
    seat: str | None,
    budget: int | None,
    as_json: bool,
) -> None:
    """Print a project's protocol, its required and related files, and its facts.

    PROJECT is an id, a folder or a title, in any letter case.
    """
    from teaparty_site.memory.context import context as context_of

    found = context_of(acting_as(workspace, seat).view(), " ".join(project), budget)
    if as_json:
        print_json(found.as_data())
    else:
        click.echo(printable(found.text), nl=False)
