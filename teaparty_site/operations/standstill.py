"""Know that a workspace has not changed, before importing anything that could read it."""

import os
from pathlib import Path

from teaparty_site.base.cache import read_cache, write_cache
from teaparty_site.base.disk import cache_folder
from teaparty_site.base.names import Seat, digest
from teaparty_site.base.stamps import Stamps, settled_before, stamp_of


class Standstill:
    """Which seat a call acted as, and the workspace's fingerprint, while no file is touched."""

    def __init__(self, root: Path, asked: str | None) -> None:
        asked = (os.environ.get("TEAPARTY_SEAT", "").strip() or None) if asked is None else asked
        # A binding also depends on the device, so a seat that comes from one is not kept.
        self._names_seat = bool(asked) or (asked is None and "TEAPARTY_PRINCIPAL" not in os.environ)
        self._file = cache_folder(root) / "standstill" / digest(repr(asked), 12)
        self._kept: tuple[Seat, str, Stamps] | None = (
            read_cache(self._file) if self._names_seat else None
        )

    def holds(self) -> tuple[Seat, str] | None:
        if self._kept:
            seat, fingerprint, stamps = self._kept
            settled = settled_before()
            if all(stamp_of(place, settled) == stamp for place, stamp in stamps):
                return seat, fingerprint
            self._kept = None
        return None

    def keep(self, seat: Seat, fingerprint: str, stamps: Stamps) -> None:
        if all(stamp for _, stamp in stamps):
            self._kept = seat, fingerprint, stamps
            if self._names_seat:
                write_cache(self._file, self._kept)
