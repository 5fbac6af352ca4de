"""`teaparty init`."""

from dataclasses import asdict

import click

from teaparty_site.base.disk import typed_path
from teaparty_site.base.errors import UsageError
from teaparty_site.cli.options import json_option, print_json, say
from teaparty_site.starter import LANGUAGES


@click.command()
@click.argument("folder", metavar="[DIR]", required=False)
@click.option(
    "--language",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    help="Of the protocol and the sites. Default: en.",
)
@click.option("--name", metavar="NAME", help="What the sites are called. Default: the folder.")
@click.option(
    "--seat",
    "seats",
    multiple=True,
    metavar="SEAT",
    help="A seat. Repeatable; the first owns the workspace. Default: owner.",
)
@click.option(
    "--site-only",
    is_flag=True,
    help="Write only site.yml, taking over from Obsidian Publish, Quartz or Digital Garden.",
)
@click.option(
    "--publish", is_flag=True, help="With --site-only: make public the notes that it listed."
)
@click.option("-w", "--workspace", metavar="DIR", help="The same as DIR.")
@json_option
def init(
    folder: str | None,
    language: str | None,
    name: str | None,
    seats: tuple[str, ...],
    site_only: bool,
    publish: bool,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Make DIR a workspace, overwriting nothing. Default: the workspace or folder you are in."""
    from teaparty_site.memory.init import init as set_up
    from teaparty_site.workspace.locate import find_root

    given = {typed_path(typed).resolve() for typed in (folder, workspace) if typed}
    if len(given) > 1:
        raise UsageError("DIR and -w name different folders\n  help: give one of them")
    root = given.pop() if given else find_root(None)
    if publish and not site_only:
        raise UsageError("--publish belongs to --site-only\n  help: give both, or neither")
    if site_only:
        if seats:
            raise UsageError("--site-only declares no seats\n  help: leave out one of the two")
        from teaparty_site.cli.init_site import report
        from teaparty_site.memory.moving_in.set_up import init_site

        site = init_site(root, language, name, publish)
        if as_json:
            print_json(asdict(site))
        else:
            say("\n".join(report(site)))
        return
    done = set_up(root, language, name, seats)
    if as_json:
        print_json(asdict(done))
        return
    if done.created or done.appended:
        lines = [
            f"Set up {root}. Files made: {len(done.created)}; kept: {len(done.kept)}.",
            *(f"Added site/ to {path}." for path in done.appended),
            f"Seats: {', '.join(done.seats)}. The owner is {done.owner}.",
            "Next: `teaparty protocol sync`, `teaparty project new ID`, `teaparty serve`.",
        ]
    else:
        lines = [f"{root} is a workspace already. Nothing changed."]
    say("\n".join([*lines, *(f"note: {notice}" for notice in done.notices)]))
