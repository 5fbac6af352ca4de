"""Changes to several files, written all together or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from teaparty_site.base.decoding import decode
from teaparty_site.base.disk import write_atomically
from teaparty_site.base.editing import encoded_like, folder_locked
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.workspace.load import Reader
from teaparty_site.workspace.model import Workspace


class FileEdit(NamedTuple):
    path: str  # in the workspace, before any folder moves
    place: Path
    before: bytes | None  # None: there is no such file yet
    after: bytes

    def changed_lines(self) -> Iterator[str]:
        """The lines that go, after `-`, and those that come, after `+`."""
        old, new = (decode(data or b"").text.splitlines() for data in (self.before, self.after))
        lines = list(unified_diff(old, new, n=0, lineterm=""))[2:]
        return (line for line in lines if not line.startswith("@"))


class FolderMove(NamedTuple):
    source: Path
    target: Path


def file_edit(path: str, place: Path, before: bytes | None, text: str) -> FileEdit:
    """The edit that gives a file this text, in its own encoding and line ends."""
    old = decode(before or b"")
    try:
        after = encoded_like(before or b"", old, text)
        if not old.damaged and decode(after).text == text:
            return FileEdit(path, place, before, after)
    except UnicodeError:
        pass
    raise TeaPartyError(
        f"{path}:1: it cannot be changed safely as {old.encoding}, so nothing was written\n"
        "  help: save it as UTF-8"
    )


def commit(workspace: Workspace, edits: Sequence[FileEdit], move: FolderMove | None) -> None:
    """Write the edits, then move the folder. After any failure all is as it was.

    Both versions of each file are put on disk first, so undoing needs no free space.
    """
    root = workspace.root
    record_folders = {edit.place.parent for edit in edits if edit.path.lower().endswith(".jsonl")}
    with ExitStack() as held:
        for folder in (root / ".teaparty", *sorted(record_folders)):
            held.enter_context(folder_locked(folder))
        if Reader(root, cached=False).scan() != workspace.fingerprint:
            raise _changed_meanwhile("the workspace")
        try:
            _replace_all(edits, move)
        except OSError as error:
            raise TeaPartyError(
                f"{error.filename or root}: {error.strerror}, so nothing was changed\n"
                "  help: check the disk's free space and the folder's permissions, and try again"
            ) from error


def _replace_all(edits: Sequence[FileEdit], move: FolderMove | None) -> None:
    spares: list[Path] = []

    def beside(place: Path, data: bytes) -> Path:
        spares.append(spare := place.with_name(f".teaparty-{uuid.uuid4().hex}.tmp"))
        write_atomically(spare, data, 0o600 if place.exists() else 0o644)
        if place.exists():
            shutil.copymode(place, spare)
        return spare

    try:
        staged = [
            (e, beside(e.place, e.after), None if e.before is None else beside(e.place, e.before))
            for e in edits
        ]
        with ExitStack() as undo:
            for edit, new, old in staged:
                if (edit.place.read_bytes() if edit.place.exists() else None) != edit.before:
                    raise _changed_meanwhile(edit.path)
                if old:
                    undo.callback(os.replace, old, edit.place)
                else:
                    undo.callback(edit.place.unlink, missing_ok=True)
                os.replace(new, edit.place)
            if move:
                os.rename(*move)
                spares[:] = [moved(spare, move) for spare in spares]
            undo.pop_all()
    finally:
        for spare in spares:
            spare.unlink(missing_ok=True)


def moved(place: Path, move: FolderMove | None) -> Path:
    if move and place.is_relative_to(move.source):
        return move.target / place.relative_to(move.source)
    return place


def _changed_meanwhile(what: str) -> TeaPartyError:
    return TeaPartyError(
        f"{what} changed meanwhile, so nothing was written\n  help: run the command again"
    )
