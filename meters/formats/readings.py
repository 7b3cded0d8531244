"""`Readings`, which every format turns a file into, and their summary."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from common.tables.messages import Message
from meters.formats import circuits
from meters.formats.clock import DAY, HOUR
from meters.formats.intake import rows as intake_rows
from meters.formats.intake.rows import (
    COLUMNS,
    CORRECTED,
    LANE,
    NET,
    is_estimate,
    is_export,
    without_mark,
)
from meters.formats.intake.spill import ByMeter, added

OF_CIRCUITS = -1  # in place of a file's number, since a sum may come from several


@dataclass(frozen=True)
class Summary:
    """What readings amount to. Time that is covered twice counts once."""

    meters: int
    start: datetime
    end: datetime
    import_kwh: float
    export_kwh: float
    estimated_kwh: float
    replaced_kwh: float  # use that was given, but for time that other readings cover
    gaps: int  # between a meter's first reading and its last
    missing_hours: float
    is_net: bool  # some export is known only as the balance of a period
    digest: str  # the same for the same readings, however a file spelt or ordered them


class Readings:
    """Checked `rows`, on disk. What is added later replaces what was added before."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.files: list[tuple[str, str]] = []  # those that are read, and their formats
        self.encodings: set[str] = set()  # of those that are text
        self.skipped: list[Message] = []
        self.numbers: dict[str, int] = {}  # of the meters, by id
        self.circuits = ByMeter()  # for a format that sends them apart
        self._spill = ByMeter()

    @classmethod
    def of(cls, name: str, rows: pd.DataFrame) -> Self:
        """Make them from rows that need no checks, with ids in their `meter` column."""
        readings = cls(name)
        numbers, ids = pd.factorize(rows.meter)
        readings.numbers = {meter: number for number, meter in enumerate(ids)}
        readings.add(rows.assign(meter=numbers, marks=rows.get("marks", 0)))
        return readings

    @property
    def formats(self) -> list[str]:
        return list(dict.fromkeys(name for _, name in self.files))

    @property
    def ids(self) -> list[str]:
        """The meters' ids, in order of their numbers."""
        return list(self.numbers)

    @property
    def meters(self) -> list[str]:
        """The ids of the meters that have a reading, if only of one circuit."""
        return np.array(self.ids, dtype=object)[np.flatnonzero(self.counts)].tolist()

    @property
    def counts(self) -> NDArray[np.int64]:
        """The rows of each meter by its number, with those of its circuits."""
        return added(self._spill.counts, self.circuits.counts)

    def number(self, meter: str) -> int:
        """Return a meter's number, giving it one if it is new."""
        return self.numbers.setdefault(meter, len(self.numbers))

    def add(self, rows: pd.DataFrame) -> None:
        """Add checked rows. Within one download, a day's total never replaces that day's hours."""
        is_daily = rows.end - rows.start >= DAY - HOUR
        self._add(rows[is_daily], rank=0)
        self._add(rows[~is_daily] if is_daily.any() else rows, rank=1)

    def add_circuits(self, rows: pd.DataFrame) -> None:
        columns = circuits.CIRCUIT_COLUMNS
        self.circuits.add(rows[list(columns)].astype(columns))

    def extend(self, later: "Readings") -> None:
        """Add a later file's. Its circuits stay apart until `with_circuits_added_up`."""
        numbers = np.array([self.number(meter) for meter in later.ids])
        for rows in later.batches():
            rows = rows[rows.file != OF_CIRCUITS]
            self._add(rows.assign(meter=numbers[rows.meter]), rank=2)
        for rows in later.circuits.batches():
            self.add_circuits(rows.assign(meter=numbers[rows.meter]))
        self.files += later.files
        self.encodings |= later.encodings
        self.skipped += later.skipped

    def with_circuits_added_up(
        self, complete: Callable[[pd.DataFrame], pd.DataFrame] = lambda rows: rows
    ) -> "Readings":
        """Return these with their circuits' sums. `complete` may change each batch first."""
        if not self.circuits.counts.any():
            return self
        whole = self._empty_copy()
        whole.circuits = self.circuits
        for rows in self._spill.batches():
            whole._spill.add(rows[rows.file != OF_CIRCUITS])
        for rows in self.circuits.batches():
            if not (rows := complete(rows)).empty:
                whole._add(circuits.total(rows), rank=0, file=OF_CIRCUITS)
        return whole

    def only(self, meters: Collection[str]) -> "Readings":
        part, wanted = self._empty_copy(), [self.numbers[meter] for meter in meters]
        for source, target in [(self._spill, part._spill), (self.circuits, part.circuits)]:
            for rows in source.batches():
                target.add(rows[rows.meter.isin(wanted)])
        return part

    def as_one_meter(self, meters: Collection[str], called: str) -> "Readings":
        """Return the sum of these meters, under one id."""
        summed = Readings(self.name)
        summed.files, summed.skipped = self.files, self.skipped
        if len(self.numbers) == 1:
            summed.numbers, summed._spill, summed.circuits = {called: 0}, self._spill, self.circuits
            return summed
        wanted = [self.numbers[meter] for meter in meters]
        parts = [
            part.assign(meter=summed.number(called))
            for rows in self.batches()
            for _, part in rows[rows.meter.isin(wanted)].groupby("meter")
        ]
        summed.add(intake_rows.add_up(parts))
        return summed

    def batches(self) -> Iterator[pd.DataFrame]:
        """Yield frames that each have all of their meters' rows. Only bills may overlap."""
        return map(intake_rows.settle, self._spill.batches())

    def rivals(self) -> tuple[str, str] | None:
        """Return two files that disagree on most readings, and so are of different meters."""
        sizes, differences = Counter[int](), Counter[tuple[int, int]]()
        for rows in self._spill.batches():
            rows = rows[(rows.kwh != 0) & ~is_estimate(rows)]
            rows, lane = intake_rows.in_order(
                rows, intake_rows.lanes(rows.meter, is_export(rows), intake_rows.is_bill(rows))
            )
            sizes.update(dict(enumerate(np.bincount(rows.file).tolist())))
            is_same_period = (np.diff(lane + rows.start) == 0) & (np.diff(rows.end) == 0)
            differ = is_same_period & (abs(np.diff(rows.kwh)) > 1e-3)
            file = rows.file.to_numpy()
            differences.update(
                zip(file[:-1][differ].tolist(), file[1:][differ].tolist(), strict=True)
            )
        for (one, other), count in differences.items():
            if one != other and count > max(2, sizes[one], sizes[other]) / 2:
                return self.files[one][0], self.files[other][0]
        return None

    def _empty_copy(self) -> "Readings":
        copy = Readings(self.name)
        copy.files, copy.skipped, copy.numbers = self.files, [*self.skipped], self.numbers
        copy.encodings = self.encodings
        return copy

    def _add(self, rows: pd.DataFrame, rank: int, file: int | None = None) -> None:
        file = len(self.files) if file is None else file
        self._spill.add(rows[list(COLUMNS)].astype(COLUMNS).assign(file=file), rank)

    def __len__(self) -> int:
        return int(self._spill.counts.sum())

    @cached_property
    def summary(self) -> Summary:
        return summarise(self._spill.batches(), self.ids)


