"""The header keys that the protocols' boards draw, which a view carries for those notes alone."""

from teaparty_site.base.names import fold

_REQUEST = ("id", "provider", "project", "mode")
_RESULT = ("request", "status")


def board_keys(path: str) -> tuple[str, ...]:
    folded = fold(path)
    if folded.startswith(".teaparty/dispatch/requests/"):
        return _REQUEST
    if folded.startswith(".teaparty/dispatch/results/"):
        return _RESULT
    return ()
