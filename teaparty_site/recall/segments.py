"""Whoosh segments, written and read in memory through its codec. The only importer of Whoosh.

`IndexWriter` would sort every posting through files in the system's temporary folder, which is
slow and is no place for a seat's words.
"""

# mypy: disable-error-code="import-untyped"

import warnings
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from teaparty_site.base.names import digest
from teaparty_site.recall.entries import FIELDS, Entry, Section
from teaparty_site.recall.manifest import CONTENTS, Part, Row
from teaparty_site.recall.tokens import tokens

with warnings.catch_warnings():
    # Whoosh predates these warnings, which Python prints as it compiles the modules.
    warnings.simplefilter("ignore", SyntaxWarning)
    warnings.simplefilter("ignore", DeprecationWarning)
    from whoosh.codec.whoosh3 import W3Codec, W3Segment
    from whoosh.fields import FieldType, Schema
    from whoosh.filedb.filestore import RamStorage
    from whoosh.formats import Frequency
    from whoosh.index import TOC
    from whoosh.reading import TermNotFound

_CODEC = W3Codec(blocklimit=4096, compression=0)
_FIELD = FieldType(Frequency(), analyzer=None)

Postings = dict[str, list[tuple[int, int]]]  # term -> (entry's number, occurrences)


class _Memory(RamStorage):  # type: ignore[misc]
    def temp_storage(self, name: str | None = None) -> "_Memory":
        # RamStorage's own is a folder on disk, shared by every process.
        return _Memory()


def write_segment(entries: Sequence[Entry], bulk: int) -> tuple[Part, bytes]:
    """The entries as the bytes of one compound segment, and the manifest's account of it."""
    storage = _Memory()
    name = digest("".join(entry.stamp for entry in entries), 16)
    segment = W3Segment(_CODEC, "MAIN", len(entries), name)
    inverted: list[Postings] = [defaultdict(list) for _ in FIELDS]
    rows = []
    documents = _CODEC.per_document_writer(storage, segment)
    for number, entry in enumerate(entries):
        lengths = []
        for postings, text in zip(inverted, entry.fields, strict=True):
            terms = tokens(text)
            lengths.append(len(terms))
            for term, count in Counter(terms).items():
                postings[term].append((number, count))
        rows.append(Row(entry.path, entry.id, entry.stamp, lengths))
        documents.start_doc(number)
        documents.add_field("entry", None, (*entry[:-1], [*map(tuple, entry.sections)]), 0)
        documents.finish_doc()
    documents.close()

    writer = _CODEC.field_writer(storage, segment)
    for field, postings in zip(FIELDS, inverted, strict=True):
        writer.start_field(field, _FIELD)
        for term in sorted(postings):
            writer.start_term(term.encode())
            for number, count in postings[term]:
                writer.add(number, count, b"", 0)
            writer.finish_term()
        writer.finish_field()
    writer.close()

    segment.create_compound_file(storage)
    data: bytes = storage.files[segment.make_filename(segment.COMPOUND_EXT)]
    return Part(name, zlib.crc32(data), bulk, rows), data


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
        storage = _Memory()
        storage.files[part.file_name] = data
        segment = _segment_of(part)
        files = segment.open_compound_file(storage)
        self._terms = _CODEC.terms_reader(files, segment)
        self._documents = _CODEC.per_document_reader(files, segment)

    def postings(self, field: str, term: str) -> Iterator[tuple[int, float]]:
        """The number of each entry that has the term in this field, and how often it has."""
        try:
            matcher = self._terms.matcher(field, term.encode(), _FIELD.format)
        except TermNotFound:
            return
        while matcher.is_active():
            yield matcher.id(), matcher.weight()
            matcher.next()

    def entry(self, number: int) -> Entry:
        *head, sections = self._documents.stored_fields(number)["entry"]
        return Entry._make((*head, tuple(map(Section._make, sections))))
