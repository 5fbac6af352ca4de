"""The findings that a workspace has chosen to live with, so that only new ones fail."""

import json
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from unicodedata import normalize

from teaparty_site.base.decoding import decode
from teaparty_site.base.disk import write_atomically
from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import Finding
from teaparty_site.base.names import digest

BASELINE = ".teaparty/baseline.json"
LEAKS = "secret", "copied-passage", "names-hidden-note"
_NEVER = "unclear-access"
_VERSION = 2


def subject(finding: Finding) -> str:
    """What a finding is about. Of a message only its quotations count, so its wording is free."""
    return finding.about or "".join(re.findall("`[^`]*`", finding.message))


def fingerprint(finding: Finding) -> str:
    """Stored by users: what goes into it may never change. It holds no path, line or text."""
    return f"{finding.code}:{_hash(finding.path, finding.level, subject(finding))}"


def _hash(*content: object) -> str:
    return digest(json.dumps(content), 20)


def _entry(finding: Finding) -> str:
    """The fingerprint, which is all of a version 1 entry; then the file and the matter apart."""
    return f"{fingerprint(finding)}:{_hash(finding.path)}:{_matter(finding)}"


def _matter(finding: Finding) -> str:
    return _hash(finding.code, finding.level, subject(finding))


class Baseline:
    def __init__(self, entries: Iterable[str] = (), root: Path | None = None) -> None:
        self._entries = sorted(e for e in entries if not e.startswith(f"{_NEVER}:"))
        self._root = root

    @classmethod
    def read(cls, file: Path) -> "Baseline":
        if not file.exists():
            return cls()
        line, remedy = 1, "mend it, or delete it and run `teaparty check --write-baseline`"
        try:
            data = json.loads(decode(file.read_bytes()).text)
            if data["version"] == 1:  # it took in secrets without being asked to
                return cls(e for e in data["findings"] if not e.startswith("secret:"))
            if data["version"] == _VERSION:
                return cls(data["findings"], file.parent.parent)
            remedy = "it is from a later release; upgrade teaparty-site"
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            line = getattr(error, "lineno", 1)
        raise UsageError(f"{file}:{line}: the baseline cannot be read\n  help: {remedy}")

    def write(self, file: Path) -> None:
        data = {"version": _VERSION, "findings": self._entries}
        write_atomically(file, json.dumps(data, indent=1).encode() + b"\n")

    def sift(self, findings: Sequence[Finding]) -> tuple[list[Finding], int]:
        """The new findings, and the count of old ones. A further copy of an old finding is new."""
        if not self._entries:
            return list(findings), 0
        unused: dict[str, list[list[str]]] = {}
        for entry in self._entries:
            parts = entry.split(":")
            unused.setdefault(":".join(parts[:2]), []).append(parts[2:])
        new = []
        for finding in findings:
            if same := unused.get(fingerprint(finding)):
                same.pop()
            else:
                new.append(finding)
        left: dict[str, Counter[str]] = {}
        for file, matter in (pair for same in unused.values() for pair in same if len(pair) == 2):
            left.setdefault(file, Counter())[matter] += 1
        if new and left:
            new = self._not_moved(new, left, {finding.path for finding in findings})
        return new, len(findings) - len(new)

    def _not_moved(
        self, new: list[Finding], left: dict[str, Counter[str]], paths: set[str]
    ) -> list[Finding]:
        """A file that is gone hands its entries to one file that has none, the best match."""
        for path in paths | _files_in(self._root):
            left.pop(_hash(path), None)
        recorded = {file for entry in self._entries for file in entry.split(":")[2:3]}
        holders: dict[str, list[str]] = {}
        for file, matters in left.items():
            for matter in matters:
                holders.setdefault(matter, []).append(file)
        wanted: dict[str, Counter[str]] = {}
        for finding in new:
            if _hash(finding.path) not in recorded:
                wanted.setdefault(finding.path, Counter())[_matter(finding)] += 1
        pairs = sorted(
            (-(matters & left[file]).total(), matters != left[file], path, file)
            for path, matters in wanted.items()
            for file in {file for matter in matters for file in holders.get(matter, ())}
        )
        inherited: dict[str, Counter[str]] = {}
        for *_, path, file in pairs:
            if path not in inherited and file in left:
                inherited[path] = left.pop(file)
        still_new = []
        for finding in new:
            matters = inherited.get(finding.path, Counter())
            matters[matter := _matter(finding)] -= 1
            if matters[matter] < 0:
                still_new.append(finding)
        return still_new


def _files_in(root: Path | None) -> set[str]:
    paths: set[str] = set()
    for folder, folders, files in os.walk(root) if root else ():
        folders[:] = [name for name in folders if not name.startswith(".")]
        place = Path(os.path.relpath(folder, root))
        paths.update(normalize("NFC", (place / name).as_posix()) for name in files)
    return paths


def record(
    file: Path, findings: Sequence[Finding], accept: Collection[str], only: Collection[str]
) -> tuple[Counter[str], Counter[str]]:
    """Write the baseline. Gives, by code, what it holds and the leaks that were not accepted."""
    guarded = set(LEAKS if file.exists() else ["secret"]).difference(accept)
    new = {id(finding) for finding in Baseline.read(file).sift(findings)[0]}
    kept, refused = [], Counter[str]()
    for finding in findings:
        if id(finding) not in new:
            kept.append(finding)
        elif finding.code == _NEVER or (only and finding.code not in only):
            continue
        elif finding.code in guarded:
            refused[finding.code] += 1
        else:
            kept.append(finding)
    Baseline(map(_entry, kept)).write(file)
    return Counter(finding.code for finding in kept), refused
