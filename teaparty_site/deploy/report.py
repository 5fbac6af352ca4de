"""What a deploy is asked to do, and what came of it."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from teaparty_site.base.findings import Finding
from teaparty_site.base.names import PUBLIC, Seat

Status = Literal[
    "planned",
    "not uploaded",
    "failed",
    "exposed",
    "taken down",
    "published",
    "to be closed",
    "closed",
    "not found",
]


class Options(NamedTuple):
    dry_run: bool = False
    prune: bool = False
    prune_all: bool = False
    paid_plan: bool = False
    deployers: tuple[str, ...] = ()


@dataclass
class Outcome:
    seat: Seat
    project: str
    gate: str | None
    status: Status = "not uploaded"
    files: int = 0
    bytes: int = 0
    created: bool = False
    url: str = ""
    deployment: str = ""
    probes: dict[str, str] = field(default_factory=dict)
    withdrawn: list[str] = field(default_factory=list)
    pruned: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def for_the_public(self, blank: str, advice: str) -> "Outcome":
        """Without a private site's names, or the address of a page that was once public."""
        warnings = [advice for _ in self.warnings]
        withdrawn, pruned = [blank for _ in self.withdrawn], [blank for _ in self.pruned]
        if self.seat == PUBLIC:
            return replace(self, probes={}, withdrawn=withdrawn, pruned=pruned, warnings=warnings)
        return Outcome(Seat(blank), blank, self.gate, self.status, url=blank, warnings=warnings)


@dataclass
class Report:
    sites: list[Outcome]
    problems: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    in_baseline: int = 0
    reminders: list[str] = field(default_factory=list)  # of retired seats that are still up
