"""A segment's file, read a block at a time: a query needs a few hundred of many thousands.

Whoosh unpickles what it reads, so no block reaches it unchecked. No file is held open or mapped,
since another process may replace it, and a large index has more files than a process may open.
"""

import io
import os
import zlib
from pathlib import Path
from typing import Any

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.recall.manifest import SegmentInfo

BLOCK = 4096


class NeedsUpdate(TeaPartyError):
    """There is no intact index to search. `Index.update` makes one."""

    def __init__(self) -> None:
        super().__init__("the recall index is missing or damaged\n  help: run `teaparty reindex`")


def checksums(data: bytes) -> bytes:
    view = memoryview(data)
    sums = [zlib.crc32(view[at : at + BLOCK]) for at in range(0, len(data), BLOCK)]
    return b"".join([one.to_bytes(4) for one in sums])


def intact_bytes(folder: Path, part: SegmentInfo) -> bytes | None:
    """The whole file, if it is as written."""
    try:
        data = (folder / part.file_name).read_bytes()
    except OSError:
        return None
    return data if checksums(data) == part.checksums else None


class Blocks:
    """Raises `NeedsUpdate` where the file is not as written."""

    def __init__(self, folder: Path, part: SegmentInfo) -> None:
        self._place, self._checksums = os.path.join(folder, part.file_name), part.checksums
        self._read: dict[int, bytes] = {}

    def get(self, start: int, size: int) -> bytes:
        first, offset = divmod(start, BLOCK)
        if offset + size <= BLOCK:
            return (self._read.get(first) or self._block(first))[offset : offset + size]
        numbers = range(first, (start + size - 1) // BLOCK + 1)
        return b"".join(map(self._block, numbers))[offset : offset + size]

    def _block(self, number: int) -> bytes:
        if number not in self._read:
            try:
                with open(self._place, "rb", buffering=0) as file:
                    file.seek(number * BLOCK)
                    block = file.read(BLOCK)
            except OSError:
                raise NeedsUpdate from None
            if checksums(block) != self._checksums[4 * number : 4 * number + 4]:
                raise NeedsUpdate
            self._read[number] = block
        return self._read[number]


class BlockFile(io.RawIOBase):
    """A range of the blocks' bytes, as a file."""

    def __init__(self, blocks: Blocks, start: int, size: int) -> None:
        self._blocks, self._start, self._size, self._at = blocks, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = offset + (0, self._at, self._size)[whence]
        return self._at

    def readinto(self, buffer: Any) -> int:
        if (size := min(len(buffer), self._size - self._at)) <= 0:
            return 0
        buffer[:size] = self._blocks.get(self._start + self._at, size)
        self._at += size
        return size
