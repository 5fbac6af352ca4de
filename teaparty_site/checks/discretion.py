"""Keep secrets and the words of private callouts out of findings, which end up in logs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.findings import Finding
from teaparty_site.base.names import NotePath
from teaparty_site.base.secrets import find_secrets
from teaparty_site.checks.baseline import subject
from teaparty_site.checks.places import file_text
from teaparty_site.registry import finding_codes

_QUOTE_NO_TEXT = {"secret", "copied-passage"}
_ABOUT_MARKERS = {"unclear-access", "mixed-access", "unclosed-comment"}


def discreet(views: WorkspaceViews, findings: Iterable[Finding]) -> Iterator[Finding]:
    codes = finding_codes()

    @cache
    def secret_lines(path: str) -> set[int]:
        text = file_text(views, path) if path in views.workspace.files else ""
        return {text.count("\n", 0, start) + 1 for _, start, _ in find_secrets(text)}

    for finding in findings:
        said = f"{finding.message}\n{finding.help}"
        if finding.code in _QUOTE_NO_TEXT:
            reason = ""
        elif finding.code not in _ABOUT_MARKERS and _in_callout(views, finding):
            reason = "it is in a private callout"
        # A quotation may be cut too short for its secret to be known, so its line is asked.
        elif any(find_secrets(f"{said}\n{finding.about}")) or (
            "…`" in said and finding.line in secret_lines(finding.path)
        ):
            reason = "it holds a secret"
        else:
            reason = ""
        if reason:
            remedy = f"look at the line; its text is not repeated here, as {reason}"
            meaning = codes[finding.code].meaning
            yield replace(finding, message=meaning, help=remedy, about=subject(finding))
        else:
            yield finding


def _in_callout(views: WorkspaceViews, finding: Finding) -> bool:
    if not (note := views.workspace.notes.get(NotePath(finding.path))) or not note.passages:
        return False
    in_file, end = note.source.line_in_file, note.source.text.count("\n") + 1
    return any(in_file(p.first) <= finding.line <= in_file(min(p.last, end)) for p in note.passages)
