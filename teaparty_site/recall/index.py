"""One seat's recall index, kept in a folder of its own."""

import threading
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from teaparty_site.base.cache import read_cache, write_cache
from teaparty_site.base.disk import locked
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.recall import manifest
from teaparty_site.recall.blocks import NeedsUpdate
from teaparty_site.recall.entries import entries_of
from teaparty_site.recall.hits import Hit
from teaparty_site.recall.manifest import LOCK
from teaparty_site.recall.meaning.switch import Meaning
from teaparty_site.recall.query import Query, parse
from teaparty_site.view import View

if TYPE_CHECKING:
    from teaparty_site.recall.ranking import Ranker
    from teaparty_site.recall.searching import Neighbours
    from teaparty_site.recall.updating import Makers

STATE = "state"

T = TypeVar("T")


class Index:
    """Results and scores depend on the last view given to `update`, and on nothing earlier.

    Segments hold pickles, so `folder` belongs in the user's cache and never in a workspace.
    `among` is the folder of every seat's index, from which vectors are borrowed.
    """

    def __init__(self, folder: Path, among: Path | None = None) -> None:
        self.folder, self._among = folder, among
        self.meaning = Meaning(folder, among)
        self._query_lock = threading.Lock()
        self._loaded: tuple[bytes, Ranker] | None = None

    def __reduce__(self) -> tuple[type["Index"], tuple[Path, Path | None]]:
        """A spawned worker opens the index afresh."""
        return Index, (self.folder, self._among)

    def update(
        self,
        view: View,
        state: str = "",
        *,
        like: Sequence["Index"] = (),
        trusting: bool = False,
        makers: "Makers | None" = None,
    ) -> None:
        """Make the index that of `view`, mending whatever is damaged or outdated.

        `state` names the workspace that the view came from, for `was_made_from`.
        `like` lists indexes to borrow from. A segment is borrowed only if all of its entries are
        in `view`; it holds no statistics of any other entry.
        `trusting` skips checking the segments that stay: a query will find any damage.
        `makers` is `entries_of(view)`, for a caller that has it already.
        """
        from teaparty_site.recall.updating import update

        makers = makers or entries_of(view)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with locked(self.folder / LOCK):
                update(self.folder, makers, [other.folder for other in like], trusting)
                self.meaning.follow(view.settings.recall_model)
                if not self.was_made_from(state):
                    write_cache(self.folder / STATE, self._state_record(state))
        except OSError as error:
            raise TeaPartyError(
                f"cannot write the recall index in {self.folder}: {error.strerror}\n"
                "  help: delete that folder, or set TEAPARTY_CACHE to one that you can write to"
            ) from error

    def forget(self) -> None:
        """Make the next update start from nothing."""
        if (self.folder / manifest.MANIFEST).exists():
            with locked(self.folder / LOCK):
                (self.folder / manifest.MANIFEST).unlink(missing_ok=True)

    def was_made_from(self, state: str) -> bool:
        """Whether the last update was from this very state. No segment is opened."""
        return bool(read_cache(self.folder / STATE) == self._state_record(state))

    def _state_record(self, state: str) -> tuple[str, int, str]:
        return state, zlib.crc32(manifest.read_manifest(self.folder)), self.meaning.model

    def search(
        self, query: str | Query, limit: int = 10, neighbours: "Neighbours | None" = None
    ) -> list[Hit]:
        """The best matches, ties in order of path. Raises `NeedsUpdate` if it meets damage."""
        from teaparty_site.recall.searching import search

        asked = parse(query) if isinstance(query, str) else query
        if vectors := self.meaning.vectors() if asked.terms else None:
            vectors.catch_up()

        def answer(ranker: "Ranker") -> list[Hit]:
            near = vectors.near(asked.words, self._loaded[0]) if vectors and self._loaded else {}
            return search(ranker, asked, limit, neighbours, near)

        return self._ask(answer)

    def suggest(self, query: Query) -> str | None:
        """The query respelt, if it has a word that no entry has and some entry nearly has."""
        return self._ask(lambda ranker: ranker.vocabulary.respelt(query.typed))

    def _ask(self, question: Callable[["Ranker"], T]) -> T:
        with self._query_lock:
            try:
                return question(self._ranker())
            except NeedsUpdate:
                self._loaded = None
                if not (self.folder / LOCK).exists():
                    raise
            # An update may be under way, or may have replaced a segment as we read.
            with locked(self.folder / LOCK):
                return question(self._ranker())

    def _ranker(self) -> "Ranker":
        listing = manifest.read_manifest(self.folder)
        if not self._loaded or self._loaded[0] != listing:
            if (parts := manifest.decode(listing)) is None:
                raise NeedsUpdate

            from teaparty_site.recall.ranking import Ranker
            from teaparty_site.recall.segments import Segment

            self._loaded = listing, Ranker([Segment(self.folder, part) for part in parts])
        return self._loaded[1]
