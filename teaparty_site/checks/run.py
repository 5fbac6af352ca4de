"""Run every check, and give each finding its level."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.findings import Finding
from teaparty_site.base.names import Seat
from teaparty_site.checks.addresses import address_findings
from teaparty_site.checks.attachments import attachment_findings
from teaparty_site.checks.audience import audience_findings
from teaparty_site.checks.copies import copy_findings
from teaparty_site.checks.discretion import discreet
from teaparty_site.checks.hand_made import page_findings
from teaparty_site.checks.links import link_findings
from teaparty_site.checks.navigation import translation_findings, unused_order
from teaparty_site.checks.not_shown import drawing_findings, plugin_findings, query_findings
from teaparty_site.checks.records import record_findings
from teaparty_site.checks.rules import public_inbox, unused_rules
from teaparty_site.checks.secrets import secret_findings
from teaparty_site.registry import finding_codes, protocols

_CHECKS = (
    link_findings,
    audience_findings,
    unused_rules,
    address_findings,
    public_inbox,
    unused_order,
    translation_findings,
    copy_findings,
    secret_findings,
    attachment_findings,
    record_findings,
    plugin_findings,
    drawing_findings,
    page_findings,
)


def run_checks(views: WorkspaceViews) -> list[Finding]:
    """In order of place, each once, and without those that `checks:` ignores."""
    return sorted([*check_files(views), *check_queries(views)])


def check_queries(views: WorkspaceViews, seats: Sequence[Seat] = ()) -> list[Finding]:
    """For these seats, or for all. Queries that rendering has run are not run again."""
    asked = [seat for seat in views.seats if seat in seats or not seats]
    return with_levels(views, discreet(views, query_findings(views, asked)))


def check_files(views: WorkspaceViews) -> list[Finding]:
    """Every check that runs no query."""
    found = {*views.workspace.findings, *views.decisions.findings}
    for check in (*_CHECKS, *(one.checks for one in protocols())):
        found.update(check(views))
    return with_levels(views, discreet(views, found))


def with_levels(views: WorkspaceViews, found: Iterable[Finding]) -> list[Finding]:
    levels, codes = views.workspace.config.levels, finding_codes()
    levelled = {
        replace(
            finding, level=levels.get(finding.code) or finding.level or codes[finding.code].level
        )
        for finding in found
    }
    return sorted(finding for finding in levelled if finding.level != "ignore")
