"""`teaparty seat`."""

import shlex
from collections.abc import Sequence
from typing import Any

import click

from teaparty_site.access.seat_changes.edits import commit
from teaparty_site.access.seat_changes.plans import SeatPlan, existing_seat, plan_add, plan_remove
from teaparty_site.access.seat_changes.rename import plan_rename
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.cli.access_text import diff_text, one_line
from teaparty_site.cli.options import json_option, print_json, say, workspace_option
from teaparty_site.deploy.names import project_name
from teaparty_site.deploy.published import forget_site, published_sites, remember_site
from teaparty_site.workspace.load import load_workspace
from teaparty_site.workspace.locate import find_root
from teaparty_site.workspace.model import Workspace

_yes_option = click.option(
    "--yes", is_flag=True, help="Write the change. Without it, this is a dry run."
)


@click.group()
def seat() -> None:
    """List, add, retire and rename seats."""


@seat.command("list")
@workspace_option
@json_option
def list_(workspace: str | None, as_json: bool) -> None:
    """List the seats, with their groups and how many notes each reads."""
    loaded = load_workspace(find_root(workspace))
    config, verdicts = loaded.config, WorkspaceViews(loaded).decisions.notes.values()
    rows: list[dict[str, Any]] = [
        {
            "seat": name,
            "owner": name in config.names.seats_of([config.owner]),
            "retired": name in config.retired,
            "groups": config.names.groups_of(name),
            "notes": sum(name in verdict.readers for verdict in verdicts),
        }
        for name in (*config.seats, *config.retired)
    ]
    if as_json:
        print_json(rows)
        return
    for row in rows:
        about = [state for state in ("owner", "retired") if row[state]]
        about.append(f"reads {row['notes']} of {len(verdicts)} notes")
        about += [f"in {', '.join(row['groups'])}"] if row["groups"] else []
        say(f"{row['seat']}: {'; '.join(about)}")


@seat.command()
@click.argument("name")
@click.option(
    "--group", "groups", metavar="GROUP", multiple=True, help="Put it in this group. Repeatable."
)
@_yes_option
@workspace_option
@json_option
def add(
    name: str, groups: tuple[str, ...], yes: bool, workspace: str | None, as_json: bool
) -> None:
    """Add a seat, or bring a retired one back, and show what it would read."""
    loaded = load_workspace(find_root(workspace))
    _finish(loaded, plan_add(loaded, name, groups), yes, as_json)


@seat.command()
@click.argument("name")
@_yes_option
@workspace_option
@json_option
def remove(name: str, yes: bool, workspace: str | None, as_json: bool) -> None:
    """Retire a seat: it reads nothing, and no note is deleted."""
    loaded = load_workspace(find_root(workspace))
    plan = plan_remove(loaded, name)
    sites = published_sites(loaded.root, loaded.config, plan.seat)
    take_down = f"teaparty deploy --take-down {shlex.quote(plan.seat)}"
    remarks = [
        f"{'Still' if site.deployed_here else 'Perhaps still'} published: "
        f"the Pages project {site.project} {site.url}".rstrip()
        for site in sites
    ] or [f"No published site of {plan.seat} is known here, but another machine may have made one."]
    remarks.append(f"Once it is retired, take its site down with `{take_down}`.")
    plan = plan._replace(remarks=[*plan.remarks, *remarks])
    published = [site._asdict() for site in sites]
    _finish(loaded, plan, yes, as_json, published=published, take_down=take_down)


@seat.command()
@click.argument("old")
@click.argument("new")
@_yes_option
@workspace_option
@json_option
def rename(old: str, new: str, yes: bool, workspace: str | None, as_json: bool) -> None:
    """Rename a seat everywhere, and leave every audience as it was."""
    loaded = load_workspace(find_root(workspace))
    former = existing_seat(loaded.config, old)
    plan = plan_rename(loaded, former, new, project_name(loaded.config, former))
    _finish(loaded, plan, yes, as_json)
    for site in published_sites(loaded.root, loaded.config, former) if yes else ():
        if site.deployed_here:
            forget_site(loaded.root, former, site.project)
            remember_site(loaded.root, plan.seat, site.project, site.url)


def _finish(loaded: Workspace, plan: SeatPlan, yes: bool, as_json: bool, **more: object) -> None:
    if written := yes and bool(plan.edits):
        commit(loaded, plan.edits, plan.move)
    moved = [place.relative_to(loaded.root).as_posix() for place in plan.move or ()]
    if not as_json:
        say(_plan_text(plan, moved, written))
        return
    print_json(
        {
            "seat": plan.seat,
            "written": written,
            "edits": [{"path": e.path, "edit": [*e.changed_lines()]} for e in plan.edits],
            "moved": dict(zip(("from", "to"), moved, strict=True)) if moved else None,
            "changes": [change.plain() for change in plan.changes],
            "remarks": plan.remarks,
            **more,
        }
    )


def _plan_text(plan: SeatPlan, moved: Sequence[str], written: bool) -> str:
    if not plan.edits:
        return "\n".join(plan.remarks)
    lines = []
    for edit in plan.edits:
        lines.append(one_line(edit.path))
        lines += [f"  {line[0]} {one_line(line[1:])}" for line in edit.changed_lines()]
    lines += [f"{moved[0]}/ becomes {moved[1]}/"] if moved else []
    last = "Build again to update the sites." if written else "Nothing was written: add --yes."
    return "\n".join([*lines, diff_text(plan.changes, plan.remarks), last])
