"""`teaparty handoff`."""

from datetime import datetime
from typing import TYPE_CHECKING

import click

from teaparty_site.cli.options import json_option, print_json, say, seat_option, workspace_option

if TYPE_CHECKING:
    from teaparty_site.operations.handoff import Bench

_project_option = click.option(
    "--project",
    metavar="NAME",
    help="The project or folder that holds workspace/. Default: the nearest, or the only one.",
)


def _bench(workspace: str | None, seat: str | None, project: str | None) -> "Bench":
    from teaparty_site.operations.desk import Desk
    from teaparty_site.operations.handoff import Bench
    from teaparty_site.workspace.locate import config_file, find_root

    root = find_root(workspace)
    if workspace is None and root.name.lower() == "workspace" and not config_file(root):
        root = root if (root / ".claude").is_dir() else root.parent  # called among the artifacts
    return Bench(Desk(root, seat), project)


def _report(verb: str, path: str, as_json: bool) -> None:
    if as_json:
        print_json({"path": path})
    else:
        say(f"{verb} {path}")


@click.group()
def handoff() -> None:
    """Start an artifact, call an expert, or ask for a change."""


@handoff.command()
@click.argument("name")
@click.option("--agent", required=True, metavar="NAME", help="Its one author.")
@click.option("--upstream", multiple=True, metavar="FILE", help="An input. May be repeated.")
@click.option("--stage", default="", metavar="TEXT", help="Default: from its name.")
@_project_option
@seat_option
@workspace_option
@json_option
def new(
    name: str,
    agent: str,
    upstream: tuple[str, ...],
    stage: str,
    project: str | None,
    seat: str | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Start the artifact NAME with its header."""
    path = _bench(workspace, seat, project).new(name, agent, upstream, stage, datetime.now())
    _report("Started", path, as_json)


@handoff.command()
@click.argument("agent")
@click.option("--read", multiple=True, metavar="FILE", help="An input. May be repeated.")
@click.option("--write", default="", metavar="FILE", help="The one artifact to write.")
@click.option("--goal", default="", metavar="TEXT", help="What this round is to achieve.")
@click.option("--constraint", multiple=True, metavar="TEXT", help="A limit. May be repeated.")
@_project_option
@seat_option
@workspace_option
@json_option
def prompt(
    agent: str,
    read: tuple[str, ...],
    write: str,
    goal: str,
    constraint: tuple[str, ...],
    project: str | None,
    seat: str | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Print the call to the expert AGENT."""
    bench = _bench(workspace, seat, project)
    call = bench.prompt(agent, read, write, goal, constraint)
    chinese = any("\u4e00" <= letter <= "\u9fff" for letter in goal)
    text = call.text("zh" if chinese else "en")
    if as_json:
        print_json(call._asdict() | {"prompt": text})
    else:
        say(text)


@handoff.command()
@click.argument("artifact")
@click.argument("request")
@click.option("--from", "sender", default="", metavar="AGENT", help="Who asks. Default: the seat.")
@_project_option
@seat_option
@workspace_option
@json_option
def review(
    artifact: str,
    request: str,
    sender: str,
    project: str | None,
    seat: str | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Ask ARTIFACT's author for a change, in review-log.md."""
    path = _bench(workspace, seat, project).review(artifact, request, sender, datetime.now())
    _report("Added to", path, as_json)
