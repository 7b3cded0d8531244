"""Parsing a piece of CSV into columns that hold each distinct cell once.

pandas can do that alone, but it is slow with long cells such as stamps, and keeps other threads
waiting. So where the cells are short and even enough, it only cuts them out as bytes of a fixed
size, and NumPy finds the distinct ones. The result is the same.
"""

import io
from collections.abc import Hashable
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

SAMPLE_BYTES = 32_000
WORD = 8  # bytes, which are compared at once
ROOM_TO_GROW = 4  # bytes beyond a column's longest cell in the sample
LARGEST_SIZE = 64
MOST_PADDING = 5  # times the text's own size
# Any large odd numbers with nothing in common would do.
WEIGHTS = np.cumprod(np.full(LARGEST_SIZE // 4, 0x9E3779B97F4A7C15, np.uint64))


def parse(text: bytes, separator: str, width: int, lines: int) -> pd.DataFrame:
    """Return `width` columns of text with sorted categories. Raises pandas' ParserError."""
    sizes = _sizes(text, separator, width)
    # Padding is made of zero bytes, so a cell must have none of its own.
    if b"\0" in text or lines * sum(sizes.values()) > MOST_PADDING * len(text):
        sizes = {}
    cells = _read(text, separator, width, sizes)
    if cut_short := [place for place in sizes if _is_any_full(cells[place].to_numpy())]:
        sizes = {place: size for place, size in sizes.items() if place not in cut_short}
        cells = _read(text, separator, width, sizes)
    columns = {
        place: _categorical(column.to_numpy()) if place in sizes else column.array
        for place, column in cells.items()
    }
    return pd.DataFrame(columns, copy=False)


def _read(text: bytes, separator: str, width: int, sizes: dict[int, int]) -> pd.DataFrame:
    types: dict[Hashable, str] = dict.fromkeys(range(width), "category")
    return pd.read_csv(
        io.BytesIO(text),
        sep=separator,
        names=range(width),
        dtype=types | {place: f"S{size}" for place, size in sizes.items()},
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
    )


def _sizes(text: bytes, separator: str, width: int) -> dict[int, int]:
    """Guess how many bytes each column's cells need. A wrong guess only costs time."""
    rows = [line.split(separator.encode())[:width] for line in text[:SAMPLE_BYTES].splitlines()]
    longest = [max(map(len, cells)) for cells in zip_longest(*rows, fillvalue=b"")]
    sizes = [((length + ROOM_TO_GROW) // WORD + 1) * WORD for length in longest]
    return {place: size for place, size in enumerate(sizes) if size <= LARGEST_SIZE}


def _is_any_full(cells: NDArray[np.bytes_]) -> bool:
    return bool(_split_into(np.uint8, cells)[:, -1].any())


def _categorical(cells: NDArray[np.bytes_]) -> "pd.Categorical[str]":
    distinct, codes = _distinct(cells)
    texts = pd.Index(list(map(bytes.decode, distinct.tolist())), dtype="str")
    return pd.Categorical.from_codes(codes, texts, validate=False)


def _distinct(cells: NDArray[np.bytes_]) -> tuple[NDArray[np.bytes_], NDArray[np.intp]]:
    """Return what `np.unique` does with `return_inverse`, but sort only one cell of each kind."""
    parts = _split_into(np.uint32, cells)
    kind, hashes = pd.factorize(parts @ WEIGHTS[: parts.shape[1]])
    example = np.empty(len(hashes), np.intp)
    example[kind] = np.arange(len(cells))
    words = _split_into(np.uint64, cells)
    if not np.array_equal(words.take(example[kind], axis=0), words):  # two share a hash
        return np.unique(cells, return_inverse=True)
    example.sort()  # a stable sort is quick for what is nearly in order
    example = example[cells[example].argsort(kind="stable")]
    place = np.empty(len(hashes), np.intp)
    place[kind[example]] = np.arange(len(hashes))
    return cells[example], place[kind]


def _split_into(number: type[np.integer[Any]], cells: NDArray[np.bytes_]) -> NDArray[Any]:
    return np.ascontiguousarray(cells).view(number).reshape(len(cells), -1)
