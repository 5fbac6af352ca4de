"""What can be known of an unchanged workspace, before importing anything that could read it."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from teaparty_site.base.cache import read_cache, write_cache
from teaparty_site.base.disk import cache_folder
from teaparty_site.base.names import Seat, digest
from teaparty_site.base.stamps import Stamps, still_hold
from teaparty_site.workspace.locate import config_file, load_config, seat_folders

if TYPE_CHECKING:
    from teaparty_site.workspace.load import Reader


class LastScan:
    def __init__(self, root: Path) -> None:
        self._root, self._cache = root, cache_folder(root)

    @property
    def seats(self) -> tuple[Seat, ...]:
        """Without parsing a policy that is byte for byte what it was last time."""
        policy, kept = self._policy(), read_cache(self._cache / "seats")
        if policy and kept and kept[0] == policy:
            return tuple(kept[1])
        seats = load_config(self._root).seats
        if self._policy() == policy:
            write_cache(self._cache / "seats", (policy, seats))
        return seats

    def _policy(self) -> str | None:
        """A digest of all that says which seats there are."""
        file = config_file(self._root)
        try:
            return digest(repr((file and file.read_bytes(), seat_folders(self._root))))
        except OSError:
            return None

    @cached_property
    def _kept(self) -> tuple[str, Stamps] | None:
        kept: tuple[str, Stamps] | None = read_cache(self._cache / "last-scan")
        return kept

    def fingerprint(self) -> str | None:
        """That of the last `look`, unless a file has been touched since."""
        if self._kept and not still_hold(self._kept[1]):
            self._kept = None
        return self._kept[0] if self._kept else None

    def scan(self, reader: "Reader") -> str:
        """`reader.look`, kept for later calls if every file is at rest."""
        fingerprint, stamps = reader.scan(), reader.stamps
        if all(stamp for _, stamp in stamps):
            self._kept = fingerprint, stamps
            write_cache(self._cache / "last-scan", self._kept)
        return fingerprint
