"""Keeping a meter's circuits apart, so that a file with one of them leaves the others alone."""

import math
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from django.db.models import Q
from numpy.typing import NDArray

from common.arrays import Flags
from common.period import Period
from common.tables.errors import BadFile
from common.tables.messages import Message
from meters.formats.circuits import CIRCUIT_COLUMNS, best
from meters.formats.clock import DAY, Seconds
from meters.formats.intake.rows import (
    CORRECTED,
    ESTIMATE,
    LANE,
    UNKNOWN,
    has_mark,
    is_export,
    is_within,
    lanes,
    on_the_line,
    positions_by,
)
from meters.formats.readings import Readings
from meters.imports.queries import StoredReadings
from meters.imports.repeats import has_circuits
from meters.models import CircuitDay, MeterDay
from meters.usage.days import days_spanned, midnights

# As in `meters.formats.circuits`. A `CircuitDay` holds these, compressed.
PACKED = np.dtype(
    [
        *[("start", "<i8"), ("end", "<i8"), ("kwh", "<f8"), ("marks", "u1")],
        *[("circuit", "<i8"), ("version", "<i8"), ("siblings", "u1")],
    ]
)


class NothingUsed(BadFile):
    """A file whose every reading gives way to what is stored."""


def completed(readings: Readings, earlier: StoredReadings) -> Readings:
    """Return the file's sums with the stored circuits and versions taken into account.

    What gives way to them is added to `readings.skipped`. Raises NothingUsed if that is all.
    """
    if not earlier.numbers:
        return readings
    seconds = Counter[str]()
    whole = readings.with_circuits_added_up(partial(_after_stored, earlier, seconds))
    reasons = [
        Message("circuit_outdated", count=math.ceil(seconds["outdated"] / DAY)),
        Message("circuit_alone", count=math.ceil(seconds["alone"] / DAY)),
    ]
    reasons = [reason for reason in reasons if reason["count"]]
    readings.skipped += [Message("in_file", file=readings.name, cause=why) for why in reasons]
    if reasons and not (seconds["used"] or len(whole)):
        raise NothingUsed(readings.name, "nothing_used", reasons=reasons)
    return whole


def packed_days(rows: pd.DataFrame, zone: ZoneInfo) -> Iterator[tuple[int, date, bytes]]:
    """Yield each meter's number and day, with the circuits' intervals that start on it."""
    period, packed = days_spanned(rows, zone), np.empty(len(rows), PACKED)
    for name in PACKED.names or ():
        packed[name] = rows[name]
    meter_day = _meter_days(rows, period, zone)
    for positions in positions_by(meter_day):
        meter, day = divmod(int(meter_day[positions[0]]), LANE)
        yield meter, period.start + timedelta(day), zlib.compress(packed[positions].tobytes(), 1)


def _after_stored(
    earlier: StoredReadings, seconds: Counter[str], rows: pd.DataFrame
) -> pd.DataFrame:
    """Return the rows that count, after the stored ones of their time. Tally their `seconds`."""
    period = days_spanned(rows, earlier.zone)
    theirs = Q(meter__in=earlier.keys(rows.meter.unique()))
    theirs &= Q(day__gte=period.start, day__lt=period.end) & earlier.imports.condition
    stored, rows = _stored(earlier, theirs), rows.assign(arrival=math.inf)
    stored = stored[_starts_within(stored, rows)]
    is_outdated = _is_outdated(rows, stored)
    is_part, is_summed = _parts_of_stored_sums(rows, stored, earlier, period, theirs)
    is_alone = is_part & is_summed & ~is_outdated
    is_used = ~is_outdated & ~is_alone
    known = (rows.end - rows.start).to_numpy() * ~has_mark(rows, UNKNOWN)
    for name, which in [("outdated", is_outdated), ("alone", is_alone), ("used", is_used)]:
        seconds[name] += int(known[which].sum())
    if not (is_used.all() or known[is_used].any()):
        return rows[:0]

    # A sum that keeps any stored part is a revision, and contradicts nothing.
    stored = stored.assign(marks=stored.marks | CORRECTED)
    both = pd.concat([stored[_starts_within(stored, rows[is_used])], rows[is_used]])
    is_weak = _starts_within(both, rows[is_part & is_used])
    return both.assign(marks=both.marks | is_weak * np.uint8(ESTIMATE))


