"""`teaparty build`."""

from dataclasses import asdict, replace

import click

from teaparty_site.base.disk import SITE_MARKER, typed_path
from teaparty_site.base.names import PUBLIC, Seat
from teaparty_site.cli.findings import finding_data, plural, print_grouped
from teaparty_site.cli.options import date_option, json_option, print_json, say, workspace_option
from teaparty_site.cli.progress import shown_progress
from teaparty_site.cli.public_log import HIDDEN, is_public_log, loggable, public_log_option


@click.command()
@workspace_option
@click.option(
    "-o", "--output", metavar="DIR", help="Where sites go. Default: site/ in the workspace."
)
@click.option(
    "--seat", "seats", metavar="SEAT", multiple=True, help="Build only this seat. Repeatable."
)
@click.option(
    "--strict", is_flag=True, help="On any error-level finding, write nothing and exit 1."
)
@click.option("--no-index", is_flag=True, help="Leave the recall indexes for the next query.")
@date_option
@json_option
@public_log_option
def build(
    workspace: str | None,
    output: str | None,
    seats: tuple[str, ...],
    strict: bool,
    no_index: bool,
    today: str,
    as_json: bool,
) -> None:
    """Build each seat's site, graph and recall index, and the public site."""
    from teaparty_site.build import build as pipeline
    from teaparty_site.workspace.locate import find_root

    root = find_root(workspace)
    folder = typed_path(output) if output else root / "site"
    standing = any(folder.glob(f"*/{SITE_MARKER}"))
    context = click.get_current_context()
    report, public_log = None, is_public_log()

    def warn_of_the_old_site() -> None:
        if standing and (report is None or report.refused):
            place = "the output folder" if public_log else folder
            click.echo(f"In {place}, {pipeline.OLD_SITE_STANDS}.", err=True)

    context.find_root().call_on_close(warn_of_the_old_site)  # after whatever error ends the build
    with shown_progress() as progress:
        report = pipeline.build(
            root, folder, seats, strict=strict, index=not no_index, progress=progress, today=today
        )
    is_empty = bool(report.sites) and not any(site.notes or site.facts for site in report.sites)
    report.findings = loggable(root, report.findings)
    if public_log:
        report.sites = [replace(s, folder=PUBLIC) for s in report.sites if s.seat == PUBLIC]
        report.removed = [HIDDEN for _ in report.removed]
        report.out_of_date = [s if s == PUBLIC else Seat(HIDDEN) for s in report.out_of_date]
    if as_json:
        sites, findings = map(asdict, report.sites), map(finding_data, report.findings)
        others = {"removed": report.removed, "out_of_date": report.out_of_date}
        print_json({"sites": [*sites], **others, "findings": [*findings]})
    else:
        width = max((len(site.seat) for site in report.sites), default=0)
        for site in report.sites:
            counts = f"{plural(site.pages, 'page'):>12} {plural(site.facts, 'fact'):>10}"
            click.echo(f"{site.seat:<{width}} {counts}  {site.folder}")
        has_public = any(site.seat == PUBLIC and site.notes for site in report.sites)
        if has_public and not (folder / PUBLIC / "sitemap.xml").exists():
            click.echo("The public site has no sitemap until its seat has a `url` in site.yml.")
        for seat in report.removed:
            click.echo(f"Removed the site of {seat}, which is no longer a seat.")
        if report.out_of_date:
            click.echo(
                f"Out of date: the site of {', '.join(report.out_of_date)}. It was built before "
                "the last change, and may hold what has since been revoked.\n"
                "  help: build without --seat"
            )
        print_grouped(report.findings, report.in_baseline)
    if report.notice:
        say(report.notice, err=True)
    if not seats and is_empty:
        remedy = "run this in the folder that holds your notes, or name it with -w"
        say(
            f"warning: no seat reads a note in {HIDDEN if public_log else root}\n  help: {remedy}",
            err=True,
        )
    if report.refused:
        click.echo("error: nothing was written, because of the errors and --strict", err=True)
        context.exit(1)
