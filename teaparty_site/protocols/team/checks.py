"""Faults in a project team's plan."""

from collections.abc import Iterator
from posixpath import normpath

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.findings import Finding, Problem, quoted
from teaparty_site.base.names import fold, folder_of, name_of, note_path
from teaparty_site.notes.parse import parse
from teaparty_site.protocols.order import cycles
from teaparty_site.protocols.scopes import WriteClaim, clash, overlaps
from teaparty_site.protocols.team import terms as t
from teaparty_site.protocols.team.model import Team, teams_in


def team_findings(views: WorkspaceViews) -> Iterator[Finding]:
    teams = teams_in(views.whole.view)
    notes = {fold(path) for path in views.whole.view.notes} if teams else set()
    for team in teams:
        found = [("parts", p) for p in (*_steps(team), *_owners(team), *_briefs(team, notes))]
        found += [
            (name, Problem(line, "bad-table", fault, "give each row one cell for each column"))
            for name, tables in team.tables.items()
            for table in tables
            for line, fault in table.faults()
        ]
        for name, problem in found:
            note = team.files[name]
            yield problem._replace(line=note.source.line_in_file(problem.line)).at(note.path)


def _steps(team: Team) -> Iterator[Problem]:
    for table, row in team.rows("parts", t.STEP, t.NEEDS):
        step = t.id_of(table.get(row, t.STEP))
        if step and team.steps[step][1] != row:
            yield Problem(row.line, "bad-table", f"{step} has two rows", "merge or renumber them")
        for column in (t.NEEDS, t.UNBLOCKS):
            for item in t.listed(table.get(row, column)):
                for name in t.ids_in(item) or [item]:
                    if name not in team.steps and name not in team.steps_of:
                        lead = f"{step or 'this row'} {column[0].lower()}"
                        message = f"{lead} {quoted(name)}, which is no step"
                        yield Problem(
                            row.line, "unknown-step", message, "correct it, or give it a row"
                        )
    for cycle in cycles(team.needs):
        chain = " needs ".join([*cycle[:12], *["…"] * (len(cycle) > 12), cycle[0]])
        remedy = "drop one of these from Needs or Unblocks, or split a step"
        yield Problem(team.steps[cycle[0]][1].line, "step-cycle", chain, remedy)


def _owners(team: Team) -> Iterator[Problem]:
    claims = (
        WriteClaim(part.id, path, part.line) for part in team.parts.values() for path in part.owns
    )
    for claim, other in overlaps(claims):
        remedy = "give it to one part, and let the other ask in ISSUES.md"
        yield Problem(claim.line, "shared-path", clash(claim, other), remedy)


def _briefs(team: Team, notes: set[str]) -> Iterator[Problem]:
    home = f"{team.folder}/parts"
    prefix = fold(home) + "/"
    briefed = {t.id_of(name_of(path)) for path in notes if path.startswith(prefix)}
    for part in team.parts.values():
        link = next((node.ref for node in parse(part.brief).find("ref")), None)
        typed = link.target if link else part.brief.strip("`")
        if link or typed.lower().endswith(".md"):
            places = (team.folder, home, folder_of(team.folder), "")
            stems = (fold(note_path(f"{top}/{typed}")).removesuffix(".md") for top in places)
            there = any(f"{normpath(stem)}.md" in notes for stem in stems)
        else:
            there, typed = part.id in briefed, f"parts/{t.padded(part.id)}_<name>.md"
        if part.line and not there:
            yield Problem(
                part.line, "missing-brief", f"{part.id} has no brief", f"write {quoted(typed)}"
            )
