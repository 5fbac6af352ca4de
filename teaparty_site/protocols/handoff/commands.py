"""`teaparty handoff`."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from teaparty_site.protocols.command_options import answer, common_options

if TYPE_CHECKING:
    from teaparty_site.protocols.handoff.writing import ArtifactWriter


def _writer(options: dict[str, Any]) -> "ArtifactWriter":
    from teaparty_site.protocols.handoff.writing import HANDOFF, ArtifactWriter

    return ArtifactWriter(HANDOFF.actor(options["workspace"], options["seat"]), options["project"])


@click.group()
def handoff() -> None:
    """Start an artifact, call an expert, or ask for a change."""


@handoff.command()
@click.argument("name")
@click.option("--agent", required=True, metavar="NAME", help="Its one author.")
@click.option("--upstream", multiple=True, metavar="FILE", help="An input. Repeatable.")
@click.option("--stage", default="", metavar="TEXT", help="Default: from its name.")
@common_options
def new(
    name: str, agent: str, upstream: tuple[str, ...], stage: str, as_json: bool, **options: Any
) -> None:
    """Start the artifact NAME with its header."""
    path = _writer(options).new(name, agent, upstream, stage, datetime.now())
    answer(as_json, {"path": path}, [f"Started {path}"])


@handoff.command()
@click.argument("agent")
@click.option("--read", multiple=True, metavar="FILE", help="An input. Repeatable.")
@click.option("--write", default="", metavar="FILE", help="The one artifact to write.")
@click.option("--goal", default="", metavar="TEXT", help="What this round is to achieve.")
@click.option("--constraint", multiple=True, metavar="TEXT", help="A limit. Repeatable.")
@common_options
def prompt(
    agent: str,
    read: tuple[str, ...],
    write: str,
    goal: str,
    constraint: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> None:
    """Print the call to the expert AGENT."""
    call = _writer(options).prompt(agent, read, write, goal, constraint)
    answer(as_json, call._asdict() | {"prompt": call.text}, [call.text])


@handoff.command()
@click.argument("artifact")
@click.argument("request")
@click.option("--from", "sender", default="", metavar="AGENT", help="Who asks. Default: the seat.")
@common_options
def review(artifact: str, request: str, sender: str, as_json: bool, **options: Any) -> None:
    """Ask ARTIFACT's author for a change, in review-log.md."""
    path = _writer(options).review(artifact, request, sender, datetime.now())
    answer(as_json, {"path": path}, [f"Added to {path}"])
