"""The output folder. Each seat's site in it is replaced whole, or not at all."""

import ctypes
import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from teaparty_site.base.disk import SITE_MARKER, locked
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import digest
from teaparty_site.base.streams import Streamed, are_same, content_digest, pieces, write_pieces
from teaparty_site.workspace.files import read_file

Digests = dict[str, str]  # of a site's files, by their paths in it

_LOCK, _WORK = ".teaparty-lock", ".teaparty-work"
_NEW_FILE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
_HARMLESS = {_LOCK, _WORK, ".DS_Store", "Thumbs.db", "desktop.ini", ".gitignore", ".gitkeep"}


def refuse_foreign_files(folder: Path) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise TeaPartyError(f"{folder} is a file\n  help: give -o a new or empty folder")
    foreign = sorted(
        p.name for p in folder.iterdir() if p.name not in _HARMLESS and not _is_site(p)
    )
    if foreign:
        listed = ", ".join(foreign[:3]) + (", …" if len(foreign) > 3 else "")
        raise TeaPartyError(
            f"{folder} holds files that teaparty did not write ({listed}), so it was left alone\n"
            "  help: give -o a new or empty folder, or move those files away"
        )


def _is_site(path: Path) -> bool:
    # A path that has vanished is a site that another build is moving just now.
    return not path.is_symlink() and ((path / SITE_MARKER).is_file() or not path.exists())


def digests_in(folder: str, prefix: str = "") -> Digests:
    """What a site holds now. Anything that no build writes, such as a link, has no digest."""
    digests: Digests = {}
    for entry in list(os.scandir(folder)):
        path = prefix + entry.name
        if entry.is_dir(follow_symlinks=False):
            digests |= digests_in(entry.path, f"{path}/") or {path: ""}
        elif entry.is_file(follow_symlinks=False):
            digests[path] = content_digest(Streamed.of_file(Path(entry)))
        else:
            digests[path] = ""
    return digests


class Output:
    """Sites are staged in a work folder, and only then put in place."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._new, self._old = folder / _WORK / "new", folder / _WORK / "old"

    def stage(self, seat: str, files: Iterable[tuple[str, Callable[[], bytes]]]) -> Digests:
        """Write files of the new site. Unchanged ones are hard links to the live site's."""
        digests: Digests = {}
        top, live = str(self._new / seat), str(self.folder / seat)
        replacing, made = os.path.isdir(live), {top}
        os.makedirs(top, exist_ok=True)
        for path, make in files:
            place = f"{top}/{path}"
            if (parent := place.rpartition("/")[0]) not in made:
                _make_folder(parent)
                made.add(parent)
            if isinstance(make, Streamed):
                _stream(Path(live, path), Path(place), make)
                digests[path] = content_digest(Streamed.of_file(Path(place)))
                continue
            data = make()
            digests[path] = digest(data)
            if not (replacing and _link_if_same(f"{live}/{path}", place, data)):
                _write(place, data)
        return digests

    def publish(self, seat: str) -> None:
        new, live = self._new / seat, self.folder / seat
        if not (live.exists() and _exchange(new, live)):
            if live.exists():
                live.rename(self._old / seat)
            new.rename(live)

    def keep_only(self, seats: Collection[str]) -> list[str]:
        """Take down the sites of seats that are gone."""
        gone = sorted(p.name for p in self.folder.iterdir() if _is_site(p) and p.name not in seats)
        for name in gone:
            (self.folder / name).rename(self.folder / _WORK / f"gone-{name}")
        return gone

    def clean_up(self) -> None:
        """Put back a site that was moved aside with no successor, and drop all work."""
        for old in sorted(self._old.iterdir()) if self._old.is_dir() else ():
            if (self._new / old.name).exists() and not (self.folder / old.name).exists():
                old.rename(self.folder / old.name)
        if (self.folder / _WORK).exists():
            shutil.rmtree(self.folder / _WORK)

    def begin(self) -> None:
        self.clean_up()
        (self.folder / _WORK).mkdir(mode=0o700)
        self._old.mkdir()


@contextmanager
def open_output(folder: Path) -> Iterator[Output]:
    """The folder, locked against other builds."""
    refuse_foreign_files(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / _LOCK):
        output = Output(folder)
        output.begin()
        try:
            yield output
        finally:
            output.clean_up()


def _make_folder(place: str) -> None:
    try:
        os.mkdir(place)
    except (FileExistsError, FileNotFoundError):
        os.makedirs(place, exist_ok=True)


def _write(place: str, data: bytes) -> None:
    handle = os.open(place, _NEW_FILE, 0o666)
    try:
        written = os.write(handle, data)
        while written < len(data):
            written += os.write(handle, memoryview(data)[written:])
    finally:
        os.close(handle)


def _stream(old: Path, new: Path, content: Streamed) -> None:
    with suppress(OSError):
        if not old.is_symlink() and are_same(Streamed.of_file(old), content):
            os.link(old, new)
            return
    write_pieces(new, pieces(content))


def _link_if_same(old: str, new: str, data: bytes) -> bool:
    try:
        if read_file(old, len(data)) != data:
            return False
        os.link(old, new)
    except (OSError, OverflowError):
        return False
    return True


def _exchange(a: Path, b: Path) -> bool:
    """Swap two folders in one step, where the system can."""
    if os.name != "posix":
        return False
    system, first, second = ctypes.CDLL(None), os.fsencode(a), os.fsencode(b)
    here, swap = -100, 2  # AT_FDCWD; RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS
    if hasattr(system, "renameat2"):
        return bool(system.renameat2(here, first, here, second, swap) == 0)
    return hasattr(system, "renamex_np") and system.renamex_np(first, second, swap) == 0
