"""Files that are read a piece at a time, so that memory does not depend on their size."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import BinaryIO

PIECE = 1024 * 1024

Content = Callable[[], bytes]


@dataclass(frozen=True)
class Streamed:
    """Content that may be too large for memory. Read it with `pieces`; a call gives it whole."""

    open: Callable[[], BinaryIO]

    @classmethod
    def of_file(cls, file: Path) -> "Streamed":
        return cls(lambda: file.open("rb"))

    def __call__(self) -> bytes:
        with self.open() as file:
            return file.read()


def pieces(content: Content) -> Iterator[bytes]:
    """Every piece but the last has the same length, whatever the content's kind."""
    if isinstance(content, Streamed):
        with content.open() as file:
            yield from iter(lambda: file.read(PIECE), b"")
    else:
        data = content()
        yield from (data[start : start + PIECE] for start in range(0, len(data), PIECE))


def are_same(a: Content, b: Content) -> bool:
    return all(one == other for one, other in zip_longest(pieces(a), pieces(b)))


def content_digest(content: Content, length: int = 32) -> str:
    """What `names.digest` gives for the whole content."""
    total = hashlib.sha256()
    for piece in pieces(content):
        total.update(piece)
    return total.hexdigest()[:length]


def write_pieces(file: Path, parts: Iterable[bytes]) -> None:
    with file.open("wb") as out:
        out.writelines(parts)
