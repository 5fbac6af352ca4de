"""Whoosh segments, read and written through its codec. No other module imports Whoosh.

This uses private members of Whoosh, which is why its version is pinned. Its public `IndexWriter`
would sort every posting through files in the system's temporary folder, which is slow and is no
place for a seat's words.
"""

# mypy: disable-error-code="import-untyped"

import io
import pickle
import warnings
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, chain
from pathlib import Path
from struct import Struct

from teaparty_site.base.names import digest, fold
from teaparty_site.recall.blocks import BLOCK, BlockFile, Blocks, checksums
from teaparty_site.recall.dated_parts import days_of
from teaparty_site.recall.entries import FIELDS, IndexEntry, Section
from teaparty_site.recall.manifest import WHOOSH_TOC, EntrySummary, SegmentInfo
from teaparty_site.recall.spelling import words_of
from teaparty_site.recall.tokens import tokens

# Whoosh predates the warnings that Python prints as it compiles these modules.
with warnings.catch_warnings(action="ignore"):
    from whoosh.codec.whoosh3 import W3Codec, W3Segment, W3TermInfo
    from whoosh.fields import FieldType, Schema
    from whoosh.filedb.compound import CompoundStorage
    from whoosh.filedb.filestore import RamStorage
    from whoosh.filedb.filetables import HashWriter, OrderedHashWriter
    from whoosh.filedb.structfile import StructFile
    from whoosh.formats import Frequency
    from whoosh.index import TOC
    from whoosh.system import pack_ushort
    from whoosh.util.numlists import GrowableArray

CODEC = W3Codec()
WORDS = ".words"  # our own file among a segment's
_CRC32 = 1  # of Whoosh's hash functions, the quickest
_LENGTHS, _POINTER = Struct("!ii"), Struct("!Iq")
_NO_POINTER = _POINTER.pack(0, 0)

# For each term: an entry's number, its occurrences, the next entry's number, and so on.
Postings = dict[str, list[int]]


class _File(StructFile):  # type: ignore[misc]
    def __init__(self, blocks: Blocks, start: int, size: int) -> None:
        super().__init__(io.BufferedReader(BlockFile(blocks, start, size), BLOCK))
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
        # Not `term_info`, which builds an exception for each of the many misses.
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


class _Memory(RamStorage):  # type: ignore[misc]
    def temp_storage(self, name: str | None = None) -> "_Memory":
        # RamStorage's own is a folder on disk, shared by every process.
        return _Memory()


class _TermTable(OrderedHashWriter):  # type: ignore[misc]
    """Whoosh's term table, filled in a few writes: Chinese makes a great many terms."""

    def __init__(self, file: StructFile) -> None:
        HashWriter.__init__(self, file, hashtype=_CRC32)
        self.index = GrowableArray("I")

    def add_sorted(self, keys: list[bytes], values: list[bytes]) -> None:
        lengths = map(_LENGTHS.pack, map(len, keys), map(len, values))
        records = [*map(b"".join, zip(lengths, keys, values, strict=True))]
        places = [*accumulate(map(len, records), initial=self.tell())][:-1]
        buckets = self.buckets
        for pointer in zip(map(zlib.crc32, keys), places, strict=True):
            buckets[pointer[0] & 255].append(pointer)
        self.dbfile.write(b"".join(records))
        self.index.array.extend(places)

    def _write_hashes(self) -> None:
        pack = _POINTER.pack
        for bucket in self.buckets:
            size = 2 * len(bucket)
            self.directory.append((self.tell(), size))
            slots = [_NO_POINTER] * size
            for hashed, place in bucket:
                slot = (hashed >> 8) % size
                while slots[slot] is not _NO_POINTER:
                    slot = (slot + 1) % size
                slots[slot] = pack(hashed, place)
            self.dbfile.write(b"".join(slots))


def write_segment(entries: Sequence[IndexEntry], bulk: int) -> tuple[SegmentInfo, bytes]:
    """The entries as the bytes of one compound segment, and the manifest's account of it."""
    storage = _Memory()
    name = digest("".join(entry.stamp for entry in entries), 16)
    segment = W3Segment(CODEC, "MAIN", len(entries), name)
    inverted: list[Postings] = [defaultdict(list) for _ in FIELDS]
    rows = []
    documents = CODEC.per_document_writer(storage, segment)
    for number, entry in enumerate(entries):
        found = [*map(tokens, entry.fields)]
        for postings, terms in zip(inverted, found, strict=True):
            for term, count in Counter(terms).items():
                postings[term] += number, count
        facets = entry.date, tuple(map(fold, entry.tags)), entry.projects, entry.superseded_by
        head = entry.path, entry.id, entry.stamp, tuple(map(len, found))
        rows.append(EntrySummary(*head, *facets, *days_of(entry)))
        documents.start_doc(number)
        documents.add_field("entry", None, (*entry[:-1], [*map(tuple, entry.sections)]), 0)
        documents.finish_doc()
    documents.close()
    _write_terms(storage, segment, inverted)
    with segment.create_file(storage, WORDS) as file:
        file.write(" ".join(sorted({*chain.from_iterable(map(words_of, entries))})).encode())
    segment.create_compound_file(storage)
    data: bytes = storage.files[segment.make_filename(segment.COMPOUND_EXT)]
    return SegmentInfo(name, len(data), checksums(data), bulk, rows), data


def _write_terms(storage: _Memory, segment: W3Segment, inverted: Sequence[Postings]) -> None:
    """Write the term table with every term's postings inline, which suits a small segment.

    The codec's field writer takes several times as long, and its own inlining is broken.
    """
    table = _TermTable(segment.create_file(storage, CODEC.TERMS_EXT))
    table.extras["fieldmap"] = {field: number for number, field in enumerate(FIELDS)}
    # Most terms occur once, so that a few lists of postings serve for most of them.
    encoded = cache(_term_info)
    for number, postings in enumerate(inverted):
        field, terms = pack_ushort(number), sorted(postings)
        keys = [field + term.encode() for term in terms]
        table.add_sorted(keys, [encoded(*postings[term]) for term in terms])
    table.close()
    segment.create_file(storage, CODEC.POSTS_EXT).close()


def _term_info(*postings: int) -> bytes:
    """What `W3TermInfo.to_bytes` gives for inlined postings, without an object for each term."""
    numbers, counts = postings[::2], postings[1::2]
    summary = sum(counts), len(numbers), 0, 0, max(counts), numbers[0], numbers[-1]
    return bytes(W3TermInfo._struct.pack(True, *summary)) + pickle.dumps((numbers, counts, ()), 2)


def table_of_contents(parts: Sequence[SegmentInfo]) -> bytes:
    """The file with which `whoosh.index.open_dir` opens the folder."""
    storage, field = _Memory(), FieldType(Frequency(), analyzer=None)
    schema = Schema(**dict.fromkeys(FIELDS, field), entry=FieldType(None, None, stored=True))
    TOC(schema, [segment_of(part) for part in parts], 0).write(storage, "MAIN")
    return bytes(storage.files[WHOOSH_TOC])
