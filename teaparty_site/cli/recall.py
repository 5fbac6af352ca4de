"""`teaparty recall`."""

from dataclasses import asdict

import click

from teaparty_site.cli.options import (
    json_option,
    print_json,
    printable,
    seat_option,
    workspace_option,
)


@click.command()
@click.argument("query", nargs=-1, required=True)
@workspace_option
@seat_option
@click.option(
    "-n", "--limit", type=click.IntRange(min=1), default=10, help="How many hits to show."
)
@json_option
def recall(
    query: tuple[str, ...], workspace: str | None, seat: str | None, limit: int, as_json: bool
) -> None:
    """Search the notes and facts that a seat may read, in Chinese or English."""
    from teaparty_site.api import open_recall

    hits = open_recall(workspace, seat).search(" ".join(query), limit)
    if as_json:
        print_json([asdict(hit) for hit in hits])
        return
    for hit in hits:
        click.secho(printable(hit.title), bold=True, nl=False)
        click.secho(printable(f"  {hit.kind} {hit.path}  {hit.score:.2f}"), dim=True)
        click.echo(printable(f"  {hit.snippet}\n"))
    if not hits:
        click.echo("Nothing matches.", err=True)