def summarise(batches: Iterable[pd.DataFrame], ids: list[str]) -> Summary:
    """Sum up batches that each have all of their meters' rows, later ones replacing earlier."""
    digests, parts = [], []
    for given in batches:
        rows = intake_rows.settle(given)
        digests += [ids[meter].encode() + digest for meter, digest in _digests(rows)]
        parts.append(_figures(rows) | {"given": given.kwh.clip(lower=0).sum()})
    figures = pd.DataFrame(parts)
    return Summary(
        meters=len(digests),
        start=datetime.fromtimestamp(figures.start.min(), UTC),
        end=datetime.fromtimestamp(figures.end.max(), UTC),
        import_kwh=round(float(figures.used.sum()), 6),
        export_kwh=round(float(figures.sent.sum()), 6),
        estimated_kwh=round(float(figures.estimated.sum()), 6),
        replaced_kwh=round(abs(float(figures.given.sum() - figures.used.sum())), 3),
        gaps=int(figures.gaps.sum()),
        missing_hours=round(float(figures.missing.sum()) / 3600, 2),
        is_net=bool(figures.is_net.any()),
        digest=hashlib.sha256(b"".join(sorted(digests))).hexdigest(),
    )


def _figures(rows: pd.DataFrame) -> dict[str, float]:
    rows = intake_rows.without_replaced_bills(rows)
    kwh, sent = rows.kwh.to_numpy(), is_export(rows)
    is_net = rows.marks.to_numpy() & NET > 0
    known = rows[~sent | is_net] if (sent & ~is_net).any() else rows
    known, lane = intake_rows.in_order(known, intake_rows.lanes(known.meter))
    starts, ends = lane + known.start.to_numpy(), lane + known.end.to_numpy()
    gaps = (starts[1:] - np.maximum.accumulate(ends)[:-1])[lane[1:] == lane[:-1]]
    # A balance has no import row beside it, and so no neighbour with the same start.
    is_paired = np.diff(starts, prepend=-LANE) * np.diff(starts, append=-LANE) == 0
    return {
        "start": rows.start.min(),
        "end": rows.end.max(),
        "used": kwh.sum(where=~sent),
        "sent": abs(kwh.sum(where=sent)),
        "estimated": kwh.sum(where=is_estimate(rows) & ~sent),
        "gaps": np.count_nonzero(gaps > 0),
        "missing": gaps.sum(where=gaps > 0),
        "is_net": ((known.kwh.to_numpy() < 0) & ~is_paired).any(),
    }


def _digests(rows: pd.DataFrame) -> Iterator[tuple[int, bytes]]:
    if not rows.meter.is_monotonic_increasing:
        rows = rows.sort_values("meter", kind="stable")
    rows = rows.assign(marks=without_mark(rows, CORRECTED))
    meter, *columns = (np.ascontiguousarray(rows[name]) for name in COLUMNS)
    for low, high in pairwise([*np.flatnonzero(np.diff(meter, prepend=-1)).tolist(), len(rows)]):
        digest = hashlib.sha256()
        for column in columns:
            digest.update(column[low:high].data)
        yield meter[low], digest.digest()
