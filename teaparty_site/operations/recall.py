"""Recall, as one seat."""

from collections.abc import Sequence

from teaparty_site.operations.desk import Desk
from teaparty_site.recall.hits import Results


def recall(
    desk: Desk,
    query: str,
    limit: int = 10,
    *,
    related: bool = False,
    tag: Sequence[str] = (),
    project: str | None = None,
    kind: str | None = None,
    since: str | None = None,
    until: str | None = None,
) -> Results:
    """The best hits in what the seat may read at this moment."""
    return Results(desk.index().search(query, limit))
