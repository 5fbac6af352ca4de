"""The ledger's files. Every value in a header is quoted, on one line, so none can forge a key."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from itertools import count

from teaparty_site.base.disk import write_atomically
from teaparty_site.base.editing import folder_locked
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.notes.header import split_header, with_header
from teaparty_site.protocols.dispatch.ledger import FORMAT

Values = Mapping[str, str | Sequence[str]]
_UNSAFE = re.compile("[\x7f-\xa0\u2028\u2029\u3000\ufeff\ufffe\uffff]")
_PLAIN = re.compile(r"(?!null$)[a-z][a-z0-9_-]*")


def now() -> datetime:
    return datetime.now().astimezone()


def stamp() -> str:
    return now().isoformat(timespec="seconds")


def slug(name: str) -> str:
    return re.sub(r"[^\w-]+", "-", name).strip("-")[:50] or "project"


def _written(value: str | Sequence[str]) -> str:
    if not isinstance(value, str):
        return f"[{', '.join(map(_written, value))}]"
    if _PLAIN.fullmatch(value):
        return value
    text = json.dumps(value.encode(errors="replace").decode(), ensure_ascii=False)
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _lines(values: Values) -> list[str]:
    return [f"{key}: {_written(value)}" for key, value in values.items()]


def entry_text(values: Values, owners: Iterable[str], readers: Iterable[str], body: str) -> str:
    # Every file names its own readers, so that a `folders` rule for `.teaparty/` cannot widen them.
    audience = ["visibility: restricted", f"owner: {_written(sorted(owners))}"]
    audience += ["access:", f"  read: {_written(sorted(readers))}"]
    return with_header("\n".join([f"format: {FORMAT}", *_lines(values), *audience]), body)


def with_keys(text: str, values: Values) -> str:
    """`text` with these keys set at the end of its header, and all else as it was."""
    header, body, _ = split_header(text)
    lines = (text if text.endswith("\n") else f"{text}\n").split("\n")
    closing = body.first_line - (2 if body.text or text.endswith("\n") else 1)
    old = {entry.line - 1 for entry in header if entry.key.replace("-", "_") in values}
    kept = [line for number, line in enumerate(lines[:closing]) if number not in old]
    return "\n".join([*kept, *_lines(values), *lines[closing:]])


def add_entry(actor: ActingSeat, folder: str, name: str, text: str) -> str:
    """Write a new file under the first free name, and return its path."""
    place = actor.root / folder
    with folder_locked(place):
        names = (f"{name}.md" if n == 1 else f"{name}-{n}.md" for n in count(1))
        free = next(found for found in names if not (place / found).exists())
        write_atomically(place / free, text.encode())
    return f"{folder}/{free}"
