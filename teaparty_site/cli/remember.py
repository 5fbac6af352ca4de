"""`teaparty remember`."""

from typing import Any

import click

from teaparty_site.base.errors import UsageError
from teaparty_site.cli.options import acting_as, print_json, seat_options


@click.command()
@click.argument("text", required=False)
@click.option("--subject", default="", metavar="NAME", help="What the fact is about.")
@click.option("--source", default="", metavar="NOTE", help="The note, URL or talk it comes from.")
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="A tag. Repeatable.")
@click.option("--supersedes", default="", metavar="ID", help="The fact that this one replaces.")
@click.option("--date", default="", metavar="DATE", help="Default: today.")
@click.option("--from", "start", metavar="END", help="Add a link from this note, fact or subject.")
@click.option("--to", "end", metavar="END", help="The link's other end.")
@click.option("--type", "kind", metavar="TYPE", help="The link's type. Default: related.")
@click.option(
    "--visibility",
    default="",
    metavar="WHO",
    help="private (the default), restricted, shared or public.",
)
@click.option(
    "--read", multiple=True, metavar="SEAT", help="A further reader: a seat or group. Repeatable."
)
@click.option(
    "--same-audience", is_flag=True, help="Give a correction the readers of the fact it replaces."
)
@seat_options
def remember(
    text: str | None,
    subject: str,
    tags: tuple[str, ...],
    supersedes: str,
    same_audience: bool,
    start: str | None,
    end: str | None,
    kind: str | None,
    seat: str | None,
    workspace: str | None,
    as_json: bool,
    **common: Any,  # source, date, visibility and read: facts and links take them alike
) -> None:
    """Add the fact TEXT, or a link. By default only the writing seat may read it."""
    from teaparty_site.memory import remember as operation

    if text is not None and not (start or end or kind):
        actor = acting_as(workspace, seat)
        added = operation.remember(
            actor,
            text,
            subject=subject,
            tags=tags,
            supersedes=supersedes,
            same_audience=same_audience,
            **common,
        )
    elif start and end and not (text or subject or tags or supersedes or same_audience):
        actor = acting_as(workspace, seat)
        added = operation.remember_link(actor, start, end, kind or "related", **common)
    else:
        raise UsageError(
            "give either a fact or a link\n"
            "  help: a fact is TEXT, with any --subject, --tag and --supersedes; "
            "a link is --from and --to, with any --type"
        )
    if as_json:
        print_json(added)
    else:
        click.echo(operation.remembered_text(added, "--supersedes", "--same-audience"))
