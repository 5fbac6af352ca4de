"""`teaparty serve`."""

import gc
from contextlib import suppress

import click

from teaparty_site.cli.options import say, workspace_option


@click.command()
@workspace_option
@click.option(
    "--seat", "seats", metavar="SEAT", multiple=True, help="Serve only this seat. Repeatable."
)
@click.option(
    "-p",
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="The first port; each seat takes the next free one. 0 takes any.",
)
def serve(workspace: str | None, seats: tuple[str, ...], port: int) -> None:
    """Preview each seat's site on this machine, and reload it on every change."""
    from teaparty_site.preview.session import Preview
    from teaparty_site.workspace.locate import find_root

    preview = Preview(find_root(workspace), seats, port, say)
    gc.freeze()  # the workspace stays in memory, and no collection need look through it again
    click.echo("Serving on this machine only. Press Ctrl+C to stop.", err=True)
    if overview := preview.open_overview():
        # Not on standard output, where scripts expect one line for each seat.
        click.echo(f"Who reads what: {overview}", err=True)
    with suppress(KeyboardInterrupt):
        preview.run()
