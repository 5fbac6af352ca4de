"""One seat's vectors on disk, by the key of their text. Nothing here needs NumPy or a model."""

import sqlite3
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from teaparty_site.base.cache import read_cache, write_cache
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import digest
from teaparty_site.recall.blocks import NeedsUpdate
from teaparty_site.recall.manifest import MEANING, SegmentInfo, parts_in
from teaparty_site.recall.meaning.sentences import sentences_of

_KEYS_PER_STATEMENT = 900
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Store:
    """Unlike other caches it outlives an upgrade, since it takes minutes to fill."""

    def __init__(self, file: Path) -> None:
        self.file = file

    @classmethod
    def of(cls, index: Path, model_identity: str) -> "Store":
        return cls(index / MEANING / f"{digest(model_identity, 16)}.vectors")

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """Those of the vectors that are here, and undamaged."""
        rows: list[tuple[bytes, bytes, int]] = []
        if keys and self.file.exists():
            with self._unless_damaged(), self._opened() as database:
                for start in range(0, len(keys), _KEYS_PER_STATEMENT):
                    some = keys[start : start + _KEYS_PER_STATEMENT]
                    marks = ",".join("?" * len(some))
                    rows += database.execute(f"SELECT * FROM vectors WHERE key IN ({marks})", some)
        return {key: vector for key, vector, crc in rows if zlib.crc32(key + vector) == crc}

    def put(self, vectors: Mapping[bytes, bytes]) -> None:
        """Add these, and delete what any other model made. The caller holds the index's lock."""
        self.file.parent.mkdir(mode=0o700, exist_ok=True)
        for other in set(self.file.parent.glob("*.vectors")) - {self.file}:
            other.unlink(missing_ok=True)
        rows = [(key, vector, zlib.crc32(key + vector)) for key, vector in vectors.items()]
        with self._unless_damaged(), self._opened() as database:
            database.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def keep_only(self, live: Collection[bytes]) -> None:
        with self._unless_damaged(), self._opened() as database:
            held = database.execute("SELECT key FROM vectors").fetchall()
            gone = [row for row in held if row[0] not in live]
            database.executemany("DELETE FROM vectors WHERE key = ?", gone)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        if not self.file.exists():
            self.file.touch(mode=0o600)
        with closing(sqlite3.connect(self.file, timeout=60)) as database, database:
            # A vector gives away much of its text, so a deleted one is overwritten.
            database.execute("PRAGMA secure_delete = ON")
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, vector, crc)")
            yield database

    @contextmanager
    def _unless_damaged(self) -> Iterator[None]:
        """A damaged file is deleted, to be filled again."""
        try:
            yield
        except sqlite3.Error as error:
            if error.sqlite_errorcode & 0xFF not in _DAMAGE:
                raise TeaPartyError(
                    f"cannot use the vectors in {self.file}: {error}\n"
                    "  help: delete that file, or set TEAPARTY_CACHE to a folder with room in it"
                ) from error
            self.file.unlink(missing_ok=True)


def keys_in(index: Path, part: SegmentInfo) -> list[list[bytes]]:
    """The keys of the sentences of each entry in a segment. May raise `NeedsUpdate`."""
    file = index / MEANING / f"{part.id}.keys"
    keys: list[list[bytes]] | None = read_cache(file)
    if keys is None:
        from teaparty_site.recall.segments import Segment

        entries = map(Segment(index, part).entry, range(len(part.rows)))
        keys = [[sentence.key for sentence in sentences_of(entry)] for entry in entries]
        write_cache(file, keys)
    return keys


def prune(index: Path) -> None:
    """Delete all that was made from text which has left the index. The caller holds its lock."""
    folder, parts = index / MEANING, parts_in(index)
    for file in set(folder.glob("*.keys*")) - {folder / f"{part.id}.keys" for part in parts}:
        file.unlink(missing_ok=True)
    if files := list(folder.glob("*.vectors")):
        live: set[bytes] = set()
        for part in parts:
            with suppress(NeedsUpdate):  # in doubt, delete
                live.update(*keys_in(index, part))
        for file in files:
            Store(file).keep_only(live)