def _stored(earlier: StoredReadings, theirs: Q) -> pd.DataFrame:
    """Return the stored circuits' rows, oldest first. `arrival` is the rank of their import."""
    days = sorted(
        CircuitDay.objects.filter(theirs), key=lambda day: earlier.imports.ranks[day.source_id]
    )
    contents = [zlib.decompress(day.intervals) for day in days]
    counts = [len(content) // PACKED.itemsize for content in contents]
    rows = pd.DataFrame(np.frombuffer(b"".join(contents), PACKED))
    meter = np.repeat([earlier.numbers[day.meter_id] for day in days], counts)
    arrival = np.repeat([float(earlier.imports.ranks[day.source_id]) for day in days], counts)
    return rows.assign(meter=meter, arrival=arrival).astype(CIRCUIT_COLUMNS)


def _is_outdated(rows: pd.DataFrame, stored: pd.DataFrame) -> Flags:
    """Return which readings lose to a stored version of their circuit."""
    found = np.zeros(len(rows), dtype=bool)
    for circuit, old in stored.groupby("circuit"):
        is_same = (rows.circuit == circuit).to_numpy()
        winners = best(pd.concat([old, rows[is_same]]))
        found[is_same] = _starts_within(rows[is_same], winners[winners.arrival < math.inf])
    return found & ~has_mark(rows, UNKNOWN)


def _parts_of_stored_sums(
    rows: pd.DataFrame, stored: pd.DataFrame, earlier: StoredReadings, period: Period, theirs: Q
) -> tuple[Flags, Flags]:
    """Return which rows lack a sibling on a day that has only a sum, and which that sum covers.

    Some circuits must not replace the sum of all. Those that came after the sum count as there.
    """
    without_circuits = MeterDay.objects.filter(theirs, ~has_circuits("source"))
    sums = without_circuits.values_list("meter", "day", "source")
    ranks = {source: earlier.imports.ranks[source] for *_, source in sums}
    if not ranks:
        return np.zeros(len(rows), dtype=bool), np.zeros(len(rows), dtype=bool)
    summed_at = {
        earlier.numbers[meter] * LANE + (day - period.start).days: ranks[source]
        for meter, day, source in sorted(sums, key=lambda each: ranks[each[2]])
    }

    def sum_arrival(some: pd.DataFrame) -> NDArray[np.floating]:
        return (
            pd.Series(summed_at, dtype=float)
            .reindex(_meter_days(some, period, earlier.zone))
            .to_numpy()
        )

    both = pd.concat([stored[stored.arrival > sum_arrival(stored)], rows])
    there = sum(_starts_within(rows, circuit) for _, circuit in both.groupby("circuit"))
    is_part = ~np.isnan(sum_arrival(rows)) & (there < rows.siblings.to_numpy())
    if not is_part.any():
        return is_part, is_part
    only_sums = replace(earlier, imports=replace(earlier.imports, ranks=ranks))
    totals = only_sums.intervals(earlier.keys(rows.meter[is_part].unique()), period)
    return is_part, _starts_within(rows, totals)


def _starts_within(rows: pd.DataFrame, others: pd.DataFrame) -> Flags:
    """Return which rows start during one of the others, of the same meter and direction."""
    (starts, _), spans = (
        on_the_line(each, lanes(each.meter, is_export(each))) for each in (rows, others)
    )
    return is_within(starts, *spans)


def _meter_days(rows: pd.DataFrame, period: Period, zone: ZoneInfo) -> Seconds:
    edges = midnights(period.start, len(period), zone)
    return lanes(rows.meter) + edges.searchsorted(rows.start.to_numpy(), side="right") - 1
