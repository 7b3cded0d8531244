"""Rows that wait on disk, so that a file of any length and order needs little memory."""

import io
import tempfile
import weakref
from bisect import insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

ROWS_IN_A_BATCH = 200_000


@dataclass(frozen=True)
class _Column:
    """Where a column is on disk. Whole numbers are stored as offsets, which take fewer bytes."""

    lowest: Any  # in the column's own type
    stored_as: np.dtype[Any] | None  # None if they are all the same
    position: int = 0


@dataclass(frozen=True)
class _Run:
    """Rows that were added together, in order of meter."""

    rank: int
    meters: NDArray[np.intp]
    edges: NDArray[np.intp]  # each meter's first row, and then the number of rows
    columns: dict[Any, _Column]


class ByMeter:
    """A store of rows with a `meter` number, which gives each meter's back together, in order."""

    def __init__(self) -> None:
        self._disk = _disk_of(self)
        self._runs: list[_Run] = []
        self.counts = np.zeros(0, dtype=np.int64)  # of rows, by meter

    def add(self, rows: pd.DataFrame, rank: int = 0) -> None:
        if rows.empty:
            return
        meter = rows.meter.to_numpy()
        order: Any = slice(None) if is_ascending(meter) else meter.argsort(kind="stable")
        counts = np.bincount(meter)
        self.counts = added(self.counts, counts)
        columns = {name: self._write(column.to_numpy()[order]) for name, column in rows.items()}
        meters = np.flatnonzero(counts)
        run = _Run(rank, meters, np.r_[0, counts[meters].cumsum()], columns)
        insort(self._runs, run, key=attrgetter("rank"))

    def batches(self) -> Iterator[pd.DataFrame]:
        """Yield frames that each hold all rows of some meters, by rank and then as they came."""
        meters = np.flatnonzero(self.counts)
        batch = (self.counts[meters].cumsum() - 1) // ROWS_IN_A_BATCH
        firsts = meters[np.unique(batch, return_index=True)[1]]
        for low, high in pairwise([*firsts, len(self.counts)]):
            spans = (run.edges[run.meters.searchsorted([low, high])] for run in self._runs)
            parts = [(run, a, b) for run, (a, b) in zip(self._runs, spans, strict=True) if a < b]
            columns = {name: self._read(name, parts) for name in self._runs[0].columns}
            yield pd.DataFrame(columns, copy=False)

    def _write(self, values: NDArray[Any]) -> _Column:
        lowest = values.dtype.type(0)
        if values.dtype.kind != "f":
            if (lowest := values.min()) == (highest := values.max()):
                return _Column(lowest, None)
            values = (values - lowest).astype(np.min_scalar_type(highest - lowest))
        column = _Column(lowest, values.dtype, self._disk.seek(0, io.SEEK_END))
        self._disk.write(np.ascontiguousarray(values).data)
        return column

    def _read(self, name: str, parts: list[tuple[_Run, int, int]]) -> NDArray[Any]:
        rows = sum(last - first for _, first, last in parts)
        values, filled = np.empty(rows, self._runs[0].columns[name].lowest.dtype), 0
        for run, first, last in parts:
            column, part = run.columns[name], values[filled : (filled := filled + last - first)]
            if column.stored_as is None:
                part[:] = column.lowest
                continue
            self._disk.seek(column.position + first * column.stored_as.itemsize)
            part[:] = np.frombuffer(
                self._disk.read(len(part) * column.stored_as.itemsize), column.stored_as
            )
            if column.lowest:
                part += column.lowest
        return values


class InOrder:
    """A store of rows of floats, for those whose meter is not known yet."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._disk, self._columns = _disk_of(self), columns

    def add(self, values: Sequence[float]) -> None:
        """Add whole rows, laid end to end."""
        self._disk.seek(0, io.SEEK_END)
        self._disk.write(np.array(values, np.float64).data)

    def rows(self, spans: Sequence[range]) -> pd.DataFrame:
        """Return the rows with these numbers."""
        values, filled = np.empty((sum(map(len, spans)), len(self._columns))), 0
        for span in spans:
            self._disk.seek(span.start * values[0].nbytes)
            self._disk.readinto(values[filled : (filled := filled + len(span))].data)
        return pd.DataFrame(values, columns=list(self._columns), copy=False)


def _disk_of(owner: object) -> io.BufferedRandom:
    # It has no name, so not even a killed process leaves readings behind.
    disk = tempfile.TemporaryFile()  # noqa: SIM115
    weakref.finalize(owner, disk.close)
    return disk


def added(*counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return the sum of counts by meter, of which some may know of fewer meters."""
    total = np.zeros(max(map(len, counts)), np.int64)
    for each in counts:
        total[: len(each)] += each
    return total


def is_ascending(values: NDArray[Any]) -> bool:
    return bool((values[1:] >= values[:-1]).all())
