"""Build sites: read, decide, check, narrow to each seat, render, publish, index."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from teaparty_site.access.seats import seat_named
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.findings import Finding
from teaparty_site.base.names import Seat
from teaparty_site.checks.baseline import BASELINE, Baseline
from teaparty_site.checks.run import run_checks
from teaparty_site.checks.survey import Survey
from teaparty_site.pipeline.indexes import update_indexes
from teaparty_site.pipeline.output import Output, open_output, refuse_foreign_files
from teaparty_site.pipeline.progress import Progress
from teaparty_site.site.context import Site
from teaparty_site.site.emit import site_files
from teaparty_site.view import View
from teaparty_site.workspace.load import Reader

OLD_SITE_STANDS = "the old site still stands, and may hold material that has since been revoked"


@dataclass(frozen=True)
class Built:
    seat: Seat
    pages: int
    notes: int
    facts: int
    folder: str


@dataclass
class Report:
    findings: list[Finding]
    in_baseline: int
    sites: list[Built] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    refused: bool = False  # by `strict`


def build(
    root: Path,
    folder: Path,
    seats: Sequence[str] = (),
    *,
    strict: bool = False,
    index: bool = True,
    progress: Progress | None = None,
) -> Report:
    progress = progress or Progress()
    refuse_foreign_files(folder)
    progress.begin("Reading the workspace")
    survey = Survey(Reader(root).load())
    config = survey.workspace.config
    chosen = list(dict.fromkeys(seat_named(config, name) for name in seats)) or survey.seats
    progress.begin(f"Checking {len(survey.workspace.notes):,} notes")
    report = Report(*Baseline.read(root / BASELINE).sift(run_checks(survey)))
    if strict and any(finding.level == "error" for finding in report.findings):
        report.refused = True
        return report
    views = [survey.seen_by(seat).view for seat in chosen]
    try:
        with open_output(folder) as output:
            report.sites = [_stage(output, view, progress) for view in views]
            report.removed = output.keep_only(survey.seats)
            for seat in chosen:
                output.publish(seat)
    except OSError as error:
        raise TeaPartyError(
            f"the build could not write {error.filename or folder}: {error.strerror}\n"
            "  help: free some space or mend the permissions, and build again"
        ) from error
    if index:
        update_indexes(root, views, survey.workspace.fingerprint, progress)
    return report


def _stage(output: Output, view: View, progress: Progress) -> Built:
    files = site_files(Site(view))
    output.stage(view.seat, progress.over(f"Writing the site of {view.seat}", files.items()))
    pages = sum(path.endswith(".html") for path in files)
    return Built(view.seat, pages, len(view.notes), len(view.facts), str(output.folder / view.seat))
