"""Whoosh segments, written in memory through its codec.

`IndexWriter` would sort every posting through files in the system's temporary folder, which is
slow and is no place for a seat's words.
"""

# mypy: disable-error-code="import-untyped"

import pickle
import warnings
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain
from struct import Struct

from teaparty_site.base.names import digest, fold
from teaparty_site.recall.blocks import checksums
from teaparty_site.recall.entries import FIELDS, IndexEntry
from teaparty_site.recall.manifest import CONTENTS, EntrySummary, SegmentInfo
from teaparty_site.recall.segments import CODEC, WORDS, segment_of
from teaparty_site.recall.spelling import words_of
from teaparty_site.recall.tokens import tokens

with warnings.catch_warnings(action="ignore"):
    from whoosh.codec.whoosh3 import W3Segment, W3TermInfo
    from whoosh.fields import FieldType, Schema
    from whoosh.filedb.filestore import RamStorage
    from whoosh.filedb.filetables import HashWriter, OrderedHashWriter
    from whoosh.filedb.structfile import StructFile
    from whoosh.formats import Frequency
    from whoosh.index import TOC
    from whoosh.system import pack_ushort
    from whoosh.util.numlists import GrowableArray

_CRC32 = 1  # of Whoosh's hash functions, the quickest
_LENGTHS, _POINTER = Struct("!ii"), Struct("!Iq")
_NO_POINTER = _POINTER.pack(0, 0)

# For each term: an entry's number, its occurrences, the next entry's number, and so on.
Postings = dict[str, list[int]]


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
        rows.append(
            EntrySummary(entry.path, entry.id, entry.stamp, tuple(map(len, found)), *facets)
        )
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
    return bytes(storage.files[CONTENTS])
