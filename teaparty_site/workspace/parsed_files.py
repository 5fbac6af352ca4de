"""Each file's parsed form, cached by its content: in memory, and on disk for the next run.

A parsed form depends on its file and on the settings in its key, never on another file.
"""

import marshal
import pickle
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from teaparty_site.base.cache import CacheStore
from teaparty_site.base.disk import long_path_remedy
from teaparty_site.base.findings import Problem
from teaparty_site.base.names import NotePath, digest, is_base_or_canvas, is_html
from teaparty_site.base.parallel import map_all
from teaparty_site.notes.document import Source
from teaparty_site.view import Shown
from teaparty_site.workspace.config import Config
from teaparty_site.workspace.digests import FileDigests, read_with_digest
from teaparty_site.workspace.notes import NoteFile, read_note
from teaparty_site.workspace.projects import ProjectFile, read_project, unreadable_project

File = tuple[str, str, str]  # `note`, `records` or `project`; its path; its place on disk

_FILES_PER_TASK = 200


class ParsedFiles:
    def __init__(self, contents: FileDigests, store: Path | None) -> None:
        self._digests, self._store = contents, store
        self._known: dict[str, Any] = {}

    def of(self, files: Sequence[File], config: Config) -> list[Any]:
        """For each file a `NoteFile` or a `ProjectFile`. Unchanged files keep theirs."""
        settings = digest(
            repr((config.hidden_properties, config.dialect.redact, config.publish_key)), 16
        )
        digest_of = self._digests.digest_of

        def key_of(file: File) -> str:
            return f"{digest_of(file[2])} {settings} {file[0]} {file[1]}"

        # Only the first call uses the disk: later ones find all but the latest edits in memory.
        store = CacheStore(self._store) if self._store and not self._known else None
        keys = list(map(key_of, files))
        parsed = list(map(self._known.get, keys))
        if store:
            parsed = [
                (packed := store.get(key)) and _unpacked(file, packed)
                for file, key in zip(files, keys, strict=True)
            ]
        new = [index for index, form in enumerate(parsed) if not form]
        fresh = map_all(partial(_read, config=config), [files[i] for i in new], _FILES_PER_TASK)
        for index, (found, packed) in zip(new, fresh, strict=True):
            self._digests.correct(files[index][2], found)  # it may have changed since the scan
            keys[index] = key_of(files[index])
            parsed[index] = _unpacked(files[index], packed)
            if store:
                store.put(keys[index], packed)
        self._known = dict(zip(keys, parsed, strict=True))
        if store:
            store.save(self._known)
        return parsed


def _read(file: File, config: Config) -> tuple[str, bytes]:
    """The digest of what the file holds now, and its parsed form as bytes."""
    kind, path, place = file
    found, data = read_with_digest(place, kind)
    if kind == "note":
        note = _note(NotePath(path), data, config)
        return found, pickle.dumps(note) if is_base_or_canvas(path) else _packed(note)
    return found, pickle.dumps(_project(NotePath(path), data))


def _note(path: NotePath, data: bytes | Exception, config: Config) -> NoteFile:
    if isinstance(data, bytes) and is_base_or_canvas(path):
        from teaparty_site.workspace.bases_and_canvases import read_base_or_canvas

        return read_base_or_canvas(path, data, config)
    if isinstance(data, bytes) and is_html(path):
        from teaparty_site.workspace.html_pages import read_html_page

        return read_html_page(path, data, config)
    if isinstance(data, bytes):
        return read_note(
            path, data, config.hidden_properties, config.dialect.redact, config.publish_key
        )
    problem = Problem(1, "over-limit", "the note is over 10 MB, and is skipped", "split it")
    if isinstance(data, OSError):
        problem = unreadable("note", data)
    return NoteFile(path, problems=(problem,), readable=False)


def _project(path: NotePath, data: bytes | Exception) -> ProjectFile:
    if isinstance(data, bytes):
        return read_project(path, data)
    return unreadable_project(path, "its protocol cannot be read, or is over 10 MB")


def unreadable(what: str, error: Exception) -> Problem:
    message = f"the {what} cannot be read: {getattr(error, 'strerror', error)}"
    return Problem(1, "bad-file", message, long_path_remedy(error) or "check its permissions")


def _packed(note: NoteFile) -> bytes:
    """Pickling is slow, so it is left for the parts that most notes lack."""
    rare = note.statement, note.passages, note.problems, note.readable
    pickled = b"" if rare == (None, (), (), True) else pickle.dumps(rare)
    properties = pickle.dumps((note.properties, note.released)) if note.properties else b""
    return marshal.dumps((tuple(note.shown), tuple(note.source), pickled, properties))


def _unpacked(file: File, packed: bytes) -> Any:
    kind, path, _ = file
    if kind != "note" or is_base_or_canvas(path):
        return pickle.loads(packed)
    shown, source, rare, properties = marshal.loads(packed)
    note = NoteFile(NotePath(path), None, Shown._make(shown), Source._make(source))
    if properties:
        note.properties, note.released = pickle.loads(properties)
    if rare:
        note.statement, note.passages, note.problems, note.readable = pickle.loads(rare)
    return note
