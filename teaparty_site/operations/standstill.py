"""What can be known of an unchanged workspace, before importing anything that could read it."""

from pathlib import Path

from teaparty_site.access.seats import Claim, acting_seat
from teaparty_site.base.cache import read_cache, write_cache
from teaparty_site.base.disk import cache_folder
from teaparty_site.base.names import Seat, digest
from teaparty_site.base.stamps import Stamps, still_hold
from teaparty_site.workspace.locate import config_file, load_config, seat_folders


def seat_for(root: Path, given: str | None) -> Seat:
    """`acting_seat`, which need not parse a policy that is byte for byte what it was last time."""
    claim, policy = Claim.of(given), _policy(root)
    if claim.goes_by_binding or policy is None:
        return acting_seat(root, load_config(root), given)
    file = cache_folder(root) / "seats" / digest(repr(claim), 12)
    if (kept := read_cache(file)) and kept[0] == policy:
        return Seat(kept[1])
    seat = acting_seat(root, load_config(root), given)
    if _policy(root) == policy:
        write_cache(file, (policy, seat))
    return seat


def _policy(root: Path) -> str | None:
    """A digest of all that says which seats there are."""
    file = config_file(root)
    try:
        return digest(repr((file and file.read_bytes(), seat_folders(root))))
    except OSError:
        return None


class Standstill:
    """A workspace's fingerprint, for as long as no file is touched."""

    def __init__(self, root: Path) -> None:
        self._file = cache_folder(root) / "standstill"
        self._kept: tuple[str, Stamps] | None = read_cache(self._file)

    def fingerprint(self) -> str | None:
        if self._kept and not still_hold(self._kept[1]):
            self._kept = None
        return self._kept[0] if self._kept else None

    def keep(self, fingerprint: str, stamps: Stamps) -> None:
        if all(stamp for _, stamp in stamps):
            self._kept = fingerprint, stamps
            write_cache(self._file, self._kept)
