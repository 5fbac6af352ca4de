"""The file that says which segments make up an index. Replacing it is what commits an update."""

from pathlib import Path
from typing import NamedTuple

from teaparty_site.base.cache import pack, unpack
from teaparty_site.view import End

MANIFEST = "manifest"
LOCK = "lock"  # held while anything in an index is changed
MEANING = "meaning"  # the folder of its vectors
WHOOSH_TOC = "_MAIN_0.toc"  # Whoosh's own list of the segments


class EntrySummary(NamedTuple):
    """What ranking and filters need of an entry. Whoosh would round its lengths."""

    path: str
    id: str
    stamp: str
    lengths: tuple[int, ...]  # in tokens, of each field
    date: str
    tags: tuple[str, ...]  # folded
    projects: tuple[str, ...]
    superseded_by: tuple[str, ...]
    days: tuple[str, ...]  # of its parts, in order; "" for an undated part
    decision_days: tuple[str, ...]  # of the parts that are decisions

    @property
    def end(self) -> End:
        return End("fact", self.id) if self.id else End("note", self.path)


class SegmentInfo(NamedTuple):
    """One segment, with a row for each of its entries in order."""

    id: str
    size: int  # of its file
    checksums: bytes  # of that file's blocks
    bulk: int  # roughly the work of indexing its entries
    rows: list[EntrySummary]

    @property
    def file_name(self) -> str:
        return f"MAIN_{self.id}.seg"


def encode(parts: list[SegmentInfo]) -> bytes:
    return pack([(*part[:-1], [*map(tuple, part.rows)]) for part in parts])


def decode(data: bytes) -> list[SegmentInfo] | None:
    """The segments, or None if the manifest is damaged or was written by other code."""
    if (listing := unpack(data)) is None:
        return None
    return [SegmentInfo._make((*head, [*map(EntrySummary._make, rows)])) for *head, rows in listing]


def read_manifest(folder: Path) -> bytes:
    try:
        return (folder / MANIFEST).read_bytes()
    except OSError:
        return b""


def parts_in(folder: Path) -> list[SegmentInfo]:
    return decode(read_manifest(folder)) or []
