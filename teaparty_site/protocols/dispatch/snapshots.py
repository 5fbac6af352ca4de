"""The files before a run, so that earlier changes are not blamed on a worker. Needs no git."""

import hashlib
import json
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from teaparty_site.base.disk import SITE_MARKER, cache_folder, write_atomically
from teaparty_site.base.names import digest, nfc
from teaparty_site.protocols.dispatch import FOLDER

# What tools write by themselves. `.gitignore` is not consulted: it often names private files.
_IGNORED = {".git", "node_modules", "__pycache__", ".obsidian", ".wrangler", ".DS_Store"}
_IGNORED |= {".pytest_cache", ".mypy_cache", ".ruff_cache"}
_FILE_BYTES, _ALL_BYTES = 1024 * 1024, 50 * 1024 * 1024  # of text kept for a diff


class Snapshot(NamedTuple):
    inside: dict[str, str]  # a path from the project's folder -> a mark of its content
    around: dict[str, str]  # a path from the workspace's root -> its size and time
    texts: dict[str, str]  # of the files inside that are small, and text


def take(root: Path, project: Path) -> Snapshot:
    root = root.resolve()
    snapshot, room = Snapshot({}, {}, {}), _ALL_BYTES
    for path, place, status in _files(project, ()):
        snapshot.inside[path] = _stamp(status)
        try:
            if stat.S_ISLNK(status.st_mode):
                snapshot.inside[path] = f"link {os.readlink(place)}"
            elif stat.S_ISREG(status.st_mode) and status.st_size <= _FILE_BYTES:
                data = place.read_bytes()
                snapshot.inside[path] = f"{status.st_mode:o} {hashlib.sha256(data).hexdigest()}"
                if b"\0" not in data and (room := room - len(data)) >= 0:
                    snapshot.texts[path] = data.decode(errors="replace")
        except OSError:
            continue  # its stamp stands for it
    for path, _, status in _files(root, (project, root / FOLDER)):
        snapshot.around[path] = _stamp(status)
    return snapshot


def differing(before: dict[str, str], after: dict[str, str]) -> list[str]:
    return sorted({path for path, _ in before.items() ^ after.items()})


def keep(root: Path, request: str, snapshot: Snapshot) -> None:
    write_atomically(_place(root, request), json.dumps(snapshot).encode(), 0o600)


def kept(root: Path, request: str) -> Snapshot | None:
    try:
        return Snapshot(*json.loads(_place(root, request).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def drop(root: Path, request: str) -> None:
    _place(root, request).unlink(missing_ok=True)


def _place(root: Path, request: str) -> Path:
    return cache_folder(root, lasting=True) / "dispatch" / f"{digest(request)}.json"


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_mode:o} {status.st_size} {status.st_mtime_ns}"


def _files(top: Path, but: tuple[Path, ...]) -> Iterator[tuple[str, Path, os.stat_result]]:
    for name, folders, files in os.walk(top):
        folder = Path(name)
        if folder != top and (folder in but or {SITE_MARKER, "pyvenv.cfg"} & set(files)):
            folders.clear()
            continue
        folders[:] = sorted(set(folders) - _IGNORED)
        links = [found for found in folders if (folder / found).is_symlink()]
        for file in sorted({*files, *links} - _IGNORED):
            place = folder / file
            try:
                yield nfc(place.relative_to(top).as_posix()), place, place.lstat()
            except OSError:
                continue
