"""A note's header written again, without the properties that a seat does not see."""

import re

from teaparty_site.access.decisions import Decisions
from teaparty_site.base.data import Quoted, Table, Value, as_text
from teaparty_site.base.dates import read_date
from teaparty_site.base.decoding import decode
from teaparty_site.base.names import Seat, ending_of, fold
from teaparty_site.notes.header import split_header, with_header
from teaparty_site.notes.properties import NAMING_KEYS, STYLING_KEYS
from teaparty_site.registry import header_keys
from teaparty_site.view import Note
from teaparty_site.workspace.address_keys import ADDRESS_KEYS
from teaparty_site.workspace.notes import is_protocol
from teaparty_site.workspace.properties import dating_entries, is_listed, without_keys
from teaparty_site.workspace.statement import access_entries

_LANGUAGE_KEYS = ("lang", "translation_of", "translation-of")
_BARE = re.compile(r"-?\w[\w.+-]*", re.ASCII)


def without_unseen(data: bytes, note: Note, decisions: Decisions, seat: Seat) -> bytes:
    """Access keys and what boards draw stay too, and so does a project's policy."""
    config, verdict = decisions.workspace.config, decisions.notes[note.path]
    if verdict.in_doubt or is_protocol(note.path) or ending_of(note.path) in ("base", "canvas"):
        return data
    header, body, _ = split_header(decode(data).text)
    seen = config.keys_seen(seat, seat in verdict.owners)
    kept = {entry.key for entry in access_entries(header, config.publish_key)}
    kept.add("excalidraw-plugin")  # it says what kind of file this is
    drawn = header_keys(fold(note.path))
    kept |= {e.key for e in header if e.key.replace("-", "_").replace(" ", "_") in drawn}
    # Judged from the settings, not from the note: the view is what this copy is there to test.
    unhidden = without_keys(header, config.hidden_properties)
    kept |= {e.key for e in unhidden if e.key in NAMING_KEYS or is_listed(e.key, seen)}
    kept |= {e.key for e in unhidden if e.key in ADDRESS_KEYS}
    kept |= {e.key for e in unhidden if e.key in (*STYLING_KEYS, *_LANGUAGE_KEYS)}
    days = {e.key: read_date(as_text(e.value)) for e in dating_entries(unhidden)}
    entries = [
        entry if entry.key in kept else entry._replace(value=days[entry.key])
        for entry in header
        if entry.key in kept or entry.key in days
    ]
    if entries == header.entries:
        return data
    lines = [f"{_quoted(entry.typed_key)}: {_flow(entry.value)}" for entry in entries]
    return with_header("\n".join(lines) or "title:", body.text).encode()


def _flow(value: Value) -> str:
    """YAML on one line, which reads back as the same typed value."""
    if isinstance(value, Table):
        return "{" + ", ".join(f"{_quoted(e.typed_key)}: {_flow(e.value)}" for e in value) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    if value is None:
        return "null"
    return value if not isinstance(value, Quoted) and _BARE.fullmatch(value) else _quoted(value)


def _quoted(text: str) -> str:
    safe = (c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08x}" for c in text)
    return f'"{"".join(safe)}"'
