"""`teaparty check` and `teaparty verify`."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import Finding
from teaparty_site.base.names import Seat
from teaparty_site.base.terminal import printable
from teaparty_site.cli.findings import annotation, finding_data, plural, tally
from teaparty_site.cli.options import date_option, json_option, print_json, workspace_option
from teaparty_site.cli.progress import shown_progress
from teaparty_site.cli.public_log import HIDDEN, is_public_log, loggable, public_log_option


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
@click.option(
    "--accept", metavar="CODE", multiple=True, help="Let the baseline take new leaks of this code."
)
@click.option("--only", metavar="CODE", multiple=True, help="Add only this code to the baseline.")
@click.option("--no-baseline", is_flag=True, help="Report what the baseline holds, too.")
@click.option("--site", metavar="DIR", help="Look through a built site instead.")
@click.option("--seat", metavar="SEAT", help="With --site: the seat whose site it is.")
@date_option
@public_log_option
def check(
    workspace: str | None,
    as_json: bool,
    form: str | None,
    write_baseline: bool,
    accept: tuple[str, ...],
    only: tuple[str, ...],
    no_baseline: bool,
    site: str | None,
    seat: str | None,
    today: str,
) -> None:
    """Find broken links and leaks. Exit 1 on any error."""
    from teaparty_site.access.seats import acting_seat
    from teaparty_site.build.steps import BuildSteps
    from teaparty_site.checks.baseline import BASELINE, Baseline
    from teaparty_site.workspace.locate import find_root

    if (seat and not site) or (site and write_baseline):
        raise UsageError("--seat goes with --site, and --write-baseline does not")
    if (accept or only) and not write_baseline:
        raise UsageError("--accept and --only go with --write-baseline")
    recorded: list[str] = []
    root, old = find_root(workspace), 0
    with shown_progress() as progress:
        job = BuildSteps(root, progress, today)
        if site:
            from teaparty_site.checks.run import with_levels
            from teaparty_site.checks.site_leaks import site_findings

            reader = acting_seat(root, job.config, seat)
            # A site is compared with what the workspace gives for the day on which it was built.
            built_for = job.results.day_of(Path(site)) or job.results.day_of(Path(site, reader))
            job.today = today or built_for or job.today
            job.parse()
            views = job.views
            findings = with_levels(views, site_findings(views, reader, Path(site)))
        else:
            findings = job.findings()
            if write_baseline:
                recorded = _record(root, findings, accept, only)
            if not no_baseline:
                findings, old = Baseline.read(root / BASELINE).sift(findings)
    findings = loggable(root, findings)
    if as_json or form == "json":
        print_json([finding_data(finding) for finding in findings])
    else:
        on_github = form == "github" or (not form and os.environ.get("GITHUB_ACTIONS") == "true")
        top = os.environ.get("GITHUB_WORKSPACE") or Path.cwd()
        try:
            folder = Path(os.path.relpath(site or root, top)).as_posix()
        except ValueError:  # on Windows, they are on different drives
            folder = Path(site or root).as_posix()
        for finding in findings:
            click.echo(annotation(finding, folder) if on_github else printable(str(finding)))
        click.echo(tally(findings, old))
    for line in recorded:
        click.echo(line, err=as_json or form == "json")
    if any(finding.level == "error" for finding in findings):
        click.get_current_context().exit(1)


def _record(
    root: Path, findings: Sequence[Finding], accept: Sequence[str], only: Sequence[str]
) -> list[str]:
    """Write the baseline, and give the lines that say what it holds."""
    from teaparty_site.checks.baseline import BASELINE, record
    from teaparty_site.registry import finding_codes

    codes = finding_codes().keys() - {"unclear-access"}
    if wrong := ", ".join(sorted({*accept, *only} - codes)):
        known = ", ".join(sorted(codes))
        raise UsageError(f"a baseline cannot record {wrong}\n  help: the codes are {known}")
    held, refused = record(root / BASELINE, findings, accept, only)
    return [
        f"Wrote {BASELINE}. It records {plural(held.total(), 'finding')}.",
        *(f"{count:>7,} {code}" for code, count in sorted(held.items())),
        *(
            f"Not recorded: {count:,} {code}. Mend each, or add `--accept {code}`."
            for code, count in sorted(refused.items())
        ),
    ]


@click.command()
@workspace_option
@click.option(
    "--seat", "seats", metavar="SEAT", multiple=True, help="Verify only this seat. Repeatable."
)
@date_option
@json_option
@public_log_option
def verify(workspace: str | None, seats: tuple[str, ...], today: str, as_json: bool) -> None:
    """Build each site twice, once without all that its seat may not read, and compare bytes."""
    from teaparty_site.build.verify import verify_seats
    from teaparty_site.workspace.locate import find_root

    with shown_progress() as progress:
        proofs = verify_seats(find_root(workspace), seats, progress, today)
    if is_public_log():
        proofs = [
            proof._replace(seat=Seat(HIDDEN), differs=proof.differs and HIDDEN) for proof in proofs
        ]
    if as_json:
        print_json([proof._asdict() for proof in proofs])
    for seat, files, hidden, differs in [] if as_json else proofs:
        same = f"{plural(files, 'file')} stay the same without {plural(hidden, 'hidden note')}"
        broken = f"{differs} differs once what is hidden is taken away; do not publish this site"
        click.echo(f"{seat}: {broken if differs else same}")
    if any(proof.differs for proof in proofs):
        click.get_current_context().exit(1)
