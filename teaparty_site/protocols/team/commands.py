"""`teaparty team`."""

from __future__ import annotations

import sys
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from teaparty_site.cli.options import json_option, workspace_option
from teaparty_site.protocols.command_options import answer, common_options
from teaparty_site.starter import LANGUAGES

if TYPE_CHECKING:
    from teaparty_site.memory.acting_seat import ActingSeat
    from teaparty_site.notes.tables import Names
    from teaparty_site.protocols.team.writing import TeamWriter


def _actor(options: dict[str, Any]) -> ActingSeat:
    from teaparty_site.protocols.team.layout import TEAM

    return TEAM.actor(options["workspace"], options["seat"])


def _writer(options: dict[str, Any]) -> TeamWriter:
    from teaparty_site.protocols.team.writing import TeamWriter

    return TeamWriter(_actor(options), options["project"], datetime.now())


@click.group()
def team() -> None:
    """Run a project team: its parts, steps and messages."""


@team.command()
@click.option(
    "--language", type=click.Choice(LANGUAGES, case_sensitive=False), help="Default: the site's."
)
@click.option(
    "--part", "parts", multiple=True, metavar="NAME", help="A part to start with. Repeatable."
)
@common_options
def init(language: str | None, parts: tuple[str, ...], **options: Any) -> None:
    """Lay out team/, the pointer in CLAUDE.md and the git-ignore entry."""
    from teaparty_site.protocols.team.layout import init_team

    actor = _actor(options)
    chinese = (language or actor.view().settings.language) == "zh"
    files = init_team(actor, options["project"], chinese, parts)
    data = {"written": [p for p in files if files[p]], "kept": [p for p in files if not files[p]]}
    answer(
        options["as_json"],
        data,
        (f"{'wrote' if new else 'kept '} {path}" for path, new in files.items()),
    )


@team.command()
@common_options
def status(**options: Any) -> None:
    """Show the parts, the steps that may start now, and what needs the user."""
    from teaparty_site.protocols.team.layout import TEAM
    from teaparty_site.protocols.team.status import status_of

    found = TEAM.find(_actor(options), options["project"])
    lines = [f"{found.folder}: {found.run or 'no Run line'}"]
    lines += (
        f"  {p.id:<4} {p.state or '-':<8} {p.step or '-':<6} {p.updated or '-':<19}  "
        + ": ".join(filter(None, (p.name, p.note)))
        for p in found.parts.values()
    )
    lines.append(f"May start now: {', '.join(found.ready) or 'nothing'}")
    lines += (f"Needs the user: {question}" for question in found.need_user)
    lines += (f"Open request {r.id}: {r.words}" for r in found.open_requests)
    data = status_of(found)
    answer(options["as_json"], data, lines, data["warnings"])


@team.command("set")
@click.argument("part")
@click.option("--state", help="waiting, active, blocked, stopped or done, or the Chinese for one.")
@click.option("--step", help="The step that it is on, or `-`.")
@click.option("--merge", metavar="SHA", help="Its last merge.")
@click.option("--note", help="What it is blocked on, or any note.")
@click.option(
    "--if-updated", metavar="TIME", help="Refuse unless the row's Updated still says this."
)
@common_options
def set_(part: str, if_updated: str | None, **options: Any) -> None:
    """Change one part's row, and stamp it with the time."""
    from teaparty_site.protocols.team import terms as t

    columns = {"state": t.STATE, "step": t.STEP, "merge": t.MERGE, "note": t.NOTE}
    values: dict[Names, str] = {
        column: options[key] or "-" for key, column in columns.items() if options[key] is not None
    }
    row = _writer(options).set(part, values, if_updated)
    answer(options["as_json"], row, [f"{row['part']} updated {row['updated']}"])


@team.command()
@click.argument("step")
@click.argument("sha")
@common_options
def done(step: str, sha: str, **options: Any) -> None:
    """Record that a step (P3.2) or request (R7) is merged, and name the steps it unblocks."""
    result: dict[str, Any] = _writer(options).done(step, sha)
    lines = [f"{result['done']} {'is done' if result['recorded'] else 'was recorded already'}"]
    lines.append(f"Unblocks: {', '.join(result['unblocks']) or 'nothing'}")
    warnings = (f"it needs {need}, which is not done" for need in result["still_needs"])
    answer(options["as_json"], result, lines, warnings)


@team.command()
@click.argument("words")
@click.option("--owner", metavar="PART", help="The part that will do it.")
@common_options
def request(words: str, owner: str | None, **options: Any) -> None:
    """Add a request, in the user's own words."""
    name = _writer(options).request(words, owner)
    answer(options["as_json"], {"id": name}, [name])


@team.command()
@click.argument("problem")
@click.option("--to", metavar="PART", help="The part that owns the file. Default: the coordinator.")
@click.option("--at", default="", metavar="PATH:LINE", help="Where the problem is.")
@click.option("--from", "by", metavar="PART", help="Who found it. Default: the coordinator.")
@common_options
def issue(problem: str, to: str | None, at: str, by: str | None, **options: Any) -> None:
    """Tell a part of a problem in its files."""
    line = _writer(options).issue(problem, to, at, by)
    answer(options["as_json"], {"line": line}, [line])


@team.command()
@click.argument("words")
@click.option("--from", "by", metavar="PART", help="Who decided. Default: the coordinator.")
@common_options
def decision(words: str, by: str | None, **options: Any) -> None:
    """Add a numbered decision."""
    name = _writer(options).decision(words, by)
    answer(options["as_json"], {"id": name}, [name])


@team.command()
@click.option("--all", "everything", is_flag=True, help="Also what was reported; remember nothing.")
@common_options
def patrol(everything: bool, **options: Any) -> None:
    """Report newly blocked parts, active ones quiet for 45 minutes, and new questions."""
    from teaparty_site.protocols.team.layout import TEAM
    from teaparty_site.protocols.team.patrol import new_alerts

    actor, now = _actor(options), datetime.now()
    found = TEAM.find(actor, options["project"])
    alerts = list(found.alerts(now)) if everything else new_alerts(actor, found, now)
    lines = [
        f"Needs the user: {a.text}" if a.kind == "need_user" else f"{a.part} is {a.kind}: {a.text}"
        for a in alerts
    ]
    answer(options["as_json"], {"alerts": [a._asdict() for a in alerts]}, lines or ["Nothing new."])


@team.command()
@click.argument("message")
@workspace_option
@json_option
def lint(message: str, **options: Any) -> None:
    """Check a message's tag, form and length. `-` reads it from standard input."""
    from teaparty_site.base.decoding import decode
    from teaparty_site.protocols.team.messages import message_problems

    problems = message_problems(decode(sys.stdin.buffer.read()).text if message == "-" else message)
    answer(options["as_json"], {"ok": not problems, "problems": problems}, problems or ["ok"])
    if problems:
        sys.exit(1)
