"""What programs call."""

import os
from datetime import date

from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.recall import recall
from teaparty_site.recall.hits import Hit


class Recall:
    """One seat's search over a workspace. Get one from `open_recall`."""

    def __init__(self, workspace: str | os.PathLike[str] | None, seat: str | None) -> None:
        self._actor = ActingSeat(workspace, seat)

    def search(self, query: str, limit: int = 10, *, as_of: str | date | None = None) -> list[Hit]:
        """The best hits in what the seat may read at this moment. Filters go in the query.

        `as_of` answers as things stood at the end of that day, month or year.
        """
        self._actor.refresh()
        day = as_of.isoformat()[:10] if isinstance(as_of, date) else as_of
        return recall(self._actor, query, limit, as_of=day).hits


def open_recall(workspace: str | os.PathLike[str] | None, seat: str | None = None) -> Recall:
    """Open a seat's recall. Raises `TeaPartyError` for an unknown seat or unusable workspace."""
    return Recall(workspace, seat)
