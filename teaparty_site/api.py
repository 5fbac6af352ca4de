"""What programs call."""

import os

from teaparty_site.access.decisions import Decisions
from teaparty_site.access.seats import acting_seat
from teaparty_site.access.views import view_for
from teaparty_site.pipeline.indexes import index_of
from teaparty_site.recall.hits import Hit
from teaparty_site.view import View
from teaparty_site.workspace.load import load_workspace
from teaparty_site.workspace.locate import find_root, load_config


def load_view(workspace: str | os.PathLike[str] | None, seat: str | None) -> View:
    loaded = load_workspace(find_root(workspace))
    return view_for(Decisions(loaded), acting_seat(loaded.config, seat))


class Recall:
    """One seat's search over a workspace. Get one from `open_recall`."""

    def __init__(self, workspace: str | os.PathLike[str] | None, seat: str | None) -> None:
        self._root = find_root(workspace)
        self._seat = acting_seat(load_config(self._root), seat)
        self._index = index_of(self._root, self._seat)

    def search(self, query: str, limit: int = 10) -> list[Hit]:
        """The best hits in what the seat may read at this moment."""
        self._index.update(load_view(self._root, self._seat))
        return self._index.search(query, limit)


def open_recall(workspace: str | os.PathLike[str] | None, seat: str | None = None) -> Recall:
    """Open a seat's recall. Raises `TeaPartyError` for an unknown seat or unusable workspace."""
    return Recall(workspace, seat)
