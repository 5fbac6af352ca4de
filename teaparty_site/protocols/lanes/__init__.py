"""Agent Lanes: standing duties, in the files that StarWork keeps."""

from teaparty_site.registry import Board, Command, Protocol, deferred

PROTOCOL = Protocol(
    name="lanes",
    commands={
        "lanes": Command(
            f"{__name__}.commands", "Keep a project's standing duties, and who holds each."
        )
    },
    codes={
        "duplicate-lane": ("error", "A registry lists one lane twice."),
        "lanes-overlap": ("warn", "The write scopes of two lanes can hold the same file."),
        "missing-worklog": ("warn", "A lane's worklog is not where the registry says."),
    },
    checks=deferred(__name__, "checks.lane_findings"),
    board=Board(deferred(__name__, "board.folders"), deferred(__name__, "board.pages")),
    board_folders=deferred(__name__, "board.folders"),
    guide_chapters={10: "lanes"},
    session_title=deferred(__name__, "hosts.claude_title"),
)
