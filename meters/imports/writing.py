"""Putting an import's rows into the database and taking them out, in short transactions."""

from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from itertools import compress
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from django.db import transaction
from django.db.models import QuerySet

from common.db import insert_rows
from households.models import Household
from meters.formats.intake.rows import COLUMNS, is_bill
from meters.formats.readings import Readings
from meters.imports import circuits, erasure, repeats
from meters.models import Bill, CircuitDay, Import, Meter, MeterDay
from meters.usage.days import cut_into_days, day_of

BATCH = 5000
TABLES = (MeterDay, Bill, CircuitDay)


def meters_of(owner: Household | None, identifiers: Collection[str]) -> dict[str, int]:
    """Return the owner's meters' primary keys by id, adding these if new. None is the utility."""
    meters = Meter.objects.filter(owner=owner)
    new = set(identifiers) - set(meters.values_list("identifier", flat=True))
    Meter.objects.bulk_create(
        [Meter(identifier=name, owner=owner) for name in sorted(new)], ignore_conflicts=True
    )
    return dict(meters.values_list("identifier", "pk"))


def write(
    source: Import, readings: Readings, zone: ZoneInfo, after: Sequence[int] = ()
) -> Iterator[float]:
    """Write an import's rows, and yield the share that is done.

    It shares rows with the imports in `after`, which it must then follow in just that order.
    """
    keys = meters_of(source.owner, readings.meters)
    key_of = np.array([keys.get(meter, 0) for meter in readings.ids])
    for rows in readings.circuits.batches():
        packed = circuits.packed_days(rows.assign(meter=key_of[rows.meter]), zone)
        days = pd.DataFrame(packed, columns=["meter", "day", "intervals"])
        _write_days(CircuitDay, source, days, after)
    written = 0
    for rows in readings.batches():
        written += len(rows)
        if (billed := is_bill(rows)).any():
            bills, rows = rows[billed], rows[~billed]
            _write_bills(source, bills.assign(meter=key_of[bills.meter]), zone)
        if not rows.empty:
            days = cut_into_days(rows, zone)
            _write_days(MeterDay, source, days.assign(meter=key_of[days.meter]), after)
        yield written / len(readings)


def erase(source: Import) -> None:
    """Delete an import's rows, a batch at a time, but for those that others have brought too."""
    repeats.let_go(source)
    tables: list[QuerySet[Any]] = [model.objects.all() for model in TABLES]
    for rows in tables:
        while rows.filter(pk__in=rows.filter(source=source).values("pk")[:BATCH]).delete()[0]:
            pass


def _write_bills(source: Import, rows: pd.DataFrame, zone: ZoneInfo) -> None:
    for low in range(0, len(rows), BATCH):
        batch = rows[list(COLUMNS)][low : low + BATCH]
        bills = [
            Bill(
                source=source,
                meter_id=meter,
                start=datetime.fromtimestamp(start, UTC),
                end=datetime.fromtimestamp(end, UTC),
                first_day=day_of(start, zone),
                last_day=day_of(end - 1, zone),
                kwh=abs(kwh),
                is_export=bool(np.signbit(kwh)),
                marks=marks,
            )
            for meter, start, end, kwh, marks in batch.itertuples(index=False)
        ]
        days = np.array([(bill.first_day, bill.last_day) for bill in bills], "datetime64[D]")
        is_erased = erasure.is_erased(batch.meter.to_numpy(), *days.T)
        Bill.objects.bulk_create(compress(bills, ~is_erased))


def _write_days(
    table: repeats.DayTable, source: Import, days: pd.DataFrame, after: Sequence[int]
) -> None:
    dates = days.day.to_numpy("datetime64[D]")
    days = days.assign(day=np.datetime_as_string(dates), source_id=source.pk)
    days = days[~erasure.is_erased(days.meter.to_numpy(), dates, dates)]
    days = days.rename(columns={"meter": "meter_id"})
    for low in range(0, len(days), BATCH):
        batch = days[low : low + BATCH]
        new = batch[~repeats.note(table, source, batch, after)]
        rows = zip(*(column.tolist() for _, column in new.items()), strict=True)
        with transaction.atomic():
            insert_rows(table._meta.db_table, list(new.columns), rows)
