"""Faults in a project team's plan."""

import re
from collections.abc import Iterator
from fnmatch import filter as matching
from posixpath import normpath
from urllib.parse import unquote

from teaparty_site.base.findings import Finding, Problem, quoted
from teaparty_site.base.names import fold, folder_of, folders_above, name_of, note_path
from teaparty_site.checks.survey import Survey
from teaparty_site.protocols.team import terms as t
from teaparty_site.protocols.team.model import Team, teams_in
from teaparty_site.protocols.team.order import cycles


def team_findings(survey: Survey) -> Iterator[Finding]:
    teams = teams_in(survey.whole.view)
    notes = {fold(path) for path in survey.whole.view.notes} if teams else set()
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
    claims: dict[str, list[str]] = {}
    for part in team.parts.values():
        for typed in part.owns:
            path = re.sub(r"(?:^|/)\*\*(?:/\*)?$|/\*$", "", fold(note_path(typed)))
            claims.setdefault(path, []).append(part.id)
    pairs = [
        (path, top) for path in claims for top in (path, *folders_above(path)) if top in claims
    ]
    for glob in (path for path in claims if "*" in path):
        found = matching(claims, glob)
        pairs += [(p, glob) for p in found if "**" in glob or p.count("/") == glob.count("/")]
    for path, top in pairs:
        for name in claims[path]:
            other = next((x for x in claims[top] if x != name), None)
            if other and (path != top or name != claims[path][0]):
                message = f"{other} and {name} both own {quoted(path or '.')}"
                remedy = "give it to one part, and let the other ask in ISSUES.md"
                yield Problem(team.parts[name].line, "shared-path", message, remedy)


def _briefs(team: Team, notes: set[str]) -> Iterator[Problem]:
    home = f"{team.folder}/parts"
    prefix = fold(home) + "/"
    briefed = {t.id_of(name_of(path)) for path in notes if path.startswith(prefix)}
    for part in team.parts.values():
        link = re.search(r"\]\(<?([^)>#]+)|\[\[([^\]|#]+)", part.brief)
        typed = unquote(link[1] or link[2]) if link else part.brief.strip("`")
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
