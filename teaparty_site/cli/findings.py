"""Findings for people and for programs."""

import posixpath
from collections.abc import Sequence

import click

from teaparty_site.base.findings import Finding
from teaparty_site.base.terminal import printable
from teaparty_site.cli.options import say
from teaparty_site.cli.public_log import HIDDEN

_FIRST_FEW = 5


def finding_data(finding: Finding) -> dict[str, object]:
    names = "code", "level", "path", "line", "message", "help"
    return {name: getattr(finding, name) for name in names}


def tally(findings: Sequence[Finding], in_baseline: int = 0) -> str:
    errors = sum(finding.level == "error" for finding in findings)
    counts = f"{plural(errors, 'error')}, {plural(len(findings) - errors, 'warning')}."
    if any(finding.code == "unclear-access" for finding in findings):
        counts += " What has unclear access is withheld until it is mended."
    if not in_baseline:
        return counts if findings else "No findings."
    return f"{counts if findings else 'No new findings.'} The baseline holds {in_baseline:,} more."


def annotation(finding: Finding, folder: str) -> str:
    """A GitHub workflow command. `folder` is the workspace's place in the repository."""

    def escaped(text: str) -> str:
        return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))

    file = escaped(posixpath.normpath(f"{folder}/{finding.path}"))
    file = file.replace(":", "%3A").replace(",", "%2C")
    level = "error" if finding.level == "error" else "warning"
    message = escaped(f"{finding.message}\n{finding.help}".strip())
    if finding.path == HIDDEN:
        return f"::{level} title={finding.code}::{message}"
    return f"::{level} file={file},line={finding.line},title={finding.code}::{message}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def print_grouped(findings: Sequence[Finding], in_baseline: int) -> None:
    """The first few of each kind, errors first."""
    groups: dict[str, list[Finding]] = {}
    for finding in sorted(findings, key=lambda finding: finding.level != "error"):
        groups.setdefault(finding.code, []).append(finding)
    for code, group in groups.items():
        colour = "red" if group[0].level == "error" else "yellow"
        click.secho(f"\n{code} ({len(group):,})", fg=colour, bold=True)
        for finding in group[:_FIRST_FEW]:
            say(str(finding))
        if len(group) > _FIRST_FEW:
            click.echo(f"… and {len(group) - _FIRST_FEW:,} more; `teaparty check` lists them all")
    click.echo(f"\n{tally(findings, in_baseline)}")
