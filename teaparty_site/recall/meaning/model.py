"""Turns texts into vectors, on this machine, with a sentence-transformers model."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from teaparty_site.recall.meaning.model_files import (
    FILES,
    TOKENIZER,
    WEIGHTS,
    Configuration,
    ModelUnavailable,
    model_folder,
    read_configuration,
)

__all__ = ["Model", "ModelUnavailable", "load_model"]

_VERSION = 1  # raise it when a change here or in bert.py alters the vectors
_BATCH_TOKENS = 256
_MALFORMED = ValueError, LookupError, TypeError, AttributeError


class Model:
    def __init__(self, folder: Path, configuration: Configuration) -> None:
        from threadpoolctl import ThreadpoolController
        from tokenizers import Tokenizer, Truncation

        from teaparty_site.recall.meaning.bert import Bert

        self.identity = _identity(folder)  # changes whenever the vectors may change
        self._configuration = configuration
        tokenizer = Tokenizer.from_file(folder / TOKENIZER)
        tokenizer.padding, tokenizer.truncation = None, Truncation(configuration.max_tokens)
        self._tokenizer = tokenizer.compile()
        self._bert = Bert(folder / WEIGHTS, configuration)
        self._blas = ThreadpoolController().select(user_api="blas")

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A row of length 1 for each text, which depends on that text alone, bit for bit.

        Text past the model's length is ignored. Several threads may call this at once.
        """
        tokens = [self._tokens(text) for text in texts]
        vectors = np.empty((len(texts), self._bert.width), np.float32)

        def fill(batch: list[int]) -> None:
            states = self._bert.states([tokens[row] for row in batch])
            for row, state in zip(batch, states, strict=True):
                vectors[row] = self._pooled(state)

        # BLAS may round differently with more threads. Some builds take the limit only from the
        # calling thread, and others need it in each worker. It is never lifted, because another
        # thread may still be embedding.
        single_threaded = partial(self._blas.limit, limits=1)
        single_threaded()
        with ThreadPoolExecutor(os.cpu_count(), initializer=single_threaded) as pool:
            list(pool.map(fill, _batches(tokens)))
        return vectors

    def _tokens(self, text: str) -> list[int]:
        text = text.encode(errors="replace").decode().strip()  # lone surrogates are no Unicode
        encoding = self._tokenizer.encode(text.lower() if self._configuration.lower_case else text)
        return list(encoding.ids)

    def _pooled(self, state: NDArray[np.float32]) -> NDArray[np.float32]:
        pooling = self._configuration.pooling
        if pooling == "cls":
            state = state[:1]
        vector: NDArray[np.float32] = state.max(axis=0) if pooling == "max" else state.mean(axis=0)
        vector /= np.sqrt((vector * vector).sum())
        return vector


def load_model(name_or_folder: str | Path) -> Model:
    """The model in a folder, or by its name on the hub, from where it is downloaded once."""
    name = str(name_or_folder)
    try:
        import safetensors
        import tokenizers  # noqa: F401 (nothing is downloaded without the means to run it)

        try:
            folder = model_folder(name)
            model = Model(folder, read_configuration(folder, name))
            model.embed([""])  # missing or misshapen weights fail here, not in a search
        except (*_MALFORMED, OSError, safetensors.SafetensorError) as error:
            raise ModelUnavailable(
                f"the model `{name}` cannot be read: {error}\n  help: download or copy it again"
            ) from error
    except ImportError as error:
        raise ModelUnavailable(
            f"the `semantic` extra is not installed ({error})"
            "\n  help: in the checkout of teaparty-site, run pip install '.[semantic]'"
        ) from error
    return model


def _batches(tokens: list[list[int]]) -> Iterator[list[int]]:
    """Row numbers, grouped so that a batch needs no padding. The longest texts come first."""
    by_length = defaultdict(list)
    for row, text in enumerate(tokens):
        by_length[len(text)].append(row)
    for length, rows in sorted(by_length.items(), reverse=True):
        size = max(1, _BATCH_TOKENS // length)
        yield from (rows[start : start + size] for start in range(0, len(rows), size))


def _identity(folder: Path) -> str:
    """Goes by the files' places, sizes and times: hashing the weights would take a second."""
    files = [(folder / file).resolve() for file in FILES]
    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return sha256(repr((_VERSION, stamps)).encode()).hexdigest()[:16]
