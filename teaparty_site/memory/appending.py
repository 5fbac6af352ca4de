"""Add a row to a JSONL file, and leave every byte that it has."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from teaparty_site.base.decoding import decode
from teaparty_site.base.editing import folder_locked
from teaparty_site.base.errors import TeaPartyError


def append_row(place: Path, row: Mapping[str, object]) -> None:
    # Not `edit_file`: re-encoding would change mixed line ends and refuse a row that was cut off.
    with folder_locked(place.parent), place.open("a+b") as file:
        file.seek(0)
        addition = _addition(file.read(), row)
        if addition is None:
            raise TeaPartyError(
                f"{place.name} is in no encoding that a row can be added to\n"
                "  help: save it as UTF-8"
            )
        file.write(addition)
        file.flush()
        os.fsync(file.fileno())


def _addition(before: bytes, row: Mapping[str, object]) -> bytes | None:
    """The bytes after which the row reads back as written, on a line of its own."""
    saved = decode(before[: len(before) // 2 * 2] if b"\0" in before else before)
    padding = b"\0" * (-len(before) % len("\n".encode(saved.encoding)))
    text = decode(before + padding).text
    lead = "\n" if text and not text.endswith("\n") else ""
    # A row cut inside a character makes the encoding a guess, and ASCII is right in any.
    guessed = saved.damaged or (lead and not saved.encoding.startswith("utf"))
    for escaped in (True,) if guessed else (False, True):
        line = json.dumps(row, ensure_ascii=escaped) + "\n"
        try:
            addition = padding + (lead + line).replace("\n", saved.newline).encode(saved.encoding)
        except UnicodeEncodeError:
            continue
        after = decode(before + addition).text
        if f"\n{after}".endswith(f"\n{line}") and (escaped or after.startswith(text)):
            return addition
    return None
