"""Continuity: entering and leaving a session, and the hooks that keep its checkpoint."""

from teaparty_site.registry import Board, Command, Protocol, deferred

PROTOCOL = Protocol(
    name="sessions",
    commands={
        "session": Command(
            f"{__name__}.commands", "Enter a session with a briefing, or leave one with a log."
        ),
        "event": Command(f"{__name__}.event_command", "Handle a provider's hook."),
    },
    only_quotes=deferred(__name__, "checkpoint.is_checkpoint"),
    made_copy=deferred(__name__, "logs.is_shared_on_leaving"),
    board=Board(
        deferred(__name__, "logs.sessions_in"), deferred(__name__, "board.pages"), after="projects"
    ),
    logs=deferred(__name__, "logs.log_paths"),
    home_section=deferred(__name__, "board.latest_sessions"),
    writing_tools=deferred(__name__, "tools.tools"),
    guide_chapters={4: "continuity"},
)
