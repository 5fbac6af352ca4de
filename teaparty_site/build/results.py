"""What the last build into a folder made, so that a build with nothing to do does nothing."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from teaparty_site.base.cache import read_cache, write_cache
from teaparty_site.base.findings import Finding
from teaparty_site.base.names import digest
from teaparty_site.build.output import Digests, digests_in


class SavedResults:
    """Findings and finished sites, valid while the workspace's fingerprint is the same.

    One that is saved as `dated` may depend on the date, and so is valid for that day alone.
    """

    def __init__(self, cache: Path, fingerprint: str, today: str) -> None:
        self._today = today
        self._folder, self._fingerprint = cache / "results", fingerprint

    def findings(self, seats: Sequence[str]) -> list[Finding] | None:
        rows, queried = self._read("findings") or (None, None)
        if rows is None or queried not in (None, sorted(seats)):
            return None
        return [Finding(*row) for row in rows]

    def save_findings(self, findings: list[Finding], seats: Sequence[str], *, dated: bool) -> None:
        """Only queries make findings depend on the date, or on the seats that were asked for."""
        # A finding may quote a secret. That is safe here: the cache is private, and has the note.
        rows = [tuple(vars(finding).values()) for finding in findings]
        self._write("findings", (rows, sorted(seats) if dated else None), dated)

    def site(self, folder: Path) -> tuple[int, int, int] | None:
        """The site's numbers of pages, notes and facts, or None if it must be built again."""
        if kept := self._read(_name(folder)):
            counts, paths, state = kept
            if _state(folder, paths) == state:
                return tuple(counts)
        return self._site_by_content(folder)

    def save_site(
        self, folder: Path, counts: tuple[int, int, int], files: Digests, *, dated: bool
    ) -> None:
        paths = _with_folders(files)
        self._write(_name(folder), (counts, paths, _state(folder, paths)), dated)
        self._write(_content_name(folder), (counts, paths, _sum(files), dated), dated)

    def _site_by_content(self, folder: Path) -> tuple[int, int, int] | None:
        """A copy of the seat's last site, such as one that CI restored, is as good as that site."""
        if (kept := self._read(_content_name(folder))) is None:
            return None
        counts, paths, built, dated = kept
        state = _state(folder, paths)  # first, so that a change during the reading shows later
        try:
            if state is None or _sum(digests_in(str(folder))) != built:
                return None
        except OSError:
            return None
        self._write(_name(folder), (counts, paths, state), dated)
        return tuple(counts)

    def day_of(self, folder: Path) -> str:
        """The day for which the site in this folder was built, if that bears on it."""
        kept = read_cache(self._folder / _name(folder))
        return str(kept[2]) if kept else ""

    def _read(self, name: str) -> Any:
        kept = read_cache(self._folder / name)
        is_valid = kept and kept[0] == self._fingerprint and kept[2] in ("", self._today)
        return kept[1] if is_valid else None

    def _write(self, name: str, value: object, dated: bool) -> None:
        write_cache(self._folder / name, (self._fingerprint, value, self._today if dated else ""))


def _name(folder: Path) -> str:
    return digest(os.fsencode(folder.absolute()))


def _content_name(folder: Path) -> str:
    """A site's folder is named after its seat, wherever it lies."""
    return f"content-{digest(folder.name)}"


def _sum(files: Digests) -> str:
    return digest("\0".join(f"{path}\0{files[path]}" for path in sorted(files)))


def _with_folders(files: Digests) -> list[str]:
    """Folders are recorded too: their stamps show that a file was added."""
    paths = {".": None}
    for path in files:
        while path and path not in paths:
            paths[path] = None
            path = path.rpartition("/")[0]
    return list(paths)


def _state(folder: Path, paths: list[str]) -> int | None:
    """A hash of these paths' stamps, which changes if any of them is touched."""
    if os.name != "posix":  # without a true ctime, nothing proves a file untouched
        return int.from_bytes(os.urandom(8))
    try:
        top = os.open(folder, os.O_RDONLY)
    except OSError:
        return None
    try:
        stats = (os.lstat(path, dir_fd=top) for path in paths)
        return hash(tuple((stat.st_ino, stat.st_size, stat.st_ctime_ns) for stat in stats))
    except OSError:
        return None
    finally:
        os.close(top)
