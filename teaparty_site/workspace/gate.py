"""A seat's `gate:` in `site.yml`: who is let into its published site."""

import re

from teaparty_site.base.data import Entry
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import word
from teaparty_site.view import Gate
from teaparty_site.workspace.settings import SettingsReader

GATE_SETTINGS = {
    "kind": "`access` for Cloudflare Access, or `password` for a password kept as a Pages secret.",
    "team": "Access: your team's name, as in `<team>.cloudflareaccess.com`.",
    "audiences": "Access: the AUD tag of each application that covers the site.",
    "emails": "Access: the people who may enter.",
    "service_tokens": "Access: the client ids of the service tokens that may enter.",
}
_TEAM = re.compile(r"(?:https://)?([a-z0-9](?:[a-z0-9-]*[a-z0-9])?)(?:\.cloudflareaccess\.com/?)?")


def read_gate(reader: SettingsReader, entry: Entry | None) -> Gate | None:
    if entry is None:
        return None
    if isinstance(entry.value, str) and word(entry.value) == "password":
        return Gate("password")
    table = reader.table(entry, GATE_SETTINGS)
    kind = reader.choice(table.find("kind"), ("access", "password")) or "access"
    if kind == "password":
        for extra in (inner for inner in table if inner.key != "kind"):
            reader.report(extra.line, f"a password gate has no `{extra.key}`", "remove it")
        return Gate("password")
    team = _TEAM.fullmatch(word(reader.text(table.find("team"))))
    gate = Gate(
        kind="access",
        team=team[1] if team else "",
        audiences=tuple(reader.texts(table.find("audiences"))),
        emails=tuple(email.lower() for email in reader.texts(table.find("emails"))),
        service_tokens=tuple(reader.texts(table.find("service_tokens"))),
    )
    if not (gate.team and gate.audiences and (gate.emails or gate.service_tokens)):
        remedy = "give it `team`, `audiences`, and `emails` or `service_tokens`"
        reader.report(entry.line, "this Access gate is incomplete", remedy)
    for email in gate.emails:
        if not re.fullmatch(r"[^@\s*]+@[^@\s*]+", email):
            reader.report(entry.line, f"{quoted(email)} is no email address", "list each in full")
    return gate
