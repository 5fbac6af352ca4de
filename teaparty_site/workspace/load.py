"""Read a workspace from disk."""

from collections.abc import Mapping
from pathlib import Path

from teaparty_site.base.disk import cache_folder, typed_path
from teaparty_site.base.names import NotePath
from teaparty_site.base.stamps import settled_before, stamp_of, still_hold
from teaparty_site.workspace.config import Config
from teaparty_site.workspace.digests import FileDigests, Listed
from teaparty_site.workspace.last_scan import Scan
from teaparty_site.workspace.locate import load_config, policy_places
from teaparty_site.workspace.misplaced_policy import protocols_outside_their_home
from teaparty_site.workspace.model import Workspace
from teaparty_site.workspace.parsed_files import File, ParsedFiles
from teaparty_site.workspace.parsed_records import ParsedRecords
from teaparty_site.workspace.projects import unreadable_project, withheld_folder
from teaparty_site.workspace.retractions import apply_retractions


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
        records: bool = True,
    ) -> None:
        self.root, self._fixed_config, self._reads_records = root, config, records
        # The cache describes the workspace as it is on disk, with its own settings.
        self.cache = cache_folder(root) if cached and not (config or added) else None
        self.last_scan: Scan | None = None
        self._saved = Scan.read(self.cache, root) if self.cache else None
        self._digests = FileDigests(root, added or {}, self._saved.files if self._saved else {})
        self._parsed_files = ParsedFiles(self._digests, self.cache and self.cache / "files")
        self._parsed_records = ParsedRecords(self._digests, self.cache and self.cache / "records")
        self._listed: Listed | None = None
        self._last: Workspace | None = None

    def fingerprint(self) -> str:
        """As `scan`, but without listing the files if the saved scan still holds."""
        if self._saved and still_hold(self._saved.policy):
            self.config = load_config(self.root)
            if still_hold(self._saved.stamps()):
                return self._saved.fingerprint
        return self.scan()

    def scan(self) -> str:
        """The workspace's fingerprint as of now, without parsing any note."""
        settled = settled_before()
        self.config = self._fixed_config or load_config(self.root)
        self._listed = self._digests.scan(self.config)
        projects = [self.root / typed_path(p.replace("\\", "/")) for p, _ in self.config.projects]
        scan = Scan(
            str(self.root.resolve()),
            self._digests.fingerprint,
            self.config.seats,
            [(place, stamp_of(place, settled)) for place in map(str, policy_places(self.root))],
            [(place, stamp_of(place, settled)) for place in map(str, projects)]
            + self._listed.folders,
            self._digests.known,
        )
        # A server scans at each edit. After its first scan, save only those that can be trusted.
        is_worth_saving = self.last_scan is None or all(stamp for _, stamp in scan.stamps())
        if self.cache and is_worth_saving and scan != self._saved:
            scan.write(self.cache)
            self._saved = scan
        self.last_scan = scan
        return scan.fingerprint

    def load(self, just_scanned: bool = False) -> Workspace:
        """`just_scanned` says that `scan` or `fingerprint` was called a moment ago."""
        if not just_scanned:
            self.scan()
        listed = self._listed or self._digests.scan(self.config)
        if self._last is None or self._last.fingerprint != self._digests.fingerprint:
            self._last = self._read(listed)
        return self._last

    def _read(self, listed: Listed) -> Workspace:
        listing = listed.listing
        by_kind: dict[str, list[File]] = {"records": [], "note": [], "attachment": []}
        for path, place in listing.files.items():
            if (kind := listed.kinds.get(place, "")) in by_kind:
                by_kind[kind].append((kind, path, place))
        records, record_findings = (
            self._parsed_records.of(by_kind["records"], self.config.dialect.redact)
            if self._reads_records
            else ([], [])
        )
        protocols = sorted(listing.protocols.items())
        files = [*by_kind["note"]]
        files += (("project", path, place) for path, place in protocols if place)
        readings = iter(self._parsed_files.of(files, self.config))
        notes = {NotePath(path): next(readings) for _, path, _ in by_kind["note"]}
        doubt = "its protocol is a link, or cannot be told apart"
        projects = [
            next(readings) if place else unreadable_project(NotePath(path), doubt)
            for path, place in protocols
        ]
        named_alike = {p: notes[p].source.text for p in notes if p[-12:].lower() == "/protocol.md"}
        governed = {project.declared.folder for project in projects}
        misplaced = [*listing.misplaced, *protocols_outside_their_home(named_alike, governed)]
        projects += map(withheld_folder, misplaced)
        standing, retracted, unmatched = apply_retractions(records)
        return Workspace(
            root=self.root,
            config=self.config,
            files=listing.files,
            notes=notes,
            attachments=tuple(path for _, path, _ in by_kind["attachment"]),
            records=tuple(standing),
            retracted=tuple(retracted),
            unmatched_retractions=tuple(unmatched),
            projects=tuple(projects),
            outside=listed.outside,
            findings=(*listing.findings, *record_findings),
            digests={path: self._digests.digest_of(listing.files[path]) for path in notes},
            fingerprint=self._digests.fingerprint,
        )
