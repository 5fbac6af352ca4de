"""The findings that a workspace has chosen to live with, so that only new ones fail."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from teaparty_site.base.decoding import decode
from teaparty_site.base.disk import write_atomically
from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import Finding
from teaparty_site.base.names import digest

BASELINE = ".teaparty/baseline.json"
_VERSION = 1


def fingerprint(finding: Finding) -> str:
    """Stored by users: what goes into it may never change. It holds no path, line or text.

    Of a message only what it quotes goes in, so that its wording stays free.
    """
    about = finding.about or "".join(re.findall("`[^`]*`", finding.message))
    content = finding.path, finding.level, about
    return f"{finding.code}:{digest(json.dumps(content), 20)}"


class Baseline:
    def __init__(self, fingerprints: Iterable[str] = ()) -> None:
        self.counts = Counter(f for f in fingerprints if not f.startswith("unclear-access:"))

    @classmethod
    def read(cls, file: Path) -> "Baseline":
        if not file.exists():
            return cls()
        line, remedy = 1, "mend it, or write it again with `teaparty check --write-baseline`"
        try:
            data = json.loads(decode(file.read_bytes()).text)
            if data["version"] == _VERSION:
                return cls(data["findings"])
            remedy = "it is from a later release; upgrade teaparty-site"
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            line = getattr(error, "lineno", 1)
        raise UsageError(f"{file}:{line}: the baseline cannot be read\n  help: {remedy}")

    def write(self, file: Path) -> None:
        data = {"version": _VERSION, "findings": sorted(self.counts.elements())}
        write_atomically(file, json.dumps(data, indent=1).encode() + b"\n")

    def sift(self, findings: Sequence[Finding]) -> tuple[list[Finding], int]:
        """The new findings, and the count of old ones. A further copy of an old finding is new."""
        if not self.counts:
            return list(findings), 0
        left, new = self.counts.copy(), []
        for finding in findings:
            left[key := fingerprint(finding)] -= 1
            if left[key] < 0:
                new.append(finding)
        return new, len(findings) - len(new)
