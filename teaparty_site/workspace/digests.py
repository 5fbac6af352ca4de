"""Which files a workspace has now, and a digest of each, with as little reading as is safe."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from teaparty_site.base import limits
from teaparty_site.base.names import digest
from teaparty_site.base.parallel import map_all
from teaparty_site.base.stamps import Stamp, Stamps, settled_before, stamp_of, still_hold
from teaparty_site.workspace.config import Config
from teaparty_site.workspace.files import kind_of, list_files, open_file, read_file
from teaparty_site.workspace.last_scan import Digests
from teaparty_site.workspace.scan import Listing

_UNKNOWN = None, ""
# An attachment that a host will take is known by its content, which a fresh checkout keeps.
_LARGEST = {"attachment": 25 * 2**20, "asset": 25 * 2**20, "records": None}
_FILES_PER_TASK = 500


class Listed(NamedTuple):
    config: str  # the digest of the settings that it was listed under
    folders: Stamps
    listing: Listing
    outside: dict[str, Path]
    kinds: dict[str, str]  # by place on disk


class FileDigests:
    def __init__(self, root: Path, added: Mapping[str, str], known: Digests) -> None:
        self._root, self._added, self.known = root, added, known
        self._listed: Listed | None = None
        self._fingerprint = ""

    def scan(self, config: Config) -> Listed:
        """List the files, and take the digest of each whose stamp is new or cannot be trusted."""
        settled = settled_before()
        listed = self._list(config, settled)
        self.known = {place: self.known.get(place, _UNKNOWN) for place in listed.kinds}
        doubtful = [
            (place, kind, stamp)
            for place, kind in listed.kinds.items()
            if not (stamp := stamp_of(place, settled)) or stamp != self.known[place][0]
        ]
        fresh = map_all(_stamp_and_digest, doubtful, _FILES_PER_TASK)
        for (place, _, _), (stamp, found) in zip(doubtful, fresh, strict=True):
            self.correct(place, found)
            self.known[place] = stamp, found
        return listed

    @property
    def fingerprint(self) -> str:
        """Equal fingerprints mean equal workspaces."""
        if not self._fingerprint:
            assert self._listed
            listing = self._listed.listing
            digests = (known[1] for known in self.known.values())
            protocols = sorted((path, bool(place)) for path, place in listing.protocols.items())
            rest = repr((protocols, listing.misplaced, listing.findings))
            self._fingerprint = digest(
                "\0".join([self._listed.config, rest, *listing.files, *digests])
            )
        return self._fingerprint

    def digest_of(self, place: str) -> str:
        return self.known[place][1]

    def correct(self, place: str, found: str) -> None:
        """Record the digest of what was really read, so that the fingerprint describes it."""
        if found != self.digest_of(place):
            self.known[place], self._fingerprint = (None, found), ""

    def _list(self, config: Config, settled: int) -> Listed:
        old = self._listed
        # Adding, removing or renaming a file changes its folder's stamp.
        if old and old.config == config.digest and not config.projects and still_hold(old.folders):
            return old
        listing, outside = list_files(self._root, config)
        listing.files = dict(sorted({**listing.files, **self._added}.items()))
        kinds = {place: kind_of(path, config) for path, place in listing.files.items()}
        kinds |= {place: "note" for place in listing.protocols.values() if place}
        self._listed = Listed(
            config.digest,
            [(folder, stamp_of(folder, settled)) for folder in listing.folders],
            listing,
            outside,
            {place: kind for place, kind in kinds.items() if kind != "other"},
        )
        self._fingerprint = ""
        return self._listed


def read_with_digest(place: str, kind: str) -> tuple[str, bytes | Exception]:
    """A file's digest and its bytes, or else the error and a digest of that."""
    try:
        data = read_file(place, _LARGEST.get(kind, limits.NOTE_BYTES))
    except (OSError, OverflowError) as error:
        return digest(repr(error), 16), error  # shorter, so it never equals a file's digest
    return digest(data), data


def _digest_in_pieces(place: str) -> str:
    found = hashlib.sha256()
    try:
        with open_file(place) as file:
            while piece := file.read(1 << 20):
                found.update(piece)
    except OSError as error:
        return digest(repr(error), 16)
    return found.hexdigest()


def _stamp_and_digest(file: tuple[str, str, Stamp | None]) -> tuple[Stamp | None, str]:
    place, kind, stamp = file
    found, data = read_with_digest(place, kind)
    if kind in ("attachment", "asset") and isinstance(data, OverflowError):
        # A large attachment is read only if it has no stamp to stand in for its digest.
        return stamp, repr(stamp) if stamp else _digest_in_pieces(place)
    return None if isinstance(data, OSError) else stamp, found
