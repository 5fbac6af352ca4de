"""BERT's forward pass in NumPy.

A text's result must not depend on the other texts in its batch, or a hidden note could move a
seat's scores. So nothing is padded, and each text gets matrix products of its own: BLAS rounds a
row differently according to the shape of the matrix around it.
"""

from math import gcd
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from teaparty_site.recall.meaning.model_files import Configuration

Floats = NDArray[np.float32]
_WORDS = "embeddings.word_embeddings.weight"
# NumPy has no erf. With these coefficients, from a least-squares fit on 0 to 5,
# erf(x / sqrt(2)) = tanh(x * polynomial(x * x)) so nearly that GELU is off by less than 4e-6.
_ERF = (1.124250076e-06, -3.065076194e-05, -1.246559169e-04, 3.646893280e-02, 7.978275485e-01)


class Bert:
    def __init__(self, weights: Path, configuration: Configuration) -> None:
        self._configuration = configuration
        self._file = cast(Any, safe_open(weights, framework="numpy"))  # its methods have no types
        # The table of words is most of the file. It stays mapped; only the rows in use are read.
        self._words = self._file.get_slice(_WORDS)
        self.width: int = self._words.get_shape()[1]
        self._weights: dict[str, Floats] = {
            name: _prepared(name, self._file.get_tensor(name))
            for name in self._file.keys()  # noqa: SIM118 (it is no dict)
            if name != _WORDS
        }

    def states(self, texts: list[list[int]]) -> Floats:
        """The last layer for texts of the same number of tokens, indexed [text, token, feature]."""
        rows = [[self._words[token : token + 1][0] for token in text] for text in texts]
        x = np.array(rows, np.float32)
        x += self._weights["embeddings.token_type_embeddings.weight"][0]
        x += self._weights["embeddings.position_embeddings.weight"][: x.shape[1]]
        x = self._normalised(x, "embeddings")
        for number in range(self._configuration.layers):
            layer = f"encoder.layer.{number}"
            x = self._added(x, self._attention(x, layer), f"{layer}.attention.output")
            inner = gelu(self._linear(x, f"{layer}.intermediate.dense"))
            x = self._added(x, inner, f"{layer}.output")
        return x

    def _attention(self, x: Floats, layer: str) -> Floats:
        by_head = *x.shape[:2], self._configuration.heads, -1
        query, key, value = (
            self._linear(x, f"{layer}.attention.self.{part}").reshape(by_head).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        query *= query.shape[3] ** -0.5
        scores = key @ query.swapaxes(2, 3)
        scores -= scores.max(axis=2, keepdims=True)
        np.exp(scores, out=scores)
        scores /= scores.sum(axis=2, keepdims=True)
        return (scores.swapaxes(2, 3) @ value).swapaxes(1, 2).reshape(x.shape)

    def _linear(self, x: Floats, name: str) -> Floats:
        strips = self._weights[f"{name}.weight"]
        y = (x @ strips[:, None]).transpose(1, 2, 0, 3).reshape(*x.shape[:2], -1)
        y += self._weights[f"{name}.bias"]
        return y

    def _added(self, x: Floats, inner: Floats, name: str) -> Floats:
        x += self._linear(inner, f"{name}.dense")
        return self._normalised(x, name)

    def _normalised(self, x: Floats, name: str) -> Floats:
        x -= x.mean(axis=2, keepdims=True)
        x /= np.sqrt((x * x).mean(axis=2, keepdims=True) + self._configuration.epsilon)
        x *= self._weights[f"{name}.LayerNorm.weight"]
        x += self._weights[f"{name}.LayerNorm.bias"]
        return x


def _prepared(name: str, tensor: Floats) -> Floats:
    """Cuts a layer's matrix into narrow strips, indexed [strip, input, output].

    A strip stays in the processor's cache, and BLAS multiplies it without rearranging it first.
    That is much faster for texts as short as a sentence.
    """
    if name.startswith("encoder.") and tensor.ndim == 2:
        outputs, inputs = tensor.shape
        tensor = tensor.reshape(-1, gcd(outputs, 32), inputs).swapaxes(1, 2)
    return np.ascontiguousarray(tensor, np.float32)


def gelu(x: Floats) -> Floats:
    """Overwrites `x` with its Gaussian error linear unit."""
    for text in x:  # one at a time fits the processor's cache
        square = text * text
        y = square * _ERF[0]
        for coefficient in _ERF[1:-1]:
            y += coefficient
            y *= square
        y += _ERF[-1]
        y *= text
        np.tanh(y, out=y)
        y += 1
        text *= y
        text *= 0.5
    return x
