"""How near a query is to every sentence of an index: an exact search, with no approximation.

Vectors are rounded to whole numbers of one byte. Sums of their products are then exact in float32,
so no score depends on the order of the rows or on which segment holds them.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from teaparty_site.recall.meaning.fusion import UNRELATED, Near


def rounded(vector: NDArray[np.float32]) -> bytes:
    """Each vector has a scale of its own, which a cosine does not need to know."""
    return bytes(np.rint(vector * (127 / (np.abs(vector).max() or 1))).astype(np.int8).tobytes())


class Block:
    """The vectors of one segment."""

    def __init__(self, keys: Sequence[Sequence[bytes]], vectors: Mapping[bytes, bytes]) -> None:
        every = [key for own in keys for key in own]
        self.missing = set(every) - vectors.keys()
        counts = np.array([len(own) for own in keys])
        self.entries = len(keys)
        self._owners = np.repeat(np.arange(len(keys)), counts)
        self._firsts = np.cumsum(counts) - counts
        blank = bytes(len(next(iter(vectors.values()), b"")))
        data = np.frombuffer(b"".join([vectors.get(key, blank) for key in every]), np.int8)
        self._rows = data.reshape(len(every), len(blank)).astype(np.float32)
        self._lengths = np.sqrt(np.einsum("ij,ij->i", self._rows, self._rows).clip(1))

    def near(self, query: bytes, first: int) -> dict[int, Near]:
        """Each entry that is related at all, by its number counted from `first`."""
        if not self._rows.size:
            return {}
        asked = np.frombuffer(query, np.int8).astype(np.float32)
        # Not `@`, whose threads cost more than they save on so few rows.
        products = np.einsum("ij,j->i", self._rows, asked).astype(np.float64)
        cosines = products / self._lengths / max(float(asked @ asked), 1) ** 0.5
        related = np.flatnonzero(cosines > UNRELATED)
        related = related[np.lexsort((-cosines[related], self._owners[related]))]
        owners, best = np.unique(self._owners[related], return_index=True)
        rows = related[best]
        found = map(Near, cosines[rows].tolist(), (rows - self._firsts[owners]).tolist())
        return dict(zip((owners + first).tolist(), found, strict=True))
