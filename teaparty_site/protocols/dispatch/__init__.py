"""Handing a task to another provider: requests, approvals and results."""

from teaparty_site.registry import Board, Command, Protocol, deferred

FOLDER = ".teaparty/dispatch"
REQUESTS, RESULTS = f"{FOLDER}/requests", f"{FOLDER}/results"
_REQUEST_KEYS = (
    *("format", "provider", "project", "acting_seat", "cwd", "mode", "goal", "scope"),
    *("forbidden", "allowed_tools", "commands", "env", "output_format", "timeout"),
    *("created_at", "approved_by", "approved_mode", "approved_at", "approved_shown"),
    *("started_by", "started_at"),
)
_RESULT_KEYS = (
    *("format", "request", "project", "provider", "mode", "status", "finished_at"),
    *("changed", "changed_unlisted", "out_of_scope", "review", "reviewed_by", "reviewed_at"),
)


def _header_keys(path: str) -> tuple[str, ...]:
    if path.startswith(f"{REQUESTS}/"):
        return _REQUEST_KEYS
    return _RESULT_KEYS if path.startswith(f"{RESULTS}/") else ()


PROTOCOL = Protocol(
    name="dispatch",
    commands={
        "dispatch": Command(
            f"{__name__}.commands", "Hand a task to another provider, with approval and review."
        )
    },
    header_keys=_header_keys,
    access_rules={f"{FOLDER}/": deferred(__name__, "ledger.within_project")},
    board=Board(deferred(__name__, "board.has_requests"), deferred(__name__, "board.pages")),
    note_section=deferred(__name__, "board.request_section"),
    logs=deferred(__name__, "ledger.ledger_paths"),
    guide_chapters={5: "dispatch", 6: "coordinator"},
    guide_values=deferred(__name__, "modes.guide_values"),
    briefing=deferred(__name__, "ledger.unreviewed_results"),
)
