"""Which files a workspace has now, and a digest of each, with as little reading as is safe."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from teaparty_site.base import limits
from teaparty_site.base.cache import read_cache, write_cache
from teaparty_site.base.names import digest
from teaparty_site.base.parallel import map_all
from teaparty_site.base.stamps import Stamp, Stamps, settled_before, stamp_of
from teaparty_site.workspace.config import Config
from teaparty_site.workspace.files import kind_of, list_files, read_file
from teaparty_site.workspace.scan import Listing

State = tuple[Stamp | None, str]  # a file's sum, and the stamp for which it holds

_NEW: State = None, ""
_LARGEST = {"attachment": 1024 * 1024, "records": None}
_A_TASK = 500


class Listed(NamedTuple):
    config: str
    folders: list[Stamp | None]
    listing: Listing
    outside: dict[str, Path]
    kinds: dict[str, str]  # by place on disk


class FileDigests:
    def __init__(self, root: Path, cache: Path | None, added: Mapping[str, str]) -> None:
        self._root, self._cache, self._added = root, cache, added
        self._known: dict[str, State] = (cache and read_cache(cache)) or {}
        self._listed: Listed | None = None
        self._fingerprint = ""

    def scan(self, config: Config) -> Listed:
        settled = settled_before()
        listed = self._list(config, settled)
        before = self._known
        stamps = {place: stamp_of(place, settled) for place in listed.kinds}
        doubtful = [
            p for p, stamp in stamps.items() if not stamp or before.get(p, _NEW)[0] != stamp
        ]
        fresh = map_all(lambda p: _state(p, listed.kinds[p], stamps[p]), doubtful, _A_TASK)
        self._known = {place: before.get(place, _NEW) for place in stamps}
        for place, state in zip(doubtful, fresh, strict=True):
            if state[1] != self.digest_of(place):
                self._fingerprint = ""
            self._known[place] = state
        if self._cache and (any(stamp for stamp, _ in fresh) or len(stamps) < len(before)):
            write_cache(self._cache, self._known)
            self._cache = None  # it is for the next process, and one copy serves that well enough
        return listed

    @property
    def fingerprint(self) -> str:
        """Equal fingerprints mean equal workspaces."""
        if not self._fingerprint:
            assert self._listed
            listing = self._listed.listing
            sums = (known[1] for known in self._known.values())
            rest = repr((listing.protocols, listing.findings))
            self._fingerprint = digest(
                "\0".join([self._listed.config, rest, *listing.files, *sums])
            )
        return self._fingerprint

    @property
    def stamps(self) -> Stamps:
        """Of every folder and file that the last look took in."""
        assert self._listed
        folders = zip(self._listed.listing.folders, self._listed.folders, strict=True)
        return [*folders, *((place, known[0]) for place, known in self._known.items())]

    def digest_of(self, place: str) -> str:
        return self._known[place][1]

    def correct(self, place: str, summed: str) -> None:
        """Take in what a later reading found, so that the fingerprint is of what was read."""
        if summed != self.digest_of(place):
            self._known[place], self._fingerprint = (None, summed), ""

    def _list(self, config: Config, settled: int) -> Listed:
        old = self._listed
        if old and old.config == config.digest and not config.projects and None not in old.folders:  # noqa: SIM102
            if old.folders == [stamp_of(folder, settled) for folder in old.listing.folders]:
                return old
        listing, outside = list_files(self._root, config)
        listing.files = dict(sorted({**listing.files, **self._added}.items()))
        kinds = {place: kind_of(path, config) for path, place in listing.files.items()}
        kinds |= {place: "note" for place in listing.protocols.values() if place}
        self._listed = Listed(
            config.digest,
            [stamp_of(folder, settled) for folder in listing.folders],
            listing,
            outside,
            {place: kind for place, kind in kinds.items() if kind != "other"},
        )
        self._fingerprint = ""
        return self._listed


def read_with_digest(place: str, kind: str) -> tuple[str, bytes | Exception]:
    """A file's digest and its bytes, or those of the reason why it cannot be read."""
    try:
        data = read_file(place, _LARGEST.get(kind, limits.NOTE_BYTES))
    except (OSError, OverflowError) as error:
        return digest(repr(error), 16), error  # shorter than that of any content
    return digest(data), data


def _state(place: str, kind: str, stamp: Stamp | None) -> State:
    summed, data = read_with_digest(place, kind)
    if kind == "attachment" and isinstance(data, OverflowError):  # it is known by its stamp
        return stamp, repr(stamp) if stamp else os.urandom(8).hex()
    return None if isinstance(data, OSError) else stamp, summed
