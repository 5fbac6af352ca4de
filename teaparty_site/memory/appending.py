"""Add a row to a JSONL file, and leave every byte that it has."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from teaparty_site.base.decoding import decode
from teaparty_site.base.disk import failures_named
from teaparty_site.base.editing import folder_locked
from teaparty_site.base.errors import TeaPartyError


def append_row(place: Path, row: Mapping[str, object]) -> None:
    # Not `edit_file`: re-encoding would change mixed line ends and refuse a row that was cut off.
    with folder_locked(place.parent), failures_named(place), place.open("a+b", 0) as file:
        file.seek(0)
        before = file.read()
        addition = _addition(before, row)
        if addition is None:
            raise TeaPartyError(
                f"{place.name} is cut off or in an unclear encoding, so no row was added\n"
                "  help: remove an unfinished last row, and save the file as UTF-8"
            )
        try:
            while addition:  # a disk that is nearly full takes only a part
                addition = addition[file.write(addition) :]
            os.fsync(file.fileno())
        except BaseException:
            file.truncate(len(before))
            raise


def _addition(before: bytes, row: Mapping[str, object]) -> bytes | None:
    """The bytes to append. None unless the old rows and the new one would all read back."""
    saved = decode(before)
    lead = "\n" if saved.text and not saved.text.endswith("\n") else ""
    cut_off = saved.damaged or not saved.text.rstrip().endswith("}")
    if "\0" in saved.text or (saved.guessed and lead and cut_off):
        return None  # a file that ends inside a character is taken for another encoding
    # Escaped JSON is ASCII, which is right even if the encoding was guessed wrongly.
    text = lead + json.dumps(row, ensure_ascii=saved.guessed or saved.damaged) + "\n"
    addition = text.replace("\n", saved.newline).encode(saved.encoding, "backslashreplace")
    after = decode(before + addition)
    last_line = f"\n{after.text}".endswith("\n" + text.lstrip("\n"))
    return addition if last_line and after.text.startswith(saved.text) else None
