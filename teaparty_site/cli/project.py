"""`teaparty project`."""

import click

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.terminal import printable
from teaparty_site.cli.options import acting_as, print_json, say, seat_options
from teaparty_site.registry import protocols


@click.group()
def project() -> None:
    """Start a project, or refresh its map."""


@project.command()
@click.argument("name", metavar="ID")
@click.option(
    "--owner", "owners", multiple=True, metavar="SEAT", help="A further owner. Repeatable."
)
@click.option(
    "--read", multiple=True, metavar="SEAT", help="A further reader: a seat or group. Repeatable."
)
@click.option("--idea", default="", metavar="NOTE", help="The idea that the project grew from.")
@seat_options
def new(
    name: str,
    owners: tuple[str, ...],
    read: tuple[str, ...],
    idea: str,
    seat: str | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Seed projects/ID with a protocol, memory, a map and adapters. The acting seat owns it.

    Give a path such as ../Amber for ID to adopt a folder outside the workspace.
    """
    from teaparty_site.memory.projects import new_project

    actor = acting_as(workspace, seat)
    started = new_project(actor, name, owners, read, idea)
    additions = [p.set_up_project(actor, started.folder) for p in protocols() if p.set_up_project]
    data = started._asdict()
    for added in additions:
        data |= added.data
        for warning in added.warnings:
            say(f"warning: {warning}", err=True)
    if as_json:
        print_json(data)
        return
    lines = [
        f"Started {started.folder}, for {', '.join(started.readers)}.",
        *(f"Kept {path} as it was." for path in started.kept),
        *(line for added in additions for line in added.lines),
        f"Next: fill in {started.folder}/.teaparty/protocol.md.",
    ]
    say("\n".join(lines))


@project.command("map")
@click.argument("name", metavar="[ID]", required=False)
@seat_options
def refresh(name: str | None, seat: str | None, workspace: str | None, as_json: bool) -> None:
    """Refresh the list of files in a project's map.md.

    With no ID: the project that you are in, else every one whose map the seat may write.
    """
    from teaparty_site.memory.projects import folders_to_map, map_path, refresh_map

    actor = acting_as(workspace, seat)
    changed, problems = {}, []
    for folder in folders_to_map(actor, name):
        try:
            changed[map_path(actor, folder)] = refresh_map(actor, folder)
        except TeaPartyError as error:
            problems.append(str(error))
    if as_json:
        print_json([{"path": path, "changed": fresh} for path, fresh in changed.items()])
    elif changed or not problems:
        lines = [f"{path}: {'refreshed' if new else 'up to date'}" for path, new in changed.items()]
        say("\n".join(lines) or f"The seat {actor.seat} has no map to refresh.")
    if problems:
        raise TeaPartyError(printable("\nerror: ".join(problems)))
