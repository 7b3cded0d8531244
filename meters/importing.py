"""Storing readings: written unseen in short batches, then published in one step."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import PurePath
from typing import TypeVar
from zoneinfo import ZoneInfo

import numpy as np
from django.db import transaction
from django.utils import timezone

from households.operations import lock_time_zone
from jobs.registry import Progress
from meters.days import PACKED, cut_into_days, day_of
from meters.formats.readings import Readings, is_bill
from meters.models import Bill, Import, Meter, MeterDay
from meters.queries import published_imports

T = TypeVar("T")

BATCH = 2000
ABANDONED_AFTER = timedelta(days=1)


def store_readings(files: Sequence[Readings], progress: Progress = lambda share: None) -> int:
    """Store all of the files or none, later ones correcting earlier ones. Count the new ones."""
    zone = lock_time_zone()
    sources: dict[str, Import] = {}
    drafts: list[Import] = []
    written, total = 0, sum(len(readings.rows) for readings in files)
    try:
        for readings in files:
            digest = readings.digest
            source = sources.pop(digest, None) or published_imports().filter(digest=digest).first()
            if source is None:
                source = Import.objects.create(name=PurePath(readings.file).name, digest=digest)
                drafts.append(source)
                for rows in _write(source, readings, zone):
                    written += rows
                    progress(written / total)
            sources[digest] = source
        _publish(list(sources.values()))
    except BaseException:
        Import.objects.filter(pk__in=[draft.pk for draft in drafts], published_at=None).delete()
        raise
    return len(drafts)


def utility_meters(identifiers: Collection[str]) -> dict[str, int]:
    """The primary key of each of these meters, making those that are new."""
    meters = Meter.objects.filter(owner=None)
    new = set(identifiers) - set(meters.values_list("identifier", flat=True))
    Meter.objects.bulk_create(
        [Meter(identifier=name) for name in sorted(new)], ignore_conflicts=True
    )
    return dict(meters.values_list("identifier", "pk"))


def discard_abandoned(*, now: datetime) -> None:
    """What a killed import wrote was never visible; this frees the space."""
    Import.objects.filter(published_at=None, started_at__lt=now - ABANDONED_AFTER).delete()


def _write(source: Import, readings: Readings, zone: ZoneInfo) -> Iterator[int]:
    """Yield the number of readings in each batch, once it is written."""
    meters = utility_meters(readings.meters)
    billed = is_bill(readings.rows)
    bills = readings.rows.loc[billed, ["meter", "start", "end", "kwh"]]
    for batch in _batches(bills.itertuples(index=False, name=None)):
        Bill.objects.bulk_create(
            Bill(
                source=source,
                meter_id=meters[meter],
                start=datetime.fromtimestamp(start, UTC),
                end=datetime.fromtimestamp(end, UTC),
                first_day=day_of(start, zone),
                last_day=day_of(end - 1, zone),
                kwh=abs(kwh),
                is_export=bool(np.signbit(kwh)),
            )
            for meter, start, end, kwh in batch
        )
        yield len(batch)
    for days in _batches(cut_into_days(readings.rows[~billed], zone)):
        MeterDay.objects.bulk_create(
            MeterDay(
                source=source,
                meter_id=meters[cut.meter],
                day=cut.day,
                import_kwh=cut.import_kwh,
                export_kwh=cut.export_kwh,
                import_seconds=cut.import_seconds,
                intervals=cut.intervals,
            )
            for cut in days
        )
        yield sum(len(cut.intervals) for cut in days) // PACKED.itemsize


@transaction.atomic
def _publish(sources: list[Import]) -> None:
    """A file that was stored before is not stored again, but it does become the newest."""
    newest = published_imports().reverse()[: len(sources)]
    if list(newest) == sources[::-1]:
        return
    now = timezone.now()
    for position, source in enumerate(sources):
        source.published_at = now + timedelta(microseconds=position)
        source.save(update_fields=["published_at"])


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, BATCH)):
        yield batch
