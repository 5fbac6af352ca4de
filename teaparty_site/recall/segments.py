"""Whoosh segments, read through its codec."""

# mypy: disable-error-code="import-untyped"

import io
import warnings
from collections.abc import Iterable
from pathlib import Path

from teaparty_site.recall.blocks import BLOCK, Blocks, Stretch
from teaparty_site.recall.entries import IndexEntry, Section
from teaparty_site.recall.manifest import SegmentInfo

# Whoosh predates the warnings that Python prints as it compiles these modules.
with warnings.catch_warnings(action="ignore"):
    from whoosh.codec.whoosh3 import W3Codec, W3Segment, W3TermInfo
    from whoosh.filedb.compound import CompoundStorage
    from whoosh.filedb.structfile import StructFile

CODEC = W3Codec()
WORDS = ".words"  # our own file among a segment's


class _File(StructFile):  # type: ignore[misc]
    def __init__(self, blocks: Blocks, start: int, size: int) -> None:
        super().__init__(io.BufferedReader(Stretch(blocks, start, size), BLOCK))
        self._blocks, self._start = blocks, start

    def get(self, position: int, length: int) -> bytes:
        return self._blocks.get(self._start + position, length) if length else b""

    def subset(self, position: int, length: int, name: str | None = None) -> "_File":
        return _File(self._blocks, self._start + position, length)


def segment_of(part: SegmentInfo) -> W3Segment:
    segment = W3Segment(CODEC, "MAIN", len(part.rows), part.id)
    segment.compound = True
    segment._fieldlengths = {}
    return segment


class Segment:
    """An open segment, for one thread at a time. Any use of it may raise `NeedsUpdate`."""

    def __init__(self, folder: Path, part: SegmentInfo) -> None:
        self.rows = part.rows
        self._segment = segment_of(part)
        self._files = CompoundStorage(_File(Blocks(folder, part), 0, part.size), use_mmap=False)
        self._terms = CODEC.terms_reader(self._files, self._segment)
        self._documents = CODEC.per_document_reader(self._files, self._segment)

    def postings(self, field: str, term: str) -> Iterable[tuple[int, int]]:
        """The number of each entry that has the term in this field, and how often it has."""
        # Not `term_info`, which words an exception for each of the many misses.
        if not (info := self._terms._tindex.get(self._terms._keycoder(field, term.encode()))):
            return ()
        numbers, counts, _ = W3TermInfo.from_bytes(info).inlined_postings()
        return zip(numbers, counts, strict=True)

    def words(self) -> list[str]:
        """As they are spelt, where terms are only stems."""
        return bytes(self._segment.open_file(self._files, WORDS).read()).decode().split()

    def entry(self, number: int) -> IndexEntry:
        *head, sections = self._documents.stored_fields(number)["entry"]
        return IndexEntry._make((*head, tuple(map(Section._make, sections))))
