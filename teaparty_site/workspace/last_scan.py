"""What the last scan of a workspace found, and whether it still holds.

This imports nothing that reads notes or settings, so an unchanged workspace is answered quickly.
"""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from teaparty_site.base.cache import read_cache, write_cache
from teaparty_site.base.disk import cache_folder
from teaparty_site.base.names import Seat
from teaparty_site.base.stamps import Stamp, Stamps, still_hold
from teaparty_site.workspace.locate import load_config

if TYPE_CHECKING:
    from teaparty_site.workspace.load import Reader
    from teaparty_site.workspace.seat_names import SeatNames

Digests = dict[str, tuple[Stamp | None, str]]  # by place on disk: a file's stamp and its digest


class Scan(NamedTuple):
    root: str  # a cache may be restored beside another copy of the workspace
    fingerprint: str
    seats: tuple[Seat, ...]
    policy: Stamps  # of the files and folders that say which seats there are
    folders: Stamps
    files: Digests

    @classmethod
    def read(cls, cache: Path, root: Path) -> "Scan | None":
        saved = read_cache(cache / "scan")
        return cls(*saved) if saved and saved[0] == str(root.resolve()) else None

    def write(self, cache: Path) -> None:
        write_cache(cache / "scan", tuple(self))

    def stamps(self) -> Iterator[tuple[str, Stamp | None]]:
        yield from self.policy + self.folders
        yield from ((place, stamp) for place, (stamp, _) in self.files.items())


class LastScan:
    def __init__(self, root: Path) -> None:
        self._root = root

    @cached_property
    def _scan(self) -> Scan | None:
        return Scan.read(cache_folder(self._root), self._root)

    @property
    def seats(self) -> tuple[Seat, ...]:
        """The workspace's seats. `site.yml` is parsed only if they may have changed."""
        if self._scan and still_hold(self._scan.policy):
            return self._scan.seats
        return load_config(self._root).seats

    @cached_property
    def names(self) -> "SeatNames":
        return load_config(self._root).names

    def fingerprint(self) -> str | None:
        """The last scan's fingerprint, or None if any file or folder has been touched since."""
        return self._scan.fingerprint if self._scan and still_hold(self._scan.stamps()) else None

    def scan(self, reader: "Reader") -> str:
        """Scan again, and give the new fingerprint."""
        fingerprint = reader.scan()
        self._scan = reader.last_scan
        return fingerprint
