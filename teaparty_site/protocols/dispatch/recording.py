"""Write a result: what the worker said, without secrets, and which files changed."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.patterns import matcher
from teaparty_site.base.secrets import scrub
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.protocols.dispatch import RESULTS, snapshots, tickets
from teaparty_site.protocols.dispatch.ledger_files import Values, add_entry, entry_text, now, slug
from teaparty_site.protocols.dispatch.modes import MODES
from teaparty_site.protocols.dispatch.report import fenced, printed
from teaparty_site.protocols.dispatch.snapshots import Snapshot
from teaparty_site.protocols.dispatch.tickets import Ticket

_LISTED = 200  # paths in one list of a header
_SHORTEST_SECRET = 4  # a value such as `1` is a switch, and stands in every text


class Outcome(NamedTuple):
    status: str
    report: str
    reason: str = ""
    errors: str = ""


def cleaned(text: str, variables: tuple[str, ...]) -> str:
    """The text with secret tokens, and the values of these environment variables, removed."""
    text = printed(text)  # first: a colour code may stand in the middle of a token
    forms: dict[str, str] = {}
    for name in variables:
        value = os.environ.get(name, "").strip()
        spellings = (printed(value), json.dumps(value)[1:-1], *value.splitlines())
        forms |= {form: name for form in spellings if len(form) >= _SHORTEST_SECRET}
    for form in sorted(forms, key=len, reverse=True):
        text = text.replace(form, f"[{forms[form]} removed]")
    return scrub(text)


class Recorder:
    """Writes a result. Make it before the run: a worker may leave a workspace that cannot load."""

    def __init__(self, actor: ActingSeat, ticket: Ticket, mode: str) -> None:
        self.actor, self.ticket, self.terms = actor, ticket, ticket.terms(mode)
        self.place = actor.place_of(ticket.project.folder)
        actor.place_of(RESULTS)  # refuses a ledger behind a symbolic link
        request = actor.verdict(ticket.path)
        self._readers = request.readers & tickets.readers_of(actor, ticket.project)
        self._owners = request.owners & self._readers or {actor.seat}
        self._decisions = [actor.decisions()]

    def write(self, outcome: Outcome, before: Snapshot | None) -> dict[str, str]:
        project, moment = self.ticket.project, now()
        values: Values = {
            "title": f"{project.id}: {self.terms.mode}, {outcome.status}",
            "date": f"{moment:%Y-%m-%d}",
            "finished_at": moment.isoformat(timespec="milliseconds"),
            "request": self.ticket.id,
            "project": project.id,
            "provider": self.terms.provider,
            "mode": self.terms.mode,
            "status": outcome.status,
            **(self._changes(before) if before else {}),
        }
        errors = "" if outcome.status == "success" else f"{outcome.reason}\n\n{outcome.errors}"
        parts = fenced("Report", self._clean(outcome.report)), fenced("Errors", self._clean(errors))
        text = entry_text(values, self._owners, self._readers, "\n".join(filter(None, parts)))
        name = f"{moment:%Y%m%d-%H%M%S}-dispatch-{slug(project.id)}-{outcome.status}"
        path = add_entry(self.actor, RESULTS, name, text)
        return {
            "id": Path(path).stem,
            "path": path,
            "request": self.ticket.id,
            "status": outcome.status,
            "reason": self._clean(outcome.reason)[:300],
        }

    def _clean(self, text: str) -> str:
        text = cleaned(text, self.terms.env).replace(str(self.place), self.ticket.project.folder)
        return text.replace(f"{self.actor.root.resolve()}{os.sep}", "")

    def _changes(self, before: Snapshot) -> Values:
        after = snapshots.take(self.actor.root, self.place)
        with suppress(TeaPartyError):
            self._decisions.append(self.actor.decisions())
        folder, in_scope = self.ticket.project.folder, matcher(self.terms.anchored_scope)
        may_edit = MODES[self.terms.mode].edit
        allowed = dict.fromkeys(snapshots.differing(before.around, after.around), False)
        for path in snapshots.differing(before.inside, after.inside):
            allowed[f"{folder}/{path}"] = may_edit and in_scope(path)
        protocol = self.ticket.project.protocol
        if protocol in allowed and not self.terms.scope:
            allowed[protocol] = False  # it is policy, so a scope must cover it on purpose
        named = [path for path in sorted(allowed) if self._all_may_read(path)]
        strays = [path for path in named if not allowed[path]][:_LISTED]
        unlisted = allowed.keys() - {*named[:_LISTED], *strays}
        values = {
            "changed": [self._clean(path) for path in named[:_LISTED]],
            "out_of_scope": [self._clean(path) for path in strays],
        }
        if not unlisted:
            return values
        kind = "in_scope" if all(allowed[path] for path in unlisted) else "out_of_scope"
        return {**values, "changed_unlisted": kind}

    def _all_may_read(self, path: str) -> bool:
        return all(self._readers <= one.of_path(path).readers for one in self._decisions)
