"""Erasing a household's part of the utility's readings, and keeping it out of later imports."""

from collections.abc import Collection
from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
from django.db import transaction
from django.db.models import F, Max
from django.utils import timezone
from numpy.typing import ArrayLike

from common.arrays import Flags
from households.queries import current_study, locked_study
from meters.imports import repeats
from meters.models import Bill, Erasure, Health, Import, Invitation, Meter
from meters.queries import erasures

LONGEST_TRANSACTION = timedelta(hours=1)


@transaction.atomic
def erase_days(meter: Meter, start: date | None, end: date | None, *, now: datetime) -> None:
    """Erase these days for good. Doing it again for the same moment changes nothing."""
    locked_study()  # as an import does when it is published, so that each sees the other
    done = meter.erasures.filter(start=start, erased_at=now)
    if (done.filter(end=end) if end else done).exists():
        return
    _delete_rows(Erasure.objects.create(meter=meter, start=start, end=end, erased_at=now))
    Health.objects.filter(meter=meter).delete()
    if end is None:
        Invitation.objects.filter(meter=meter).delete()


def is_erased(meters: ArrayLike, first_days: ArrayLike, last_days: ArrayLike) -> Flags:
    """Return for each incoming period whether any of its days is an erased one."""
    periods = pd.DataFrame({"meter": meters, "first": first_days, "last": last_days})
    ranges = [(each.meter_id, *_range(each)) for each in erasures()]
    if not ranges:
        return np.zeros(len(periods), bool)
    erased = pd.DataFrame(ranges, columns=["meter", "start", "end"])
    pairs = periods.reset_index().merge(erased, on="meter")
    first, last, start, end = (
        pairs[name].to_numpy().astype("datetime64[D]") for name in ("first", "last", "start", "end")
    )
    overlaps = (last >= start) & (first < end) & (start < end)
    return periods.index.isin(pairs["index"][overlaps])


def catch_up(*, since: datetime) -> None:
    """Apply the erasures that may have come while an import was being written."""
    for erasure in erasures().filter(erased_at__gt=since - LONGEST_TRANSACTION):
        _delete_rows(erasure)


def resume(meter: Meter, moved_in: date | None, *, now: datetime) -> date | None:
    """Take readings again, since another household has come. Return from which day."""
    zone, here = current_study().zone, erasures().filter(meter=meter)
    for erasure in here.filter(end=None):
        after = timezone.localdate(erasure.erased_at, zone) + timedelta(1)
        erasure.end = max(moved_in or timezone.localdate(now, zone), after)
        erasure.save()
    return here.exclude(start=F("end")).aggregate(day=Max("end"))["day"]


@transaction.atomic
def lift(meter: Meter, *, now: datetime) -> None:
    """Let an import bring the erased readings back, since they were another household's."""
    erasures().filter(meter=meter).update(lifted_at=now)
    Import.objects.filter(owner=None).update(digest="")  # or the same file would count as stored


def erased_among(identifiers: Collection[str]) -> set[str]:
    """Return those of the utility's meters at which a household has had its data erased."""
    return set(erasures().values_list("meter__identifier", flat=True)) & set(identifiers)


def _range(erasure: Erasure) -> tuple[date, date]:
    return erasure.start or date.min, erasure.end or date.max


def _delete_rows(erasure: Erasure) -> None:
    """Delete its days, and any bill that has one. A bill across a move was shown to nobody."""
    start, end = _range(erasure)
    if start < end:
        for table in repeats.TABLES:
            rows = table.objects.filter(meter=erasure.meter_id, day__gte=start, day__lt=end)
            repeats.forget(rows)
            rows.delete()
        Bill.objects.filter(meter=erasure.meter_id, last_day__gte=start, first_day__lt=end).delete()
