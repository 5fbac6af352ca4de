"""How near a query is to every sentence of an index: an exact search, with no approximation.

Vectors are rounded to whole numbers of one byte. Sums of their products are then exact in float32,
so no score depends on the order of the rows or on which segment holds them.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from teaparty_site.recall.meaning.fusion import UNRELATED, Near


def rounded(vector: NDArray[np.float32]) -> bytes:
    return _whole_numbers(vector).astype(np.int8).tobytes()


def _whole_numbers(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each vector has a scale of its own, which a cosine does not need to know."""
    largest = np.abs(vectors).max(axis=-1, keepdims=True, initial=1e-9)
    scaled: NDArray[np.float32] = np.rint(vectors * (127 / largest))
    return scaled


class _Rows:
    def __init__(self, values: NDArray[np.float32]) -> None:
        self.values = values
        self.lengths = np.sqrt(np.einsum("ij,ij->i", values, values).clip(1))

    def cosines(self, query: NDArray[np.float32]) -> NDArray[np.float64]:
        products = (self.values @ query).astype(np.float64)
        cosines: NDArray[np.float64] = products / self.lengths / max(float(query @ query), 1) ** 0.5
        return cosines


class Block:
    """The vectors of one segment: of each sentence, and their mean for each entry that has any."""

    def __init__(self, keys: Sequence[Sequence[bytes]], vectors: Mapping[bytes, bytes]) -> None:
        every = [key for own in keys for key in own]
        self.entries, self.missing = len(keys), set(every) - vectors.keys()
        self._owners = np.repeat(np.arange(len(keys)), [len(own) for own in keys])
        self._numbers, self._firsts = np.unique(self._owners, return_index=True)
        self._is_empty = not vectors
        if vectors:
            blank = bytes(len(next(iter(vectors.values()))))
            data = np.frombuffer(b"".join([vectors.get(key, blank) for key in every]), np.int8)
            rows = self._sentences = _Rows(data.reshape(len(every), -1).astype(np.float32))
            units = np.split(rows.values / rows.lengths[:, None], self._firsts[1:])
            self._wholes = _Rows(_whole_numbers(np.array([own.sum(axis=0) for own in units])))

    def near(self, query: bytes, first: int) -> dict[int, Near]:
        """Each entry that is related at all, by its number counted from `first`."""
        if self._is_empty:
            return {}
        asked = np.frombuffer(query, np.int8).astype(np.float32)
        cosines = self._sentences.cosines(asked)
        nearest = np.lexsort((-cosines, self._owners))[self._firsts]
        related = cosines[nearest] > UNRELATED
        columns = cosines[nearest], nearest - self._firsts, self._wholes.cosines(asked)
        found = map(Near, *(column[related].tolist() for column in columns))
        return dict(zip((self._numbers[related] + first).tolist(), found, strict=True))
