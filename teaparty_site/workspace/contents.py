"""Which files a workspace has now, and a digest of each, with as little reading as is safe."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from teaparty_site.base import limits
from teaparty_site.base.cache import read_cache, write_cache
from teaparty_site.base.names import digest
from teaparty_site.base.stamps import Stamp, Stamps, settled_before, stamp_of
from teaparty_site.workspace.config import Config
from teaparty_site.workspace.files import kind_of, list_files, read_file
from teaparty_site.workspace.scan import Listing

_LARGEST_HASHED = 1024 * 1024  # of attachments; a larger one is known by its stamp


class _Listed(NamedTuple):
    config: str
    folders: list[Stamp | None]
    listing: Listing
    outside: dict[str, Path]
    kinds: dict[str, str]  # by place on disk


class Contents:
    def __init__(self, root: Path, cache: Path | None, added: Mapping[str, str]) -> None:
        self._root, self._cache, self._added = root, cache, added
        self._known: dict[str, tuple[Stamp | None, str]] = (cache and read_cache(cache)) or {}
        self._listed: _Listed | None = None
        self._unread: dict[str, bytes] = {}
        self._fingerprint = ""

    def look(self, config: Config) -> tuple[Listing, dict[str, Path]]:
        settled = settled_before()
        listed = self._list(config, settled)
        before, now, worth_saving = self._known, {}, False
        self._unread = {}
        for place, kind in listed.kinds.items():
            stamp, known = stamp_of(place, settled), before.get(place)
            if stamp is None or known is None or known[0] != stamp:
                fresh = stamp, self._sum(place, kind, stamp)
                worth_saving |= stamp is not None
                if known is None or known[1] != fresh[1]:
                    self._fingerprint = ""
                known = fresh
            now[place] = known
        self._known = now
        if self._cache and (worth_saving or len(now) < len(before)):
            write_cache(self._cache, now)
        return listed.listing, listed.outside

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

    def sums(self) -> dict[str, str]:
        return {place: known[1] for place, known in self._known.items()}

    def sum_of(self, place: str) -> str:
        return self._known[place][1]

    def at_hand(self, place: str) -> bytes | None:
        """The bytes, if they had to be read for their sum."""
        return self._unread.get(place)

    def drop_unread(self) -> None:
        self._unread = {}

    def read(self, place: str, most: int | None) -> bytes:
        """The bytes, which `sum_of` and `fingerprint` then describe even if they just changed."""
        if (data := self._unread.pop(place, None)) is not None:
            return data
        before = self.sum_of(place)
        try:
            data = read_file(place, most)
        finally:
            if (now := "unreadable" if data is None else digest(data)) != before:
                self._known[place], self._fingerprint = (None, now), ""
        return data

    def _list(self, config: Config, settled: int) -> _Listed:
        old = self._listed
        if old and old.config == config.digest and not config.projects and None not in old.folders:  # noqa: SIM102
            if old.folders == [stamp_of(folder, settled) for folder in old.listing.folders]:
                return old
        listing, outside = list_files(self._root, config)
        listing.files = dict(sorted({**listing.files, **self._added}.items()))
        kinds = {place: kind_of(path, config) for path, place in listing.files.items()}
        kinds |= {place: "note" for place in listing.protocols.values() if place}
        self._listed = _Listed(
            config.digest,
            [stamp_of(folder, settled) for folder in listing.folders],
            listing,
            outside,
            {place: kind for place, kind in kinds.items() if kind != "other"},
        )
        self._fingerprint = ""
        return self._listed

    def _sum(self, place: str, kind: str, stamp: Stamp | None) -> str:
        most = {"note": limits.NOTE_BYTES, "attachment": _LARGEST_HASHED}.get(kind)
        try:
            data = read_file(place, most)
        except OverflowError:
            return repr(stamp) if stamp else os.urandom(8).hex()
        except OSError:
            return "unreadable"
        if kind != "attachment":
            self._unread[place] = data
        return digest(data)
