"""The vectors of one seat's index: making those that it lacks, and searching them."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from teaparty_site.base.disk import locked
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.recall.blocks import NeedsUpdate
from teaparty_site.recall.manifest import LOCK, SegmentInfo, decode, read_manifest
from teaparty_site.recall.meaning.fusion import Near
from teaparty_site.recall.meaning.nearness import Block, rounded
from teaparty_site.recall.meaning.sentences import sentences_of
from teaparty_site.recall.meaning.store import Store, keys_in
from teaparty_site.recall.segments import Segment

if TYPE_CHECKING:
    from teaparty_site.recall.meaning.model import Model

BATCH = 256  # sentences that are embedded and saved together
QUERY_BATCH = 64  # all that a query waits for


class Vectors:
    """`among` holds the other seats' indexes, which are asked only for this seat's own texts."""

    def __init__(self, index: Path, model: Model, among: Path | None) -> None:
        self._index, self._model, self._among = index, model, among
        self._store = Store.of(index, model.identity)
        self._blocks: dict[str, Block] = {}  # by segment
        self._listed: tuple[bytes, list[SegmentInfo]] = b"", []
        self._background: threading.Thread | None = None
        self.left = 0  # sentences that the last search had no vector for

    def near(self, text: str, listing: bytes) -> dict[int, Near]:
        """The entries related to a text, numbered as in the index with this manifest."""
        query, first = rounded(self._model.embed([" ".join(text.split())])[0]), 0
        found: dict[int, Near] = {}
        blocks = self._loaded(self._parts(listing))
        for block in blocks:
            found |= block.near(query, first)
            first += block.entries
        self.left = len(set().union(*(block.missing for block in blocks)))
        return found

    def catch_up(self) -> None:
        """Embed a little, which is all that an edit needs, unless a thread is already at it."""
        if not (self._background and self._background.is_alive()):
            next(self._embedding(QUERY_BATCH), None)

    def complete(
        self,
        begin: Callable[[int], None] = lambda sentences: None,
        advance: Callable[[int], None] = lambda sentences: None,
    ) -> None:
        """Embed all that is left. Each batch is saved, so an interruption loses only one."""
        listing = None
        while listing != (listing := read_manifest(self._index)):
            for done in self._embedding(BATCH, begin):
                advance(done)

    def complete_in_background(self) -> None:
        def work() -> None:
            with suppress(TeaPartyError, OSError):  # the next query meets it too, and reports it
                self.complete()

        if self.left and not (self._background and self._background.is_alive()):
            self._background = threading.Thread(target=work, name="embedding", daemon=True)
            self._background.start()

    def _embedding(
        self, size: int, begin: Callable[[int], None] = lambda total: None
    ) -> Iterator[int]:
        """Yields the size of each batch once it is saved. Stops if the index changes."""
        listing = read_manifest(self._index)
        try:
            parts = self._parts(listing)
            lacking = [block.missing for block in self._loaded(parts)]
            missing: set[bytes] = set().union(*lacking)
            borrowed = self._borrowed(missing)
            if borrowed and not self._save(borrowed, listing):
                return
            if missing := missing - borrowed.keys():
                begin(len(missing))
            # The last segments hold the latest edits.
            behind = [part for part, keys in zip(parts, lacking, strict=True) if keys][::-1]
            texts = self._texts(behind, missing)
            while batch := dict(islice(texts, size)):
                vectors = map(rounded, self._model.embed([*batch.values()]))
                if not self._save(dict(zip(batch, vectors, strict=True)), listing):
                    return
                yield len(batch)
        except NeedsUpdate:
            if listing == read_manifest(self._index):
                raise

    def _texts(self, parts: list[SegmentInfo], wanted: set[bytes]) -> Iterator[tuple[bytes, str]]:
        for part in parts:
            segment = Segment(self._index, part)
            for number, keys in enumerate(keys_in(self._index, part)):
                if not wanted.isdisjoint(keys):
                    for key, found in zip(keys, sentences_of(segment.entry(number)), strict=True):
                        if key in wanted:
                            wanted.remove(key)
                            yield key, found.text

    def _borrowed(self, missing: set[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        for other in sorted(self._among.iterdir()) if missing and self._among else ():
            if other != self._index:
                found |= Store.of(other, self._model.identity).get([*missing - found.keys()])
        return found

    def _save(self, vectors: dict[bytes, bytes], listing: bytes) -> bool:
        with locked(self._index / LOCK):
            # Text that was revoked while it was being embedded must not get a vector now.
            if is_current := read_manifest(self._index) == listing:
                self._store.put(vectors)
            return is_current

    def _parts(self, listing: bytes) -> list[SegmentInfo]:
        if (listed := self._listed)[0] != listing:
            listed = self._listed = listing, decode(listing) or []
        return listed[1]

    def _loaded(self, parts: Sequence[SegmentInfo]) -> list[Block]:
        blocks = {}
        for part in parts:
            block = self._blocks.get(part.id)
            if block is None or (block.missing and self._store.get([*block.missing])):
                keys = keys_in(self._index, part)
                block = Block(keys, self._store.get([key for own in keys for key in own]))
            blocks[part.id] = block
        self._blocks = blocks
        return [*blocks.values()]
