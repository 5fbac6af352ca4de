"""Lanes that clash or lack a worklog, and tables that StarWork would misread."""

from collections.abc import Iterator

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.findings import Finding, Problem, quoted
from teaparty_site.base.names import fold
from teaparty_site.notes.tables import Table
from teaparty_site.protocols.lanes.model import Lanes
from teaparty_site.protocols.lanes.registry import COLUMNS, LANE_ID, registries, scope_claims
from teaparty_site.protocols.scopes import clash, overlaps

_ORDER = ", ".join(COLUMNS)


def lane_findings(views: WorkspaceViews) -> Iterator[Finding]:
    view = views.whole.view
    for path in registries(view):
        lanes = Lanes(view, path)
        found = [(lanes.registry, problem) for problem in _problems(lanes)]
        if shared := lanes.shared:
            found += [(shared, p) for table in lanes.shared_tables for p in _faults(table)]
        for note, problem in found:
            yield problem._replace(line=note.source.line_in_file(problem.line)).at(note.path)


def _faults(table: Table) -> Iterator[Problem]:
    faults = dict(table.faults())
    for row in table.rows:
        if any("|" in cell for cell in row.cells):
            faults.setdefault(row.line, "StarWork splits a row at every bar, even an escaped one")
    for line, fault in faults.items():
        yield Problem(line, "bad-table", fault, "give each column one cell; write ｜ inside a cell")


def _problems(lanes: Lanes) -> Iterator[Problem]:
    if not (table := lanes.table):
        yield Problem(1, "bad-table", "no table of lanes", f"under `## Lanes`, add one of {_ORDER}")
        return
    yield from _faults(table)
    if any(table.column(name) != place for place, name in enumerate(COLUMNS)):
        message = "StarWork reads these columns by position"
        yield Problem(table.line, "bad-table", message, f"begin with {_ORDER}")
    seen = set()
    for lane in lanes.lanes:
        line, name = lane.row.line, quoted(lane.id)
        if not LANE_ID.fullmatch(lane.id):
            remedy = "use ASCII letters, digits, `_` and `-`"
            yield Problem(line, "bad-table", f"{name} cannot name a lane", remedy)
        elif fold(lane.id) in seen:
            remedy = "merge the rows, or rename one"
            yield Problem(line, "duplicate-lane", f"{name} is listed twice", remedy)
        elif not lanes.worklog(lane):
            message = f"{name} has no worklog at {quoted(lane.worklog, 200)}"
            yield Problem(line, "missing-worklog", message, "write it, or correct the path")
        seen.add(fold(lane.id))
    for claim, other in overlaps(scope_claims(lanes.lanes)):
        remedy = "narrow one scope, so that each file has one writer"
        yield Problem(claim.line, "lanes-overlap", clash(claim, other), remedy)
