"""`teaparty whoami`."""

import click

from teaparty_site.cli.options import print_json, seat_options


@click.command()
@seat_options
def whoami(seat: str | None, workspace: str | None, as_json: bool) -> None:
    """Say which seat commands act as here, and why."""
    from teaparty_site.access.seats import identify
    from teaparty_site.workspace.locate import find_root, load_config

    root = find_root(workspace)
    identity = identify(root, load_config(root), seat)
    if as_json:
        print_json(identity._asdict())
    else:
        click.echo(f"{identity.seat}\n  because {identity.because}")
