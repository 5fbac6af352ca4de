"""A request as its file has it, found through a seat's view, and who may act on it."""

import json
from typing import NamedTuple

from teaparty_site.base.data import Table, as_list, as_plain, as_text
from teaparty_site.base.decoding import decode
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import PUBLIC, Seat, digest, note_path, stem_of, word
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.notes.comments import cut_comments
from teaparty_site.notes.header import split_header
from teaparty_site.protocols.dispatch.ledger import FORMAT, STAMPS, Ledger, Request
from teaparty_site.protocols.dispatch.modes import DEFAULT_MODE, MODES
from teaparty_site.protocols.dispatch.providers import provider_called
from teaparty_site.protocols.dispatch.terms import Terms
from teaparty_site.view import Project


class Ticket(NamedTuple):
    path: str
    text: str
    project: Project

    @property
    def id(self) -> str:
        return stem_of(self.path)

    @property
    def header(self) -> Table:
        return header_of(self.text)

    @property
    def digest(self) -> str:
        """A digest of its name, its body and its header, without the keys in `STAMPS`."""
        keys = [(e.key, as_plain(e.value)) for e in self.header if e.key not in STAMPS]
        return digest(json.dumps([self.id, keys, split_header(self.text).body.text.strip()]), 64)

    def terms(self, mode: str) -> Terms:
        """What the request asks for, in `mode`. Refuses faulty terms, and unenforceable ones."""
        header = self.header

        def items(key: str) -> tuple[str, ...]:
            value = header.get(key)
            return tuple(filter(None, map(as_text, value if isinstance(value, list) else [value])))

        terms = Terms(
            provider=word(header.text("provider")),
            goal=header.text("goal"),
            mode=word(header.text("mode")) or DEFAULT_MODE,
            scope=items("scope"),
            forbidden=items("forbidden"),
            allowed_tools=tuple(as_list(header.get("allowed_tools"))),
            commands=items("commands"),
            env=tuple(as_list(header.get("env"))),
            timeout=header.text("timeout") or "900",
            output_format=word(header.text("output_format")) or "markdown",
        )
        problems = terms.problems()
        if (header.text("format") or FORMAT) != FORMAT:
            problems.append(("format", f"only format {FORMAT} is known; upgrade teaparty-site"))
        if note_path(header.text("cwd")) != self.project.folder:
            remedy = f"a worker runs in its project's folder; write {self.project.folder}"
            problems.append(("cwd", remedy))
        keys = [entry.key for entry in header]
        problems += [(k, "it is given twice; keep one") for k in Terms._fields if keys.count(k) > 1]
        if problems:
            lines = {entry.key: entry.line for entry in header}
            said = (f"{self.path}:{lines.get(key, 1)}: `{key}`: {what}" for key, what in problems)
            raise TeaPartyError("\n".join(said))
        terms = terms._replace(mode=mode)
        provider_called(terms.provider).command(terms)
        return terms


def header_of(text: str) -> Table:
    header = split_header(text).header
    header.entries = [e._replace(key=e.key.replace("-", "_").replace(" ", "_")) for e in header]
    return header


def text_of(actor: ActingSeat, path: str) -> str:
    return decode(actor.place_of(path).read_bytes()).text


def readers_of(actor: ActingSeat, project: Project) -> frozenset[Seat]:
    """The seats that read both a project's folder and its protocol, but never `public`."""
    folder = actor.decisions().policy.of_path(project.protocol)
    return (folder.readers & actor.verdict(project.protocol).readers) - {PUBLIC}


def projects_of(actor: ActingSeat) -> list[Project]:
    return [p for p in actor.view().projects if p.folder and actor.seat in readers_of(actor, p)]


def requests_of(actor: ActingSeat) -> list[Request]:
    """The requests that the seat may read, of the projects that it may still read."""
    ids = {word(project.id) for project in projects_of(actor)}
    return [found for found in Ledger(actor.view()).requests if word(found.project) in ids]


def find_request(actor: ActingSeat, name: str) -> tuple[Request, Ticket]:
    """Find a request by its own id or path, or by those of its result."""
    typed = word(stem_of(note_path(name.strip())))
    for request in requests_of(actor):
        if typed == word(request.id) or (request.result and typed == word(request.result.id)):
            cwd = note_path(request.note.shown.field("cwd"))
            named = [p for p in projects_of(actor) if word(p.id) == word(request.project)]
            project = next((p for p in named if p.folder == cwd), named[0])
            return request, Ticket(request.note.path, text_of(actor, request.note.path), project)
    raise TeaPartyError(
        f"no request is called {quoted(name, 100)}\n  help: see `teaparty dispatch list`"
    )


def require_right(actor: ActingSeat, seat: str, project: Project, mode: str) -> None:
    right, allowed = MODES[mode].right, readers_of(actor, project)
    if right:
        allowed &= actor.decisions().policy.of_path(project.protocol).may(right)
    if seat not in allowed:
        raise TeaPartyError(
            f"{mode} mode needs the right to {right or 'read'} {project.folder}, which the seat "
            f"{seat} lacks\n  help: act as a seat in the project's `access.{right or 'read'}`"
        )


def require_unused(request: Request, ticket: Ticket) -> None:
    if request.result or ticket.header.text("started_at"):
        raise TeaPartyError(
            f"{ticket.id} has already been run, and a request runs once\n"
            "  help: make another with `teaparty dispatch new`"
        )


def approved_mode(actor: ActingSeat, ticket: Ticket) -> str:
    """Refuses unless the request is approved as it now reads, by a seat that still may."""
    header = ticket.header
    mode, remedy = header.text("approved_mode"), "the user runs `teaparty dispatch approve`"
    if mode not in MODES or not header.text("approved_digest"):
        raise TeaPartyError(f"{ticket.id} is not approved\n  help: {remedy}")
    if header.text("approved_digest") != ticket.digest:
        raise TeaPartyError(
            f"{ticket.id} was edited after its approval, so it is not approved\n"
            f"  help: {remedy} again"
        )
    require_right(actor, header.text("approved_by"), ticket.project, mode)
    return mode


def listing(actor: ActingSeat) -> list[dict[str, str]]:
    keys = ("id", "state", "project", "provider", "mode", "goal", "approved_by", "approved_mode")
    return [
        {key: getattr(request, key) for key in keys}
        | {"path": request.note.path}
        | {"result": request.result.note.path if request.result else ""}
        | {"status": request.result.status if request.result else ""}
        for request in requests_of(actor)
    ]


def notes_of(ticket: Ticket) -> str:
    """Its body without comments, from the very text that was digested."""
    return cut_comments(split_header(ticket.text).body)[0].text
