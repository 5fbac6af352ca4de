"""Whoosh segments, written and read in memory through its codec. The only importer of Whoosh.

`IndexWriter` would sort every posting through files in the system's temporary folder, which is
slow and is no place for a seat's words.
"""

# mypy: disable-error-code="import-untyped"

import warnings
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from struct import Struct

from teaparty_site.base.names import digest, fold
from teaparty_site.recall.entries import FIELDS, Entry, Section
from teaparty_site.recall.manifest import CONTENTS, Part, Row
from teaparty_site.recall.spelling import words_of
from teaparty_site.recall.tokens import tokens

with warnings.catch_warnings():
    # Whoosh predates these warnings, which Python prints as it compiles the modules.
    warnings.simplefilter("ignore", SyntaxWarning)
    warnings.simplefilter("ignore", DeprecationWarning)
    from whoosh.codec.whoosh3 import W3Codec, W3Segment, W3TermInfo
    from whoosh.fields import FieldType, Schema
    from whoosh.filedb.compound import CompoundStorage, SubFile
    from whoosh.filedb.filestore import RamStorage
    from whoosh.filedb.filetables import HashWriter, OrderedHashWriter
    from whoosh.filedb.structfile import BufferFile, StructFile
    from whoosh.formats import Frequency
    from whoosh.index import TOC
    from whoosh.reading import TermNotFound
    from whoosh.system import pack_ushort
    from whoosh.util.numlists import GrowableArray

_CRC32 = 1  # of Whoosh's hash functions, the quickest
_CODEC = W3Codec()
_FIELD = FieldType(Frequency(), analyzer=None)

Postings = dict[str, list[tuple[int, int]]]  # term -> (entry's number, occurrences)


class _Memory(RamStorage):  # type: ignore[misc]
    def temp_storage(self, name: str | None = None) -> "_Memory":
        # RamStorage's own is a folder on disk, shared by every process.
        return _Memory()


class _Bytes(BufferFile):  # type: ignore[misc]
    def subset(self, position: int, length: int, name: str | None = None) -> StructFile:
        # BufferFile's own makes a copy, which doubles the time and memory of opening an index.
        file = StructFile(SubFile(self.file, position, length))
        file.get = lambda start, size: self.get(position + start, size)
        return file


class _TermTable(OrderedHashWriter):  # type: ignore[misc]
    """Whoosh's term table, filled in one write: Chinese makes a great many terms."""

    def __init__(self, file: StructFile) -> None:
        HashWriter.__init__(self, file, hashtype=_CRC32)
        self.index = GrowableArray("I")

    def add_all(self, items: Iterable[tuple[bytes, bytes]]) -> None:
        """Add keys and values, which must come in the order of the keys."""
        place, places, records = self.tell(), [], []
        buckets, lengths = self.buckets, Struct("!ii").pack
        for key, value in items:
            record = lengths(len(key), len(value)) + key + value
            hashed = zlib.crc32(key)
            buckets[hashed & 255].append((hashed, place))
            places.append(place)
            records.append(record)
            place += len(record)
        self.dbfile.write(b"".join(records))
        self.index.array.extend(places)


def write_segment(entries: Sequence[Entry], bulk: int) -> tuple[Part, bytes]:
    """The entries as the bytes of one compound segment, and the manifest's account of it."""
    storage = _Memory()
    name = digest("".join(entry.stamp for entry in entries), 16)
    segment = W3Segment(_CODEC, "MAIN", len(entries), name)
    inverted: list[Postings] = [defaultdict(list) for _ in FIELDS]
    rows = []
    words: set[str] = set()
    documents = _CODEC.per_document_writer(storage, segment)
    for number, entry in enumerate(entries):
        lengths = []
        for postings, text in zip(inverted, entry.fields, strict=True):
            terms = tokens(text)
            lengths.append(len(terms))
            for term, count in Counter(terms).items():
                postings[term].append((number, count))
        facets = [*map(fold, entry.tags)], [*entry.projects], [*entry.superseded_by]
        rows.append(Row(entry.path, entry.id, entry.stamp, lengths, entry.date, *facets))
        words |= words_of(entry)
        documents.start_doc(number)
        documents.add_field("entry", None, (*entry[:-1], [*map(tuple, entry.sections)]), 0)
        documents.finish_doc()
    documents.close()
    _write_terms(storage, segment, inverted, words)
    segment.create_compound_file(storage)
    data: bytes = storage.files[segment.make_filename(segment.COMPOUND_EXT)]
    return Part(name, zlib.crc32(data), bulk, rows), data


def _write_terms(
    storage: _Memory, segment: W3Segment, inverted: Sequence[Postings], words: set[str]
) -> None:
    """Write the term table with every term's postings inline, which suits a small segment.

    The codec's field writer takes several times as long, and its own inlining is broken.
    """
    table = _TermTable(segment.create_file(storage, _CODEC.TERMS_EXT))
    table.extras["fieldmap"] = {field: number for number, field in enumerate(FIELDS)}
    table.extras["words"] = " ".join(sorted(words))
    # Most terms occur once, so that a few lists of postings serve for most of them.
    encoded = cache(_term_info)
    for number, postings in enumerate(inverted):
        field = pack_ushort(number)
        table.add_all(
            (field + term.encode(), encoded(tuple(postings[term]))) for term in sorted(postings)
        )
    table.close()
    segment.create_file(storage, _CODEC.POSTS_EXT).close()


def _term_info(postings: tuple[tuple[int, int], ...]) -> bytes:
    numbers, counts = zip(*postings, strict=True)
    info = W3TermInfo(
        weight=sum(counts),
        df=len(numbers),
        maxweight=max(counts),
        minid=numbers[0],
        maxid=numbers[-1],
    )
    info.set_inlined(numbers, counts, ())
    return bytes(info.to_bytes())


def table_of_contents(parts: Sequence[Part]) -> bytes:
    """The file with which `whoosh.index.open_dir` opens the folder."""
    storage = _Memory()
    schema = Schema(**dict.fromkeys(FIELDS, _FIELD), entry=FieldType(None, None, stored=True))
    TOC(schema, [_segment_of(part) for part in parts], 0).write(storage, "MAIN")
    return bytes(storage.files[CONTENTS])


def _segment_of(part: Part) -> W3Segment:
    segment = W3Segment(_CODEC, "MAIN", len(part.rows), part.id)
    segment.compound = True
    segment._fieldlengths = {}
    return segment


class Segment:
    """An open segment. It holds no file, and serves one thread at a time."""

    def __init__(self, part: Part, data: bytes) -> None:
        self.rows = part.rows
        segment = _segment_of(part)
        files = CompoundStorage(_Bytes(data), use_mmap=False)
        self._terms = _CODEC.terms_reader(files, segment)
        self._documents = _CODEC.per_document_reader(files, segment)

    def postings(self, field: str, term: str) -> Iterable[tuple[int, int]]:
        """The number of each entry that has the term in this field, and how often it has."""
        try:
            numbers, counts, _ = self._terms.term_info(field, term.encode()).inlined_postings()
        except TermNotFound:
            return ()
        return zip(numbers, counts, strict=True)

    def words(self) -> list[str]:
        """As they are spelt, where terms are only stems."""
        return str(self._terms._tindex.extras["words"]).split()

    def entry(self, number: int) -> Entry:
        *head, sections = self._documents.stored_fields(number)["entry"]
        return Entry._make((*head, tuple(map(Section._make, sections))))
