"""What programs call."""

import os

from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.recall import recall
from teaparty_site.recall.hits import Hit


class Recall:
    """One seat's search over a workspace. Get one from `open_recall`."""

    def __init__(self, workspace: str | os.PathLike[str] | None, seat: str | None) -> None:
        self._actor = ActingSeat(workspace, seat)

    def search(self, query: str, limit: int = 10) -> list[Hit]:
        """The best hits in what the seat may read at this moment. Filters go in the query."""
        self._actor.refresh()
        return recall(self._actor, query, limit).hits


def open_recall(workspace: str | os.PathLike[str] | None, seat: str | None = None) -> Recall:
    """Open a seat's recall. Raises `TeaPartyError` for an unknown seat or unusable workspace."""
    return Recall(workspace, seat)
