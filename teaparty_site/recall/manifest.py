"""The file that says which segments make up an index. Replacing it is what commits an update."""

import json
import unicodedata
import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from teaparty_site.base.names import digest
from teaparty_site.view import End

MANIFEST = "manifest.jsonl"
CONTENTS = "_MAIN_0.toc"  # Whoosh's own list of the segments


class Row(NamedTuple):
    """What ranking and filters need of an entry. Whoosh would round its lengths."""

    path: str
    id: str
    stamp: str
    lengths: list[int]  # in tokens, of each field
    date: str
    tags: list[str]  # folded
    projects: list[str]
    superseded_by: list[str]

    @property
    def end(self) -> End:
        return End("fact", self.id) if self.id else End("note", self.path)


class Part(NamedTuple):
    """One segment, with a row for each of its entries in order."""

    id: str
    checksum: int
    bulk: int
    rows: list[Row]

    @property
    def file_name(self) -> str:
        return f"MAIN_{self.id}.seg"


@cache
def edition() -> str:
    """A digest of the code that makes entries, so that no upgrade can leave stale ones."""
    package = Path(__file__).parent.parent
    files = [package / "view.py"]
    for layer in ("base", "markup", "graph", "recall"):
        files += sorted((package / layer).rglob("*.py"))
    return digest(b"".join([unicodedata.unidata_version.encode(), *map(Path.read_bytes, files)]))


def encode(parts: list[Part]) -> bytes:
    listing = json.dumps(parts, separators=(",", ":")).encode()
    return _seal(listing) + b"\n" + listing


def decode(data: bytes) -> list[Part] | None:
    """The segments, or None if the manifest is damaged or was written by other code."""
    seal, _, listing = data.partition(b"\n")
    if seal != _seal(listing):
        return None
    return [
        Part(name, checksum, bulk, list(map(Row._make, rows)))
        for name, checksum, bulk, rows in json.loads(listing)
    ]


def _seal(listing: bytes) -> bytes:
    return json.dumps([edition(), zlib.crc32(listing)]).encode()


def read_manifest(folder: Path) -> bytes:
    return _read(folder / MANIFEST)


def read_segment(folder: Path, part: Part) -> bytes | None:
    """A segment's bytes, if they are as written. Whoosh unpickles them, so check first."""
    data = _read(folder / part.file_name)
    return data if data and zlib.crc32(data) == part.checksum else None


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
