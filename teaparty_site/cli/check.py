"""`teaparty check` and `teaparty verify`."""

import os
from pathlib import Path

import click

from teaparty_site.base.errors import UsageError
from teaparty_site.base.terminal import printable
from teaparty_site.cli.findings import annotation, finding_data, plural, tally
from teaparty_site.cli.options import json_option, print_json, workspace_option
from teaparty_site.cli.progress import shown_progress


@click.command()
@workspace_option
@json_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github"]),
    help="Default: text; under GitHub Actions, github (annotations).",
)
@click.option(
    "--write-baseline", is_flag=True, help="Accept the present findings; fail on new ones."
)
@click.option("--no-baseline", is_flag=True, help="Report what the baseline holds, too.")
@click.option("--site", metavar="DIR", help="Look through a built site instead.")
@click.option("--seat", metavar="SEAT", help="With --site: the seat whose site it is.")
def check(
    workspace: str | None,
    as_json: bool,
    form: str | None,
    write_baseline: bool,
    no_baseline: bool,
    site: str | None,
    seat: str | None,
) -> None:
    """Find broken links and leaks. Exit 1 on any error."""
    from teaparty_site.access.seats import acting_seat
    from teaparty_site.build.steps import BuildSteps
    from teaparty_site.checks.baseline import BASELINE, Baseline, fingerprint
    from teaparty_site.workspace.locate import find_root

    if (seat and not site) or (site and write_baseline):
        raise UsageError("--seat goes with --site, and --write-baseline does not")
    root, old = find_root(workspace), 0
    with shown_progress() as progress:
        job = BuildSteps(root, progress)
        if site:
            from teaparty_site.checks.run import with_levels
            from teaparty_site.checks.site_leaks import site_findings

            job.parse()
            views = job.views
            reader = acting_seat(root, views.workspace.config, seat)
            findings = with_levels(views, site_findings(views, reader, Path(site)))
        else:
            findings = job.findings()
            if write_baseline:
                Baseline(map(fingerprint, findings)).write(root / BASELINE)
            if not no_baseline:
                findings, old = Baseline.read(root / BASELINE).sift(findings)
    if as_json or form == "json":
        print_json([finding_data(finding) for finding in findings])
    else:
        on_github = form == "github" or (not form and os.environ.get("GITHUB_ACTIONS") == "true")
        top = os.environ.get("GITHUB_WORKSPACE") or Path.cwd()
        folder = Path(os.path.relpath(site or root, top)).as_posix()
        for finding in findings:
            click.echo(annotation(finding, folder) if on_github else printable(str(finding)))
        click.echo(f"Wrote {BASELINE}. " * write_baseline + tally(findings, old))
    if any(finding.level == "error" for finding in findings):
        click.get_current_context().exit(1)


@click.command()
@workspace_option
@click.option(
    "--seat", "seats", metavar="SEAT", multiple=True, help="Verify only this seat. Repeatable."
)
@json_option
def verify(workspace: str | None, seats: tuple[str, ...], as_json: bool) -> None:
    """Build each site twice, once without all that its seat may not read, and compare bytes."""
    from teaparty_site.build.verify import verify_seats
    from teaparty_site.workspace.locate import find_root

    with shown_progress() as progress:
        proofs = verify_seats(find_root(workspace), seats, progress)
    if as_json:
        print_json([proof._asdict() for proof in proofs])
    for seat, files, hidden, differs in [] if as_json else proofs:
        same = f"{plural(files, 'file')} stay the same without {plural(hidden, 'hidden note')}"
        broken = f"{differs} differs once what is hidden is taken away; do not publish this site"
        click.echo(f"{seat}: {broken if differs else same}")
    if any(proof.differs for proof in proofs):
        click.get_current_context().exit(1)
