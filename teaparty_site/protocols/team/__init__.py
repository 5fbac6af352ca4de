"""The project team protocol: a `team/` folder, its steps and its messages."""

from teaparty_site.registry import Board, Command, Protocol, deferred

PROTOCOL = Protocol(
    name="team",
    commands={
        "team": Command(
            f"{__name__}.commands", "Run a project team: its parts, steps and messages."
        )
    },
    codes={
        "unknown-step": ("error", "A team's step needs or unblocks one that has no row."),
        "step-cycle": ("error", "A team's steps wait for one another."),
        "shared-path": ("error", "Two parts of a team own one path."),
        "missing-brief": ("warn", "A part of a team has no brief."),
    },
    checks=deferred(__name__, "checks.team_findings"),
    board=Board(deferred(__name__, "board.folders"), deferred(__name__, "board.pages")),
    board_folders=deferred(__name__, "board.folders"),
    guide_chapters={11: "team"},
)
