"""Cutting readings into a study's days, and packing a day's intervals into bytes."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# Seconds count from the day's own start. The sign bit of kwh marks export.
PACKED = np.dtype([("start", "<i4"), ("end", "<i4"), ("kwh", "<f4")])


@dataclass(frozen=True)
class CutDay:
    meter: str
    day: date
    import_kwh: float
    export_kwh: float
    import_seconds: int
    intervals: bytes


def midnights(first: date, days: int, zone: ZoneInfo) -> NDArray[np.int64]:
    """The edges of these days in epoch seconds. A day has 23 to 25 hours."""
    edges = (datetime.combine(first + timedelta(n), time(), zone) for n in range(days + 1))
    return np.array([edge.timestamp() for edge in edges], dtype=np.int64)


def day_of(seconds: int, zone: ZoneInfo) -> date:
    return datetime.fromtimestamp(seconds, zone).date()


def cut_into_days(rows: pd.DataFrame, zone: ZoneInfo) -> Iterator[CutDay]:
    """An interval that crosses midnight is shared between its days by time."""
    if rows.empty:
        return
    first = day_of(rows.start.min(), zone)
    edges = midnights(first, (day_of(rows.end.max(), zone) - first).days + 1, zone)
    starts, ends = rows.start.to_numpy(), rows.end.to_numpy()
    first_day = np.searchsorted(edges, starts, side="right") - 1
    pieces = np.searchsorted(edges, ends, side="left") - first_day
    row = np.repeat(np.arange(len(rows)), pieces)
    day = first_day[row] + np.arange(len(row)) - (pieces.cumsum() - pieces)[row]
    meter = rows.meter.cat.codes.to_numpy()[row]
    order = np.lexsort((day, meter))
    row, day, meter = row[order], day[order], meter[order]

    packed = np.empty(len(row), PACKED)
    packed["start"] = np.maximum(starts[row], edges[day]) - edges[day]
    packed["end"] = np.minimum(ends[row], edges[day + 1]) - edges[day]
    seconds = packed["end"] - packed["start"]
    packed["kwh"] = kwh = rows.kwh.to_numpy()[row] * (seconds / (ends - starts)[row])
    imported = ~np.signbit(kwh)

    opens = np.flatnonzero(np.r_[True, (np.diff(meter) != 0) | (np.diff(day) != 0)])
    totals = [
        np.add.reduceat(np.where(wanted, amount, 0), opens).tolist()
        for wanted, amount in [(imported, kwh), (~imported, -kwh), (imported, seconds)]
    ]
    names = list(rows.meter.cat.categories)
    for (low, high), *sums in zip(pairwise([*opens, len(row)]), *totals, strict=True):
        when = first + timedelta(int(day[low]))
        yield CutDay(names[meter[low]], when, sums[0], sums[1], sums[2], packed[low:high].tobytes())


def unpack(intervals: bytes | memoryview) -> NDArray[np.float64]:
    """Rows of start, end and kWh."""
    packed = np.frombuffer(intervals, PACKED)
    return np.column_stack([packed["start"], packed["end"], packed["kwh"]]).astype(float)
