"""`teaparty access`."""

from typing import TYPE_CHECKING

import click

from teaparty_site.cli.options import json_option, print_json, say, seat_options, workspace_option

if TYPE_CHECKING:
    from teaparty_site.workspace.model import Workspace


@click.group()
def access() -> None:
    """See who reads what and why, and change it."""


@access.command(short_help="Say who reads one thing, and why.")
@click.argument("path")
@workspace_option
@json_option
def show(path: str, workspace: str | None, as_json: bool) -> None:
    """Name the readers of a note, attachment, folder or record, and the deciding statement."""
    from teaparty_site.access.explain import readers_of
    from teaparty_site.access.workspace_views import WorkspaceViews
    from teaparty_site.cli.access_text import readers_text

    data = readers_of(WorkspaceViews(_load(workspace)), path)
    if as_json:
        print_json(data)
    else:
        say(readers_text(data))


@access.command("list", short_help="Say what each seat reads.")
@click.option("--seat", metavar="SEAT", help="List everything that this seat reads.")
@workspace_option
@json_option
def list_(seat: str | None, workspace: str | None, as_json: bool) -> None:
    """Count the notes that each seat reads in each folder, or list what one seat reads."""
    from teaparty_site.access.listing import items_of, overview
    from teaparty_site.access.seats import seat_named
    from teaparty_site.access.workspace_views import WorkspaceViews
    from teaparty_site.cli.access_text import folder_table, one_line

    views = WorkspaceViews(_load(workspace))
    if seat is not None:
        items = items_of(views, seat_named(views.workspace.config, seat))
        if as_json:
            print_json([item.plain() for item in items])
        else:
            lines = [f"{item.kind:11}{one_line(item.label)}" for item in items]
            say("\n".join(lines) or f"{seat} reads nothing")
    elif as_json:
        print_json(overview(views))
    else:
        say(folder_table(overview(views)))


@access.command()
@click.argument("ref", default="HEAD")
@click.option("--markdown", is_flag=True, help="Print a table for a pull request.")
@click.option("--fail-on-widen", is_flag=True, help="Exit 1 if any audience widens.")
@workspace_option
@json_option
def diff(
    ref: str, markdown: bool, fail_on_widen: bool, workspace: str | None, as_json: bool
) -> None:
    """Say who gains and who loses what since a git ref (default: HEAD)."""
    from teaparty_site.access.diff import compare
    from teaparty_site.access.history import workspace_at
    from teaparty_site.access.workspace_views import WorkspaceViews
    from teaparty_site.cli.access_text import diff_markdown, diff_text

    if markdown and as_json:
        raise click.UsageError("choose one of --markdown and --json")
    now = _load(workspace)
    past = workspace_at(now, ref)
    changes = compare(past.views, WorkspaceViews(now))
    widens = any(change.widens for change in changes)
    if as_json:
        rows = [change.plain() for change in changes]
        print_json(
            {"commit": past.commit, "widens": widens, "changes": rows, "caveats": past.caveats}
        )
    else:
        say((diff_markdown if markdown else diff_text)(changes, past.caveats))
    if widens and fail_on_widen:
        raise click.exceptions.Exit(1)


@access.command()
@click.argument("path")
@click.option("--to", required=True, metavar="SEAT", help="The new reader: a seat, or public.")
@click.option("--yes", is_flag=True, help="Write the change. Without it, this is a dry run.")
@seat_options
def share(
    path: str, to: str, yes: bool, seat: str | None, workspace: str | None, as_json: bool
) -> None:
    """Open a note to one more reader, and show what that makes visible."""
    from teaparty_site.access.seats import acting_seat, seat_named
    from teaparty_site.access.share import carry_out, plan_share
    from teaparty_site.cli.access_text import share_text

    loaded = _load(workspace)
    reader = seat_named(loaded.config, to)
    plan = plan_share(loaded, acting_seat(loaded.root, loaded.config, seat), path, reader)
    written = yes and plan.after != plan.before
    if written:
        carry_out(plan)
    if as_json:
        gains = [gain._asdict() for gain in plan.gains]
        print_json(
            {"path": plan.path, "to": reader, "written": written, "edit": plan.edit, "gains": gains}
        )
    else:
        say(share_text(plan, reader, written))


def _load(workspace: str | None) -> "Workspace":
    from teaparty_site.workspace.load import load_workspace
    from teaparty_site.workspace.locate import find_root

    return load_workspace(find_root(workspace))
