"""A deploy, in order. Nothing is uploaded until every chosen seat has passed every check."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from teaparty_site.access.seats import seats_named
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.findings import Finding
from teaparty_site.base.names import PUBLIC, Seat
from teaparty_site.build.build import build
from teaparty_site.build.progress import Progress
from teaparty_site.checks.run import with_levels
from teaparty_site.checks.site_leaks import site_findings
from teaparty_site.deploy.cloudflare import ApiError, Cloudflare, Json
from teaparty_site.deploy.names import name_problems, project_name
from teaparty_site.deploy.preflight import file_sizes, site_problems
from teaparty_site.deploy.projects import claim, project_problems
from teaparty_site.deploy.publish import Publication
from teaparty_site.deploy.published import remember_site
from teaparty_site.deploy.report import Options, Outcome, Report
from teaparty_site.deploy.rights import permission_problems
from teaparty_site.deploy.take_down import reminders
from teaparty_site.deploy.withdrawals import Ledgers
from teaparty_site.deploy.wrangler import find_wrangler
from teaparty_site.workspace.config import Config
from teaparty_site.workspace.load import load_workspace
from teaparty_site.workspace.seat_settings import SeatConfig


def deploy(root: Path, seats: Sequence[str], options: Options, progress: Progress) -> Report:
    views = WorkspaceViews(load_workspace(root))
    config = views.workspace.config
    report = _plan(config, seats_named(config, seats) or [PUBLIC])
    for site in report.sites:
        report.problems += permission_problems(views.decisions, options.deployers, site.seat)
    offline = options.dry_run or report.problems
    tools = None if offline else (Cloudflare.from_environment(), find_wrangler())
    with TemporaryDirectory(prefix="teaparty-deploy-") as scratch:
        folder = Path(scratch)
        _build(root, folder, views, report, options, progress)
        if report.problems:
            return report
        if tools is None:
            for site in report.sites:
                site.status = "planned"
            report.reminders += reminders(root, config, None)
            return report
        api, wrangler = tools
        progress.begin("Asking Cloudflare")
        publications = [
            Publication(
                api, wrangler, options, site, Ledgers(root, api, project), folder / site.seat
            )
            for site, project in _projects(api, report, options)
        ]
        _publish(publications, report, progress)
    for site in report.sites:
        if site.deployment:
            remember_site(root, site.seat, site.project, site.url)
    report.reminders += reminders(root, config, api)
    return report


def _plan(config: Config, chosen: list[Seat]) -> Report:
    report = Report([], list(name_problems(config, chosen)))
    for seat in chosen:
        gate = config.seat_configs.get(seat, SeatConfig()).gate
        report.sites.append(Outcome(seat, project_name(config, seat), gate.kind if gate else None))
        if seat != PUBLIC and not gate:
            report.problems.append(
                f"{seat}: this site is private, and has no gate configured\n"
                "  help: give the seat `gate: password`, or an Access gate, in site.yml"
            )
    return report


def _build(
    root: Path,
    folder: Path,
    views: WorkspaceViews,
    report: Report,
    options: Options,
    progress: Progress,
) -> None:
    """Build and check each site."""
    seats = [site.seat for site in report.sites]
    built = build(root, folder, seats, strict=True, index=False, progress=progress)
    report.findings, report.in_baseline = built.findings, built.in_baseline
    if built.refused:
        report.problems.append("the workspace has errors\n  help: `teaparty check` lists them")
        return
    for site in report.sites:
        progress.begin(f"Checking the site of {site.seat}")
        found = _site_findings(views, site.seat, folder)
        report.findings += found
        if codes := ", ".join(sorted({f.code for f in found if f.level == "error"})):
            report.problems.append(f"{site.seat}: the built site fails `check --site` ({codes})")
        sizes = file_sizes(folder / site.seat)
        site.files, site.bytes = len(sizes), sum(sizes.values())
        report.problems += site_problems(site, sizes, options.paid_plan)


def _site_findings(views: WorkspaceViews, seat: Seat, folder: Path) -> list[Finding]:
    """`checks:` may excuse a dead URL, but never a file that the seat's view does not explain."""
    found = [replace(f, path=f"{seat}/{f.path}") for f in site_findings(views, seat, folder / seat)]
    unexplained = [replace(f, level="error") for f in found if f.code != "dead-url"]
    return unexplained + with_levels(views, (f for f in found if f.code == "dead-url"))


def _projects(api: Cloudflare, report: Report, options: Options) -> list[tuple[Outcome, Json]]:
    """Each site with its project, or none if any has a problem."""
    try:
        found = [(site, api.project(site.project)) for site in report.sites]
        for site, project in found:
            report.problems += project_problems(site, project) if project else ()
        if report.problems:
            return []
        claimed = [(site, claim(api, site, project, options.paid_plan)) for site, project in found]
    except ApiError as error:
        report.problems.append(str(error))
        return []
    for site, project in claimed:  # check what Cloudflare made, not what we asked for
        report.problems += project_problems(site, project)
    return [] if report.problems else claimed


def _publish(publications: list[Publication], report: Report, progress: Progress) -> None:
    try:
        for publication in publications:
            report.problems += publication.prepare()
        for publication in [] if report.problems else publications:
            progress.begin(f"Uploading the site of {publication.site.seat}")
            publication.publish()
    except TeaPartyError as error:  # stop, since the same fault may expose the next site
        report.problems.append(f"{publication.site.seat}: {error}")
