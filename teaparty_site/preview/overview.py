"""Who reads each folder and note, and why, as plain data. It holds no note's text."""

from typing import Any

from teaparty_site.access.decisions import Decisions
from teaparty_site.access.explain import group_routes
from teaparty_site.access.policy import Verdict
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.names import PUBLIC, NotePath, folders_above
from teaparty_site.checks.run import run_checks


def access_table(decisions: Decisions) -> dict[str, Any]:
    """Many notes share a verdict, so each verdict is listed once and rows give its number."""
    config = decisions.workspace.config
    numbers: dict[Verdict, int] = {}

    def number(verdict: Verdict) -> int:
        return numbers.setdefault(verdict, len(numbers))

    notes = [
        {"path": path, "verdict": number(verdict), "passages": _passages(decisions, path)}
        for path, verdict in decisions.notes.items()
    ]
    folders = [
        {"path": folder, "verdict": number(decisions.policy.of_path(folder + "/"))}
        for folder in sorted({"", *(f for path in decisions.notes for f in folders_above(path))})
    ]
    return {
        "name": config.name,
        "language": config.language,
        "seats": [*config.seats, PUBLIC],
        "retired": sorted(config.retired),
        "groups": [
            {"name": name, "members": sorted(config.names.seats_of([name]))}
            for name in config.groups
        ],
        "folders": folders,
        "notes": notes,
        "verdicts": [_verdict(decisions, verdict) for verdict in numbers],
    }


def findings_list(views: WorkspaceViews) -> list[dict[str, Any]]:
    """What `teaparty check` reports, errors first."""
    keys = ("path", "line", "level", "code", "message", "help")
    found = sorted(run_checks(views), key=lambda finding: finding.level != "error")
    return [{key: getattr(finding, key) for key in keys} for finding in found]


def _verdict(decisions: Decisions, verdict: Verdict) -> dict[str, Any]:
    names = decisions.workspace.config.names
    return {
        "through": group_routes(names, verdict.reader_names, verdict.readers),
        "deniedThrough": group_routes(names, verdict.denied_names, names.seats),
        "readers": sorted(verdict.readers),
        "owners": sorted(verdict.owners),
        "inDoubt": verdict.in_doubt,
        "because": [rule._asdict() for rule in verdict.because],
    }


def _passages(decisions: Decisions, path: NotePath) -> list[dict[str, Any]]:
    note = decisions.workspace.notes[path]
    return [
        {
            "line": note.source.line_in_file(passage.first),
            "readers": sorted(decisions.passage_readers(passage, decisions.notes[path])),
        }
        for passage in note.passages
    ]
