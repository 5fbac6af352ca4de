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


_yes_option = click.option(
    "--yes", is_flag=True, help="Write the change. Without it, this is a dry run."
)


@access.command(short_help="Open a note or folder to one more reader.")
@click.argument("path")
@click.option(
    "--to", required=True, metavar="SEAT", help="The new reader: a seat, a group, or public."
)
@_yes_option
@seat_options
def share(
    path: str, to: str, yes: bool, seat: str | None, workspace: str | None, as_json: bool
) -> None:
    """Open a note or folder to one more reader, and show what that makes visible."""
    _change_readers(_load(workspace), seat, path, to, opens=True, yes=yes, as_json=as_json)


@access.command(short_help="Close a note or folder to one reader.")
@click.argument("path")
@click.option(
    "--from", "name", required=True, metavar="SEAT", help="The reader: a seat, a group, or public."
)
@_yes_option
@seat_options
def unshare(
    path: str, name: str, yes: bool, seat: str | None, workspace: str | None, as_json: bool
) -> None:
    """Close a note or folder to one reader, and show what that hides."""
    _change_readers(_load(workspace), seat, path, name, opens=False, yes=yes, as_json=as_json)


def _change_readers(
    loaded: "Workspace",
    seat: str | None,
    path: str,
    name: str,
    *,
    opens: bool,
    yes: bool,
    as_json: bool,
) -> None:
    from teaparty_site.access.seats import acting_seat, reader_named
    from teaparty_site.access.share import plan_share, plan_unshare
    from teaparty_site.access.share_plan import carry_out
    from teaparty_site.cli.access_text import share_text

    reader = reader_named(loaded.config, name)
    actor = acting_seat(loaded.root, loaded.config, seat)
    plan = (plan_share if opens else plan_unshare)(loaded, actor, path, reader)
    written = yes and plan.after != plan.before
    if written:
        carry_out(plan)
    if not as_json:
        say(share_text(plan, reader, written, opens))
        return
    lists = {"gains": plan.gains, "losses": plan.losses, "exceptions": plan.exceptions}
    print_json(
        {"path": plan.path, "to" if opens else "from": reader, "written": written}
        | {"file": plan.stated_in, "edit": plan.edit}
        | {key: [row._asdict() for row in rows] for key, rows in lists.items()}
    )


def _load(workspace: str | None) -> "Workspace":
    from teaparty_site.workspace.load import load_workspace
    from teaparty_site.workspace.locate import find_root

    return load_workspace(find_root(workspace))
