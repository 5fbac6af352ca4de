"""The header keys that the protocols' boards draw, which a view carries for those notes alone."""

from teaparty_site.base.names import fold

_REQUEST = (
    *("format", "provider", "project", "acting_seat", "cwd", "mode", "goal", "scope"),
    *("forbidden", "allowed_tools", "commands", "env", "output_format", "timeout"),
    *("created_at", "approved_by", "approved_mode", "approved_at", "approved_shown"),
    *("started_by", "started_at"),
)
_ARTIFACT = ("stage", "author_agent", "version", "status", "upstream", "updated")
_RESULT = (
    *("format", "request", "project", "provider", "mode", "status", "finished_at"),
    *("changed", "changed_unlisted", "out_of_scope", "review", "reviewed_by", "reviewed_at"),
)


def board_keys(path: str) -> tuple[str, ...]:
    folded = fold(path)
    if folded.startswith(".teaparty/dispatch/requests/"):
        return _REQUEST
    if folded.startswith(".teaparty/dispatch/results/"):
        return _RESULT
    if folded.split("/")[-2:-1] == ["workspace"]:
        return _ARTIFACT
    return ()
