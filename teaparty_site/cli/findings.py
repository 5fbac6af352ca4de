"""Findings for people and for programs."""

from collections.abc import Sequence

import click

from teaparty_site.base.findings import Finding
from teaparty_site.cli.options import printable

_FIRST_FEW = 5


def finding_data(finding: Finding) -> dict[str, object]:
    names = "code", "level", "path", "line", "message", "help"
    return {name: getattr(finding, name) for name in names}


def tally(findings: Sequence[Finding]) -> str:
    if not findings:
        return "No findings."
    errors = sum(finding.level == "error" for finding in findings)
    return f"{plural(errors, 'error')}, {plural(len(findings) - errors, 'warning')}."


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def print_grouped(findings: Sequence[Finding]) -> None:
    """The first few of each kind, errors first."""
    groups: dict[str, list[Finding]] = {}
    for finding in sorted(findings, key=lambda finding: finding.level != "error"):
        groups.setdefault(finding.code, []).append(finding)
    for code, group in groups.items():
        colour = "red" if group[0].level == "error" else "yellow"
        click.secho(f"\n{code} ({len(group):,})", fg=colour, bold=True)
        for finding in group[:_FIRST_FEW]:
            click.echo(printable(str(finding)))
        if len(group) > _FIRST_FEW:
            click.echo(f"… and {len(group) - _FIRST_FEW:,} more")
    click.echo(f"\n{tally(findings)}")
