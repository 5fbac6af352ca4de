"""One seat's recall index, kept in a folder of its own."""

import threading
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from teaparty_site.base.cache import read_cache, write_cache
from teaparty_site.base.disk import locked
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.recall import manifest
from teaparty_site.recall.entries import entries_of
from teaparty_site.recall.hits import Hit
from teaparty_site.recall.query import Query, parse
from teaparty_site.recall.updating import is_current, rewrite
from teaparty_site.view import View

if TYPE_CHECKING:
    from teaparty_site.recall.ranking import Ranker
    from teaparty_site.recall.searching import Neighbours

LOCK, STATE = "lock", "state"


class NeedsUpdate(TeaPartyError):
    """There is no sound index to search. `Index.update` makes one."""


class Index:
    """Results and scores depend on the last view given to `update`, and on nothing earlier.

    Segments hold pickles, so `folder` belongs in the user's cache and never in a workspace.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._turn = threading.Lock()
        self._loaded: tuple[bytes, Ranker] | None = None

    def update(
        self,
        view: View,
        progress: Callable[[int], None] | None = None,
        state: str = "",
        *,
        afresh: bool = False,
        like: Sequence["Index"] = (),
    ) -> None:
        """Make the index that of `view`, mending whatever is damaged or outdated.

        `progress` is given steps, which add up to the number of the view's notes and facts.
        `state` names the workspace that the view came from, for `is_for`.
        `afresh` keeps nothing. From the indexes that this one is `like`, it copies each segment
        that holds only entries of `view`: a segment has no statistics of any other.
        """
        advance = progress or (lambda steps: None)
        makers = entries_of(view)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with locked(self.folder / LOCK):
                if afresh:
                    (self.folder / manifest.MANIFEST).unlink(missing_ok=True)
                if is_current(self.folder, makers):
                    advance(len(makers))
                else:
                    rewrite(self.folder, makers, advance, [other.folder for other in like])
                if read_cache(self.folder / STATE) != (seal := self._seal(state)):
                    write_cache(self.folder / STATE, seal)
        except OSError as error:
            raise TeaPartyError(
                f"cannot write the recall index in {self.folder}: {error.strerror}\n"
                "  help: delete that folder, or set TEAPARTY_CACHE to one that you can write to"
            ) from error

    def is_for(self, state: str) -> bool:
        """Whether the index is sound, and was last updated from this very state."""
        return self.was_made_from(state) and self.is_ready()

    def was_made_from(self, state: str) -> bool:
        """The same, without opening it. A query finds, and mends, a damaged segment."""
        return bool(read_cache(self.folder / STATE) == self._seal(state))

    def _seal(self, state: str) -> tuple[str, int]:
        return state, zlib.crc32(manifest.read_manifest(self.folder))

    def is_ready(self) -> bool:
        """Whether `search` can answer. Ask before skipping an `update`."""
        with self._turn:
            return self._ranker() is not None

    def search(
        self, query: str | Query, limit: int = 10, neighbours: "Neighbours | None" = None
    ) -> list[Hit]:
        """The best matches, ties in order of path. Raises `NeedsUpdate` unless `is_ready`."""
        from teaparty_site.recall.searching import search

        query = parse(query) if isinstance(query, str) else query
        with self._ready() as ranker:
            return search(ranker, query, limit, neighbours)

    def suggest(self, query: Query) -> str | None:
        """The query respelt, if it has a word that no entry has and some entry nearly has."""
        with self._ready() as ranker:
            return ranker.vocabulary.respelt(query.typed)

    @contextmanager
    def _ready(self) -> Iterator["Ranker"]:
        with self._turn:
            if (ranker := self._ranker()) is None:
                raise NeedsUpdate("the recall index is not built yet\n  help: run `teaparty build`")
            yield ranker

    def _ranker(self) -> "Ranker | None":
        ranker = self._load()
        if ranker is None and (self.folder / LOCK).exists():
            # An update may be under way, or may have replaced a segment as we read.
            with locked(self.folder / LOCK):
                return self._load()
        return ranker

    def _load(self) -> "Ranker | None":
        listing = manifest.read_manifest(self.folder)
        if self._loaded and self._loaded[0] == listing:
            return self._loaded[1]
        self._loaded = None
        if (parts := manifest.decode(listing)) is None:
            return None

        from teaparty_site.recall.ranking import Ranker
        from teaparty_site.recall.segments import Segment

        segments = []
        for part in parts:
            if not (data := manifest.read_segment(self.folder, part)):
                return None
            segments.append(Segment(part, data))
        self._loaded = listing, Ranker(segments)
        return self._loaded[1]
