"""Write a request, and approve it."""

from collections.abc import Callable

from teaparty_site.base.editing import edit_file, folder_locked
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import NotePath, word
from teaparty_site.base.secrets import find_secrets
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.project_names import find_project
from teaparty_site.protocols.dispatch import REQUESTS, RESULTS, snapshots, tickets
from teaparty_site.protocols.dispatch.ledger import shown_digest
from teaparty_site.protocols.dispatch.ledger_files import (
    Values,
    add_entry,
    entry_text,
    now,
    slug,
    stamp,
    with_keys,
)
from teaparty_site.protocols.dispatch.providers import provider_called
from teaparty_site.protocols.dispatch.terms import Terms, prompt_for
from teaparty_site.protocols.dispatch.tickets import Ticket
from teaparty_site.workspace.notes import read_note


def new_request(actor: ActingSeat, project_name: str, terms: Terms) -> Ticket:
    """Write a request. The right to read the project is enough: a request alone runs nothing."""
    project = find_project(tickets.projects_of(actor), project_name)
    terms = terms._replace(provider=word(terms.provider), goal=terms.goal.strip())
    if problems := terms.problems():
        raise TeaPartyError("\n".join(f"`{key}`: {problem}" for key, problem in problems))
    provider_called(terms.provider).command(terms)
    _refuse_secrets("\n".join([terms.goal, *terms.forbidden, *terms.commands, *terms.env]))
    moment, readers = now(), tickets.readers_of(actor, project)
    name = f"{moment:%Y%m%d-%H%M%S}-{terms.provider}-{slug(project.id)}"
    values: Values = {
        "title": " ".join(terms.goal.split())[:100],
        "date": f"{moment:%Y-%m-%d}",
        "created_at": moment.isoformat(timespec="milliseconds"),
        "project": project.id,
        "cwd": project.folder,
        "acting_seat": actor.seat,
        **terms._asdict(),
    }
    owners = actor.verdict(project.protocol).owners & readers
    text = entry_text(values, owners or {actor.seat}, readers, "")
    paths = f"{REQUESTS}/{name}.md", f"{RESULTS}/{name}.md"
    for path in paths:
        actor.place_of(path)  # refuses a ledger behind a symbolic link
    _require_seen(actor, paths[0], text)
    return Ticket(add_entry(actor, REQUESTS, name, text), text, project)


def approve(actor: ActingSeat, name: str, mode: str, confirm: Callable[[str], bool]) -> Ticket:
    """Approve a request for one mode, once `confirm` has seen all that the worker will be given."""
    request, ticket = tickets.find_request(actor, name)
    tickets.require_right(actor, actor.seat, ticket.project, mode)
    tickets.require_unused(request, ticket)
    terms = ticket.terms(mode)
    _refuse_secrets(ticket.text)
    if actor.decisions().workspace.notes[request.note.path].passages:
        raise TeaPartyError(
            f"{ticket.path} has a private passage, which its result could repeat\n"
            "  help: take the passage out"
        )
    summary = [
        f"{ticket.id}: {terms.provider} in {ticket.project.folder}, for up to {terms.timeout} s",
        f"mode: {mode}" + (f" (the request asks for {request.mode})" * (request.mode != mode)),
        f"tools: {', '.join(terms.allowed_tools) or 'those of the mode'}",
        f"commands: {'; '.join(terms.commands) or 'none listed'}",
        f"variables passed: {', '.join(terms.env) or 'none'}\n",
        prompt_for(terms, ticket.project.id, tickets.notes_of(ticket)),
    ]
    if not confirm("\n".join(summary)):
        raise TeaPartyError(f"{ticket.id} was not approved")

    def signed(text: str | None) -> str:
        if text != ticket.text:
            raise TeaPartyError(f"{ticket.id} changed as you read it\n  help: approve it again")
        text = with_keys(ticket.text, {"approved_by": actor.seat, "approved_mode": mode})
        note = read_note(NotePath(ticket.path), text.encode(), (), _redacts(actor))
        seal = {
            "approved_at": stamp(),
            "approved_digest": ticket._replace(text=text).digest,
            "approved_shown": shown_digest(ticket.path, note.shown, note.source.text),
        }
        snapshots.keep(actor.root, ticket.id, before)  # first, so that no approval lacks one
        return with_keys(text, seal)

    place = actor.place_of(ticket.path)
    # We do not see work that is run by hand start, so its changes are counted from the approval.
    before = snapshots.take(actor.root, actor.place_of(ticket.project.folder))
    with folder_locked(place.parent):
        edit_file(place, signed)
    return ticket


def _redacts(actor: ActingSeat) -> bool:
    return actor.decisions().workspace.config.dialect.redact


def _refuse_secrets(text: str) -> None:
    if found := find_secrets(text):
        raise TeaPartyError(
            f"the request holds a secret ({found[0].kind})\n"
            "  help: put it in a variable, and pass that by its name in `env`"
        )


def _require_seen(actor: ActingSeat, path: str, text: str) -> None:
    decisions = actor.decisions()
    note = read_note(NotePath(path), text.encode(), (), False)
    excluded = decisions.workspace.config.excluded(path)
    if excluded or actor.seat not in decisions.of_note(note).readers:
        raise TeaPartyError(
            f"the seat {actor.seat} could not read its own request\n"
            f"  help: shorten it, or lift the `deny` or `exclude` on {REQUESTS} in site.yml"
        )
