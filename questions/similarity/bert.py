"""A BERT sentence encoder's forward pass, in NumPy.

The usual runtimes cost hundreds of megabytes in each process, or have no build for some
computers. Here the weights stay in their file: processes share them, and of the vocabulary, which
is most of the file, only the words that occur are ever read.
"""

import json
import mmap
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Bert:
    def __init__(self, config: Path, weights: Path) -> None:
        shape = json.loads(config.read_bytes())
        self._layers, self._heads = shape["num_hidden_layers"], shape["num_attention_heads"]
        self._epsilon = shape["layer_norm_eps"]
        with weights.open("rb") as file:
            self._file = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._weights = _tensors_in(memoryview(self._file))

    def embed(self, tokens: Sequence[int]) -> Floats:
        """Return a text's unit vector: the direction of the mean of its tokens' last states."""
        states = (
            self._weights["embeddings.word_embeddings.weight"][list(tokens)]
            + self._weights["embeddings.position_embeddings.weight"][: len(tokens)]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._normalize("embeddings.LayerNorm", states)
        for number in range(self._layers):
            states = self._layer(f"encoder.layer.{number}", states)
        # Give the pages back, or this process would come to hold the whole vocabulary.
        self._file.madvise(mmap.MADV_DONTNEED)
        mean = states.mean(axis=0)
        return mean / np.linalg.norm(mean)

    def _layer(self, name: str, states: Floats) -> Floats:
        attended = self._attend(f"{name}.attention.self", states)
        states = states + self._linear(f"{name}.attention.output.dense", attended)
        states = self._normalize(f"{name}.attention.output.LayerNorm", states)
        wide = self._linear(f"{name}.intermediate.dense", states)
        states = states + self._linear(f"{name}.output.dense", _gelu(wide))
        return self._normalize(f"{name}.output.LayerNorm", states)

    def _attend(self, name: str, states: Floats) -> Floats:
        by_head = len(states), self._heads, -1
        query, key, value = (
            self._linear(f"{name}.{part}", states).reshape(by_head).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        attention = _softmax(query @ key.mT / key.shape[-1] ** 0.5)
        return (attention @ value).swapaxes(0, 1).reshape(states.shape)

    def _linear(self, name: str, states: Floats) -> Floats:
        return (self._weights[f"{name}.weight"] @ states.T).T + self._weights[f"{name}.bias"]

    def _normalize(self, name: str, states: Floats) -> Floats:
        centred = states - states.mean(axis=-1, keepdims=True)
        scaled = centred / np.sqrt(centred.var(axis=-1, keepdims=True) + self._epsilon)
        return scaled * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


# SciPy has both, but would stay in the idle worker for good, at 10 MB.


def _softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def _gelu(x: Floats) -> Floats:
    """Return x·Φ(x), with Φ to seven decimals by Abramowitz and Stegun's formula 26.2.17."""
    t = 1 / (1 + 0.2316419 * np.abs(x))
    series = 0.31938153 + t * (
        -0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))
    )
    tail = np.exp(-x * x / 2) / (2 * np.pi) ** 0.5 * t * series
    return np.maximum(x, 0) - np.abs(x) * tail


def _tensors_in(content: memoryview) -> dict[str, Floats]:
    """Return views of a safetensors file's 32-bit tensors, which its own library would copy.

    The file holds the length of a JSON index, the index, and then the numbers.
    """
    start = 8 + int.from_bytes(content[:8], "little")
    index, numbers = json.loads(bytes(content[8:start])), content[start:]
    return {
        name: np.frombuffer(numbers[slice(*entry["data_offsets"])], "<f4").reshape(entry["shape"])
        for name, entry in index.items()
        if entry.get("dtype") == "F32"
    }
