"""Run an approved request once, or take the report of one that was run by hand."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from teaparty_site.base.editing import edit_file, folder_locked
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.protocols.dispatch import REQUESTS, snapshots, tickets
from teaparty_site.protocols.dispatch.ledger_files import stamp, with_keys
from teaparty_site.protocols.dispatch.process import run_worker
from teaparty_site.protocols.dispatch.providers import provider_called
from teaparty_site.protocols.dispatch.recording import Outcome, Recorder
from teaparty_site.protocols.dispatch.terms import prompt_for
from teaparty_site.protocols.dispatch.tickets import Ticket

# What any program needs in order to start, and to find its own login.
BASIC_VARIABLES = (
    *("PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "TMPDIR"),
    *("SYSTEMROOT", "USERPROFILE", "APPDATA", "PATHEXT", "TEMP"),
)


class WorkerCall(NamedTuple):
    command: list[str]
    cwd: str  # a workspace path
    env: list[str]  # names
    timeout: float
    prompt: str
    carried: list[str]  # the names of what is taken from the user's settings


def prepare(actor: ActingSeat, name: str, mode: str) -> tuple[Ticket, WorkerCall]:
    """Make a run's checks, except whether its provider is installed, and change nothing."""
    request, ticket = tickets.find_request(actor, name)
    tickets.require_unused(request, ticket)
    if (approved := tickets.approved_mode(actor, ticket)) != mode:
        raise TeaPartyError(
            f"{ticket.id} is approved for {approved}, not for {mode}\n"
            f"  help: run it with --mode {approved}, or have the user approve it for {mode}"
        )
    tickets.require_right(actor, actor.seat, ticket.project, mode)
    terms = ticket.terms(mode)
    if actor.root.resolve().is_relative_to(actor.place_of(ticket.project.folder)):
        raise TeaPartyError(
            f"{ticket.project.folder} holds the whole workspace\n"
            "  help: give the project a folder of its own"
        )
    if unset := [variable for variable in terms.env if variable not in os.environ]:
        raise TeaPartyError(
            f"the request passes {', '.join(unset)}, which is not set\n  help: set it first"
        )
    provider = provider_called(terms.provider)
    names = {*BASIC_VARIABLES, provider.HOME_VARIABLE, *terms.env} & os.environ.keys()
    prompt = prompt_for(terms, ticket.project.id, tickets.notes_of(ticket))
    carried = provider.carried()
    return ticket, WorkerCall(
        provider.command(terms),
        ticket.project.folder,
        sorted(names),
        terms.seconds,
        prompt,
        sorted([*carried.settings, *carried.env]),
    )


def run(actor: ActingSeat, name: str, mode: str) -> dict[str, str]:
    ticket, call = prepare(actor, name, mode)
    if not (program := shutil.which(call.command[0])):
        raise TeaPartyError(
            f"the command `{call.command[0]}` is not installed\n"
            "  help: install it, or do the work by hand and use `teaparty dispatch record`"
        )
    recorder = Recorder(actor, ticket, mode)
    provider = provider_called(recorder.terms.provider)
    carried = provider.carried()

    def claim(text: str | None) -> str:
        if text != ticket.text:
            raise TeaPartyError(
                f"{ticket.id} has already been run or edited by another command\n"
                "  help: see `teaparty dispatch list`"
            )
        # Before the claim is saved: a request that is marked as started cannot be run again.
        snapshots.keep(actor.root, ticket.id, before)
        return with_keys(ticket.text, {"started_by": actor.seat, "started_at": stamp()})

    before = snapshots.take(actor.root, recorder.place)
    with folder_locked(actor.root / REQUESTS):
        edit_file(actor.place_of(ticket.path), claim)
    env = carried.env | {variable: os.environ[variable] for variable in call.env}
    _, verb, *rest = call.command  # `exec` or `-p`
    with TemporaryDirectory(prefix="teaparty-") as scratch:
        options = provider.options(carried.settings, Path(scratch))
        command = [os.path.abspath(program), verb, *options, *rest]
        ended = run_worker(command, recorder.place, env, call.prompt, call.timeout)
    actor.refresh()  # the worker may have changed who reads the files that the result names
    answer = provider.answer(ended.output)
    reason = "; ".join(filter(None, (ended.reason, answer.error)))
    status = "timeout" if ended.timed_out else "failure" if reason else "success"
    return recorder.write(Outcome(status, answer.report, reason, ended.errors), before)


def record(actor: ActingSeat, name: str, status: str, report: str) -> dict[str, str]:
    """Record work that was run by hand, or a run that was cut off before it wrote its result."""
    tickets.find_request(actor, name)
    with folder_locked(actor.root / REQUESTS):
        actor.refresh()  # another command may have recorded a result before we had the lock
        request, ticket = tickets.find_request(actor, name)
        if request.result:
            tickets.require_unused(request, ticket)
        mode = tickets.approved_mode(actor, ticket)
        tickets.require_right(actor, actor.seat, ticket.project, mode)
        recorder = Recorder(actor, ticket, mode)
        if not ticket.header.text("started_at"):
            started = {"started_by": actor.seat, "started_at": stamp()}
            edit_file(actor.place_of(ticket.path), lambda text: with_keys(text or "", started))
        return recorder.write(Outcome(status, report), snapshots.kept(actor.root, ticket.id))
