"""`teaparty deploy`."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from teaparty_site.base.errors import UsageError
from teaparty_site.cli.findings import finding_data, plural, print_grouped
from teaparty_site.cli.options import json_option, print_json, say, workspace_option
from teaparty_site.cli.progress import shown_progress
from teaparty_site.cli.public_log import (
    FOR_DETAILS,
    HIDDEN,
    is_public_log,
    loggable,
    public_log_option,
)

if TYPE_CHECKING:
    from teaparty_site.deploy.report import Outcome


@click.command()
@workspace_option
@click.option(
    "--seat", "seats", metavar="SEAT", multiple=True, help="A seat to publish. Default: public."
)
@click.option(
    "--as",
    "deployers",
    metavar="SEAT",
    multiple=True,
    help="A seat whose right to deploy a project's notes is used. Repeatable.",
)
@click.option(
    "--take-down",
    "retired",
    metavar="SEAT",
    multiple=True,
    help="Publish nothing: close this retired seat's site, and delete its old deployments.",
)
@click.option("--dry-run", is_flag=True, help="Build and check, and say what would be published.")
@click.option("--prune", is_flag=True, help="Delete old deployments that hold a withdrawn file.")
@click.option("--prune-all", is_flag=True, help="Delete every older deployment.")
@click.option("--paid-plan", is_flag=True, help="Allow 100,000 files in a site, not 20,000.")
@json_option
@public_log_option
def deploy(
    workspace: str | None,
    seats: tuple[str, ...],
    deployers: tuple[str, ...],
    retired: tuple[str, ...],
    dry_run: bool,
    prune: bool,
    prune_all: bool,
    paid_plan: bool,
    as_json: bool,
) -> None:
    """Publish sites to Cloudflare Pages, one project for each seat."""
    from teaparty_site.deploy import run
    from teaparty_site.deploy.report import Options
    from teaparty_site.deploy.take_down import take_down
    from teaparty_site.workspace.locate import find_root

    if retired and seats:
        raise UsageError("--take-down publishes nothing\n  help: give --seat in a run of its own")
    options = Options(dry_run, prune, prune_all, paid_plan, deployers)
    root = find_root(workspace)
    with shown_progress() as progress:
        if retired:
            report = take_down(root, retired, dry_run, progress)
        else:
            report = run.deploy(root, seats, options, progress)
    report.findings = loggable(root, report.findings)
    if is_public_log():
        report.sites = [site.for_the_public(HIDDEN, FOR_DETAILS) for site in report.sites]
        report.problems = [
            f"the deploy met a problem\n  help: {FOR_DETAILS}" for _ in report.problems
        ]
        report.reminders = [
            f"a retired seat's site may still be up\n  help: {FOR_DETAILS}"
            for _ in report.reminders
        ]
    if as_json:
        print_json(
            {
                "dry_run": dry_run,
                "sites": [asdict(site) for site in report.sites],
                "problems": report.problems,
                "reminders": report.reminders,
                "findings": [finding_data(finding) for finding in report.findings],
            }
        )
    else:
        if report.findings:
            print_grouped(report.findings, report.in_baseline)
        for site in report.sites:
            say("\n  ".join(_lines(site)))
        for reminder in report.reminders:
            say(f"warning: {reminder}")
        if dry_run and not report.problems:
            click.echo("A dry run: Cloudflare was asked nothing, so its projects are unchecked.")
    for problem in report.problems:
        say(f"error: {problem}", err=True)
    if report.problems:
        click.get_current_context().exit(1)


def _lines(site: "Outcome") -> Iterator[str]:
    size = f"{plural(site.files, 'file')}, {site.bytes / 2**20:.1f} MiB"
    readers = f"behind its {site.gate} gate" if site.gate else "open to everyone"
    if site.status == "planned":
        yield f"{site.seat}: would upload {size} to the project {site.project}, {readers}"
    elif site.status == "published":
        yield f"{site.seat}: published {size} at {site.url}, {readers}"
    elif site.status == "to be closed":
        yield f"{site.seat}: would close the project {site.project}, and delete its old deployments"
    elif site.status == "closed":
        yield f"{site.seat}: the site at {site.url} is closed"
    elif site.status == "not found":
        yield f"{site.seat}: this account has no site in a project called {site.project}"
        yield "help: if the seat had another project, give that as its `pages_project` in site.yml"
    else:
        yield f"{site.seat}: {site.status}"
    if site.created:
        yield f"created the project {site.project}"
    for url, answer in site.probes.items():
        yield f"asked anonymously, {url} is {answer}"
    for url in site.withdrawn:
        yield f"withdrawn: {url}"
    if site.pruned:
        yield f"deleted {plural(len(site.pruned), 'old deployment')}"
    for warning in site.warnings:
        yield f"warning: {warning}"
