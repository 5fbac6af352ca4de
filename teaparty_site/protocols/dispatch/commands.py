"""`teaparty dispatch`."""

import shlex
import sys

import click

from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.terminal import printable
from teaparty_site.cli.options import acting_as, print_json, say, seat_options
from teaparty_site.protocols.dispatch.modes import DEFAULT_MODE, MODES

_MODE = click.Choice(list(MODES), case_sensitive=False)
_id_argument = click.argument("name", metavar="ID")


@click.group()
def dispatch() -> None:
    """Hand a task to another provider, with approval and review."""


@dispatch.command()
@click.argument("project")
@click.option("--provider", required=True, metavar="NAME", help="claude-code or codex.")
@click.option("--goal", required=True, metavar="TEXT", help="What the worker is to achieve.")
@click.option("--mode", type=_MODE, default=DEFAULT_MODE, help="What it may do. Default: plan.")
@click.option(
    "--scope",
    multiple=True,
    metavar="PATTERN",
    help="Files of the project that it may edit. Repeatable. Default: all.",
)
@click.option("--forbidden", multiple=True, metavar="TEXT", help="What it must not do.")
@click.option("--tool", "tools", multiple=True, metavar="TOOL", help="Give it these tools alone.")
@click.option("--command", "commands", multiple=True, metavar="TEXT", help="A command it may run.")
@click.option("--env", multiple=True, metavar="NAME", help="A variable to pass on to it.")
@click.option(
    "--timeout", default="900", metavar="SECONDS", help="How long it may run. Default: 900."
)
@seat_options
def new(
    project: str,
    provider: str,
    goal: str,
    mode: str,
    scope: tuple[str, ...],
    forbidden: tuple[str, ...],
    tools: tuple[str, ...],
    commands: tuple[str, ...],
    env: tuple[str, ...],
    timeout: str,
    seat: str | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Write a request for work in PROJECT."""
    from teaparty_site.protocols.dispatch.requesting import new_request
    from teaparty_site.protocols.dispatch.terms import Terms

    terms = Terms(provider, goal, mode, scope, forbidden, tools, commands, env, timeout)
    ticket = new_request(acting_as(workspace, seat), project, terms)
    if as_json:
        print_json({"id": ticket.id, "path": ticket.path, "mode": mode, "state": "requested"})
    else:
        approval = shlex.join(["teaparty", "dispatch", "approve", ticket.id, "--mode", mode])
        click.echo(f"Wrote {ticket.path}\nThe user approves it with: {approval}")


@dispatch.command()
@_id_argument
@click.option("--mode", type=_MODE, required=True, help="The one mode that it may run in.")
@click.option("--yes", is_flag=True, help="Do not ask. For the user, never for an agent.")
@seat_options
def approve(
    name: str, mode: str, yes: bool, seat: str | None, workspace: str | None, as_json: bool
) -> None:
    """Approve the request ID, as it now reads, for one mode."""
    from teaparty_site.protocols.dispatch import requesting

    def confirm(summary: str) -> bool:
        if not (yes or sys.stdin.isatty()):
            raise TeaPartyError(
                "approval needs the user's confirmation, and there is no terminal to ask at\n"
                "  help: the user runs this in a terminal, or adds --yes"
            )
        say(summary, err=as_json)
        return yes or click.confirm(f"Approve it for {mode}?", err=as_json)

    ticket = requesting.approve(acting_as(workspace, seat), name, mode, confirm)
    if as_json:
        print_json({"id": ticket.id, "path": ticket.path, "mode": mode, "state": "approved"})
    else:
        say(f"Approved {ticket.id} for {mode}.")


@dispatch.command()
@_id_argument
@click.option("--mode", type=_MODE, required=True, help="The mode that it was approved for.")
@click.option("--dry-run", is_flag=True, help="Make the checks, print the command, and stop.")
@seat_options
def run(
    name: str, mode: str, dry_run: bool, seat: str | None, workspace: str | None, as_json: bool
) -> None:
    """Run the approved request ID, once, and record its result."""
    from teaparty_site.protocols.dispatch import running

    actor = acting_as(workspace, seat)
    if not dry_run:
        done = running.run(actor, name, mode)
        _recorded(done, as_json)
        if done["status"] != "success":
            raise TeaPartyError(
                f"the run ended in {done['status']}: {printable(done['reason'])}\n"
                "  help: read the result; to try again, make a new request"
            )
        return
    call = running.prepare(actor, name, mode)[1]
    if as_json:
        print_json(call._asdict())
    else:
        lines = [shlex.join(call.command), f"in: {call.cwd}", f"timeout: {call.timeout:g} s"]
        lines += [f"from your settings: {', '.join(call.carried)}"] if call.carried else []
        lines += [f"environment: {', '.join(call.env)}", "standard input:", "", call.prompt]
        say("\n".join(lines))


@dispatch.command()
@_id_argument
@click.option(
    "--status",
    type=click.Choice(["success", "failure", "timeout"], case_sensitive=False),
    default="success",
    help="How the work ended. Default: success.",
)
@click.option(
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True),
    metavar="FILE",
    help="The worker's report; - is standard input, which a success reads by default.",
)
@seat_options
def record(
    name: str,
    status: str,
    output: str | None,
    seat: str | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Record the result of the approved request ID, when it was run by hand."""
    from teaparty_site.base.decoding import decode
    from teaparty_site.protocols.dispatch import running

    actor, report = acting_as(workspace, seat), ""
    # A result is recorded once, so a report that is piped in must not be passed over.
    if output or (status == "success" and sys.stdin and not sys.stdin.isatty()):
        with click.open_file(output or "-", "rb") as file:
            report = decode(file.read()).text
    _recorded(running.record(actor, name, status, report), as_json)


@dispatch.command()
@_id_argument
@click.option("--accept", is_flag=True, help="Record that the result is accepted.")
@click.option("--reject", is_flag=True, help="Record that the result is rejected.")
@click.option("--anyway", is_flag=True, help="With --accept: accept it despite its problems.")
@seat_options
def review(
    name: str,
    accept: bool,
    reject: bool,
    anyway: bool,
    seat: str | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Check a result's sections and edits, and show its diff. ID is its own or its request's."""
    from teaparty_site.protocols.dispatch import reviewing

    if accept and reject:
        raise UsageError("a result cannot be both accepted and rejected\n  help: choose one")
    decision = "accepted" if accept else "rejected" if reject else ""
    found = reviewing.review(acting_as(workspace, seat), name, decision, anyway)
    if as_json:
        print_json(found._asdict())
    else:
        lines = [f"{found.path}: {found.status}, in {found.mode}", found.report, found.diff]
        lines += [f"changed: {path}" for path in found.changed]
        lines += [f"note: {notice}" for notice in found.notices]
        lines += [f"problem: {problem}" for problem in found.problems]
        lines.append(f"Review: {found.review or 'not decided; add --accept or --reject'}")
        say("\n".join(filter(None, lines)))
    if found.problems and accept and not anyway:
        raise TeaPartyError("the result has problems\n  help: use --reject, or add --anyway")
    if found.problems and not decision:
        raise SystemExit(1)


@dispatch.command("list")
@seat_options
def list_requests(seat: str | None, workspace: str | None, as_json: bool) -> None:
    """Show where each request stands, newest first."""
    from teaparty_site.protocols.dispatch.tickets import listing

    rows = listing(acting_as(workspace, seat))
    if as_json:
        print_json(rows)
        return
    width = max((len(row["id"]) for row in rows), default=0)
    for row in rows:
        mode, goal = row["approved_mode"] or row["mode"], " ".join(row["goal"].split())[:60]
        say(f"{row['id']:{width}}  {row['state']:10} {mode:9} {row['status']:7} {goal}")
    if not rows:
        click.echo("No requests.")


def _recorded(done: dict[str, str], as_json: bool) -> None:
    if as_json:
        print_json(done)
    else:
        command = shlex.join(["teaparty", "dispatch", "review", done["request"]])
        click.echo(f"Wrote {done['path']}\nReview it with: {command}")
