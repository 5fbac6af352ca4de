"""Each project team: its parts by state, its steps by wave, and what waits for the user."""

from markupsafe import Markup

from teaparty_site.base.names import folder_of
from teaparty_site.protocols.diagram import Box, diagram
from teaparty_site.protocols.order import critical_path, depths
from teaparty_site.protocols.team.model import Part, Team, teams_in
from teaparty_site.protocols.team.terms import STATES, part_of
from teaparty_site.site.addresses import board_url
from teaparty_site.site.context import Site
from teaparty_site.site.page import Page, Pages
from teaparty_site.view import View

_TONES = {"ready": "waiting", "later": "", "stopped": ""}
_URL = board_url("team")


def folders(view: View) -> list[str]:
    return [team.folder for team in teams_in(view)]


def pages(site: Site) -> Pages:
    def page() -> Page:
        teams = teams_in(site.view)
        boards = [Markup(_board(site, team)) for team in teams]
        html = site.render("teams.html", boards=boards)
        return Page(site.words["place_team"], html, kind="board")

    yield _URL, page


def _board(site: Site, team: Team) -> str:
    columns: dict[str, list[Part]] = {state: [] for state in STATES}
    for part in team.parts.values():
        columns.get(part.state, columns["waiting"]).append(part)
    path = critical_path(team.needs)
    return site.render(
        "team.html",
        team=team,
        title=site.folder_title(folder_of(team.folder)),
        columns={state: parts for state, parts in columns.items() if parts},
        graph=_graph(site, team, path) if team.steps else "",
        path=path,
    )


def _graph(site: Site, team: Team, path: list[str]) -> Markup:
    depth, words = depths(team.needs), site.words
    # A step is drawn no earlier than what it needs, so that every arrow runs to the right.
    waves: dict[str, int] = {}
    for step, level in depth.items():
        own = team.waves.get(part_of(step), 1) if team.waves else level
        waves[step] = max([own, *(waves.get(need, 0) for need in team.needs[step])])
    columns: dict[tuple[bool, int, int], list[Box]] = {}
    for step in team.steps:
        state, part = team.state_of(step), team.parts.get(part_of(step))
        name = part.name if part else ""
        html = Markup("<strong>{}</strong><span>{}</span><span>{}</span>").format(
            step, name, words[f"team_{state}"]
        )
        key = step not in depth, waves.get(step, 0), depth.get(step, 0)
        columns.setdefault(key, []).append(Box(step, html, _TONES.get(state, state)))
    keys = sorted(columns)
    titles = [words["team_cycle"] if k[0] else words["team_wave"].format(n=k[1]) for k in keys]
    return diagram(
        words["team_steps"],
        [columns[key] for key in keys],
        [(need, step) for step, needs in team.needs.items() for need in needs],
        set(zip(path, path[1:], strict=False)),  # noqa: RUF007
        ["" if n and title == titles[n - 1] else title for n, title in enumerate(titles)],
    )
