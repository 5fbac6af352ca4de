"""`teaparty forget`."""

import click

from teaparty_site.base.errors import UsageError
from teaparty_site.cli.options import acting_as, print_json, seat_options


@click.command()
@click.argument("id", required=False)
@click.option("--from", "start", metavar="END", help="Name a link by its ends instead.")
@click.option("--to", "end", metavar="END", help="The link's other end.")
@click.option("--type", "kind", default="", metavar="TYPE", help="The link's type. Default: any.")
@seat_options
def forget(
    id: str | None,
    start: str | None,
    end: str | None,
    kind: str,
    seat: str | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Retract the fact or link ID, for all its readers."""
    from teaparty_site.memory import forget as operation

    if id and not (start or end or kind):
        answer = operation.forget(acting_as(workspace, seat), id)
    elif start and end and not id:
        answer = operation.forget_link(acting_as(workspace, seat), start, end, kind)
    else:
        raise UsageError("name one fact or link\n  help: give an ID, or --from and --to")
    if as_json:
        print_json(answer)
    else:
        click.echo(operation.forgotten_text(answer))
