"""Permalinks and redirects that some seat's site cannot grant."""

import re
from collections.abc import Iterator

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.findings import Finding, quoted
from teaparty_site.base.names import SITE_YML, suggest
from teaparty_site.checks.places import file_text
from teaparty_site.site.context import Site
from teaparty_site.site.redirects import redirects_of, target_url

_ANOTHER = "choose another, of letters, digits, `-` and `/`; until then the note's path is used"


def address_findings(views: WorkspaceViews) -> Iterator[Finding]:
    workspace, redirects = views.workspace, views.workspace.config.hosting.redirects
    asking = [p for p, n in workspace.notes.items() if n.shown.permalink or n.shown.redirect_from]
    if not (redirects or asking):
        return

    def finding(file: str, near: str, message: str, remedy: str) -> Finding:
        is_policy = file == SITE_YML
        text = _policy_text(views) if is_policy else file_text(views, file)
        found = re.search(re.escape(near), text, re.IGNORECASE)
        line = text.count("\n", 0, found.start()) + 1 if found else 1
        return Finding(file, line, "bad-address", message, remedy)

    for links in map(views.seen_by, views.seats):
        if not (redirects or any(path in links.view.notes for path in asking)):
            continue
        site = Site(links.view, links)
        for path, note in links.view.notes.items():
            if reason := site.addresses.permalinks.refused.get(path):
                message = f"the permalink {quoted(note.shown.permalink)} {reason}"
                yield finding(path, "permalink", message, _ANOTHER)
        for claim, reason in redirects_of(site).refused:
            if claim.file:
                message = f"the former address {quoted('/' + claim.address)} {reason}"
                remedy = f"mend it in `{claim.key}`, or remove it"
                yield finding(claim.file, claim.address or claim.key, message, remedy)
    if not redirects:
        return
    whole = Site(views.whole.view, views.whole)
    for address, target in redirects:
        if target_url(whole, target) is None:
            message = f"{quoted(address)} redirects to {quoted(target)}, which is no note's path"
            yield finding(SITE_YML, address, message, suggest(target, workspace.notes)[:200])


def _policy_text(views: WorkspaceViews) -> str:
    file = views.workspace.root / SITE_YML
    return file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""
