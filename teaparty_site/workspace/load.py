"""Read a workspace from disk."""

from collections.abc import Mapping
from pathlib import Path

from teaparty_site.base.disk import cache_folder, typed_path
from teaparty_site.base.names import NotePath
from teaparty_site.base.stamps import Stamps, settled_before, stamp_of
from teaparty_site.workspace.config import Config
from teaparty_site.workspace.digests import FileDigests
from teaparty_site.workspace.locate import config_file, load_config
from teaparty_site.workspace.model import Workspace
from teaparty_site.workspace.parsed_files import File, ParsedFiles
from teaparty_site.workspace.projects import unreadable_project


def load_workspace(
    root: Path, config: Config | None = None, added: Mapping[str, str] | None = None
) -> Workspace:
    """Read it afresh, with no cache. `added` gives further files, and where each is on disk."""
    return Reader(root, config, added, cached=False).load()


class Reader:
    """Reads a workspace again and again, parsing only the files whose content has changed."""

    def __init__(
        self,
        root: Path,
        config: Config | None = None,
        added: Mapping[str, str] | None = None,
        *,
        cached: bool = True,
    ) -> None:
        self.root, self._fixed_config = root, config
        self.cache = cache_folder(root) if cached else None
        self._digests = FileDigests(root, self.cache and self.cache / "sums", added or {})
        self._parsed_files = ParsedFiles(self._digests, self.cache and self.cache / "files")
        self._last: Workspace | None = None

    def scan(self) -> str:
        """The workspace's fingerprint as of now, without parsing any note."""
        settled = settled_before()
        self.config = self._fixed_config or load_config(self.root)
        policy = [
            config_file(self.root),
            *(self.root / typed_path(p.replace("\\", "/")) for p, _ in self.config.projects),
        ]
        self._policy = [(str(place), stamp_of(str(place), settled)) for place in policy if place]
        self._listed = self._digests.scan(self.config)
        return self._digests.fingerprint

    @property
    def stamps(self) -> Stamps:
        """While none of these changes, the last look still holds."""
        return [*self._policy, *self._digests.stamps]

    def load(self, just_scanned: bool = False) -> Workspace:
        fingerprint = self._digests.fingerprint if just_scanned else self.scan()
        if self._last is None or self._last.fingerprint != fingerprint:
            self._last = self._read()
        return self._last

    def _read(self) -> Workspace:
        listing = self._listed.listing
        by_kind: dict[str, list[File]] = {"records": [], "note": [], "attachment": []}
        for path, place in listing.files.items():
            if kind := self._listed.kinds.get(place):
                by_kind[kind].append((kind, path, place))
        protocols = sorted(listing.protocols.items())
        files = by_kind["records"] + by_kind["note"]
        files += (("project", path, place) for path, place in protocols if place)
        readings = iter(self._parsed_files.of(files, self.config))
        rows = [next(readings) for _ in by_kind["records"]]
        notes = {NotePath(path): next(readings) for _, path, _ in by_kind["note"]}
        doubt = "its protocol is a link, or cannot be told apart"
        projects = [
            next(readings) if place else unreadable_project(NotePath(path), doubt)
            for path, place in protocols
        ]
        return Workspace(
            root=self.root,
            config=self.config,
            files=listing.files,
            notes=notes,
            attachments=tuple(path for _, path, _ in by_kind["attachment"]),
            records=tuple(record for records, _ in rows for record in records),
            projects=tuple(projects),
            outside=self._listed.outside,
            findings=(*listing.findings, *(finding for _, found in rows for finding in found)),
            fingerprint=self._digests.fingerprint,
        )
