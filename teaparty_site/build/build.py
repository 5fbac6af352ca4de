"""Build sites: read, decide, narrow to each seat, parse, check and render, publish, index."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import Any

from teaparty_site.access.seats import seats_named
from teaparty_site.base.disk import long_path_remedy
from teaparty_site.base.errors import AttachmentVanished, TeaPartyError
from teaparty_site.base.findings import QUERY_CODES, Finding
from teaparty_site.base.memory import collector_paused, free_memory
from teaparty_site.base.names import PUBLIC, Seat
from teaparty_site.base.parallel import run_tasks
from teaparty_site.build.indexes import update_indexes
from teaparty_site.build.output import Digests, Output, open_output, refuse_foreign_files
from teaparty_site.build.progress import Progress
from teaparty_site.build.steps import BuildSteps
from teaparty_site.checks.baseline import BASELINE, Baseline
from teaparty_site.workspace.files import refuse_output_inside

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
    out_of_date: list[Seat] = field(default_factory=list)  # other sites in the folder
    notice: str = ""  # why nothing could be embedded for recall by meaning


def build(
    root: Path,
    folder: Path,
    seats: Sequence[str] = (),
    *,
    strict: bool = False,
    index: bool = True,
    progress: Progress | None = None,
    today: str = "",
) -> Report:
    try:
        return _build(root, folder, seats, strict, index, progress, today)
    except AttachmentVanished as error:
        from teaparty_site.checks.attachments import vanished

        # Pages that are staged already may point at the file, so start again without it.
        report = _build(root, folder, seats, strict, index, progress, today)
        report.findings.append(replace(vanished(error.args[0]), level="warn"))
        return report


def _build(
    root: Path,
    folder: Path,
    seats: Sequence[str],
    strict: bool,
    index: bool,
    progress: Progress | None,
    today: str,
) -> Report:
    refuse_foreign_files(folder)
    steps = BuildSteps(root, progress or Progress(), today, queried=() if strict else seats)
    refuse_output_inside(root, steps.config, folder)
    baseline = Baseline.read(root / BASELINE)
    every = (*steps.config.seats, PUBLIC)
    chosen = seats_named(steps.config, seats) or every
    if strict and _has_errors(steps, baseline):
        return Report(*baseline.sift(steps.findings()), refused=True)
    with _writing(folder) as output, collector_paused():
        counts = {seat: steps.results.site(folder / seat) for seat in chosen}
        written = _stage(steps, output, [seat for seat in chosen if counts[seat] is None])
        removed = output.keep_only(every)
        for seat in written:
            output.publish(seat)
        output.clean_up()  # first, since removing a file's old hard link changes its stamp
        for seat, paths in written.items():
            links = steps.views.seen_by(seat)
            made = steps.count_pages(seat, paths), len(links.view.notes), len(links.view.facts)
            steps.results.save_site(folder / seat, made, paths, dated=steps.has_queries(seat))
            counts[seat] = made
    sites = [Built(seat, *made, str(folder / seat)) for seat, made in counts.items() if made]
    report = Report(*baseline.sift(steps.findings()), sites, removed)
    others = (seat for seat in every if seat not in chosen and (folder / seat).is_dir())
    report.out_of_date = [seat for seat in others if steps.results.site(folder / seat) is None]
    if index:
        report.notice = update_indexes(steps, chosen)
    return report


def _has_errors(steps: BuildSteps, baseline: Baseline) -> bool:
    """Queries are run for this only if `checks:` makes errors of their findings."""
    queries_count = any(steps.config.levels.get(code) == "error" for code in QUERY_CODES)
    findings = steps.findings() if queries_count else steps.early_findings()
    return any(finding.level == "error" for finding in baseline.sift(findings)[0])


def _stage(steps: BuildSteps, output: Output, seats: Sequence[Seat]) -> dict[Seat, Digests]:
    """Render these sites, and run the checks beside them if they have not run."""
    written: dict[Seat, Digests] = {seat: {} for seat in seats}
    if not seats:
        return written
    steps.parse(meanwhile=lambda: _prepare(steps, seats))
    from teaparty_site.build.rendering import Rendering
    from teaparty_site.query.outcomes import outcomes_in

    rendering = Rendering(output, [steps.views.seen_by(seat) for seat in seats])
    free_memory(collect=False)
    tasks: list[Callable[[], Any]] = [steps.early_findings, *rendering.tasks()]
    steps.progress.begin(f"Writing the site of {', '.join(seats)}", len(tasks))
    for part in run_tasks(tasks, steps.progress.advance)[1:]:
        for seat, (paths, outcomes) in part.items():
            written[seat] |= paths
            outcomes_in(steps.views.seen_by(seat).view).update(outcomes)
    return written


def _prepare(steps: BuildSteps, seats: Sequence[Seat]) -> None:
    """Do once, before the workers fork, what each of them would otherwise do again."""
    from teaparty_site.site.context import compile_templates
    from teaparty_site.site.frame import frame_for

    for module in ("build.rendering", "recall.shards", "checks.run"):
        import_module(f"teaparty_site.{module}")
    for seat in seats:
        settings = steps.views.seen_by(seat).view.settings
        frame_for(settings)
    compile_templates(settings.language)


@contextmanager
def _writing(folder: Path) -> Iterator[Output]:
    try:
        with open_output(folder) as output:
            yield output
    except OSError as error:
        remedy = long_path_remedy(error) or "free some space or mend the permissions"
        raise TeaPartyError(
            f"the build could not write {error.filename or folder}: {error.strerror}\n"
            f"  help: {remedy}, and build again"
        ) from error
