"""Parsing a piece of CSV into columns that hold each distinct cell once.

pandas can do that alone, but takes several times as long if cells hardly repeat, as with one
meter's stamps. So where the cells are short and even enough, it only cuts them out as bytes of a
fixed size, and NumPy finds the distinct ones. The result is the same.
"""

import io
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

SAMPLE_BYTES = 32_000
WORD = 8  # bytes, which are compared at once
ROOM_TO_GROW = 4  # bytes beyond a column's longest cell in the sample
LARGEST_SIZE = 64
MOST_PADDING = 5  # times the text's own size
# The powers of a large odd number, for a polynomial hash.
WEIGHTS = np.cumprod(np.full(LARGEST_SIZE // 4, 0x9E3779B97F4A7C15, np.uint64))


class _Encoded(NamedTuple):
    """A column whose distinct cells are still bytes."""

    distinct: NDArray[np.bytes_]
    codes: NDArray[np.intp]

    def decoded(self) -> "pd.Categorical[str]":
        texts = pd.Index(list(map(bytes.decode, self.distinct.tolist())), dtype="str")
        return pd.Categorical.from_codes(self.codes, texts, validate=False)


@dataclass(frozen=True)
class Piece:
    """Parsed columns. They become strings only when it is their turn, to save memory."""

    columns: list["_Encoded | pd.Series[str]"]

    def cells(self) -> pd.DataFrame:
        """Return them as text, with sorted categories."""
        columns = (each.decoded() if isinstance(each, _Encoded) else each for each in self.columns)
        return pd.DataFrame(dict(enumerate(columns)), copy=False)


def parse(text: bytes, separator: str, width: int, lines: int) -> Piece:
    """Return `width` columns of a text with about so many lines. Raises pandas' ParserError."""
    sizes = _sizes(text, separator, width)
    # Padding is made of zero bytes, so a cell must have none of its own.
    if b"\0" in text or lines * sum(sizes.values()) > MOST_PADDING * len(text):
        sizes = {}
    cells = _read(text, separator, width, sizes)
    if cut_short := [place for place in sizes if _is_any_full(cells[place].to_numpy())]:
        sizes = {place: size for place, size in sizes.items() if place not in cut_short}
        cells = _read(text, separator, width, sizes)
    return Piece([_encoded(each.to_numpy()) if n in sizes else each for n, each in cells.items()])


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


def _encoded(cells: NDArray[np.bytes_]) -> _Encoded:
    """Return what `np.unique` does with `return_inverse`, but sort only one cell of each kind."""
    parts = _split_into(np.uint32, cells)
    kind, hashes = pd.factorize(np.einsum("ij,j", parts, WEIGHTS[: parts.shape[1]]))  # @ would copy
    example = np.empty(len(hashes), np.intp)
    example[kind] = np.arange(len(cells))
    words = _split_into(np.uint64, cells)
    if not np.array_equal(words.take(example[kind], axis=0), words):  # two share a hash
        return _Encoded(*np.unique(cells, return_inverse=True))
    example.sort()  # a stable sort is quick for what is nearly in order
    example = example[cells[example].argsort(kind="stable")]
    place = np.empty(len(hashes), np.intp)
    place[kind[example]] = np.arange(len(hashes))
    return _Encoded(cells[example], place[kind])


def _split_into(number: type[np.integer[Any]], cells: NDArray[np.bytes_]) -> NDArray[Any]:
    return np.ascontiguousarray(cells).view(number).reshape(len(cells), -1)
