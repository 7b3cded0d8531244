"""Reading usage back: published imports only, and only within each household's occupancy.

The large tables are never joined. Just after an import, PostgreSQL still believes them empty,
and the plan that it then picks for a join takes minutes.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Max, Min, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from households.models import Household
from households.queries import current_study
from meters import precedence
from meters.days import midnights, unpack
from meters.models import Bill, MeterDay, Occupancy
from meters.precedence import Energy, Floats
from meters.queries import published_imports
from meters.usage import MIN_COVERAGE, DailyUsage, Period

METERS_IN_A_QUERY = 500
SEARCHED_DAYS = 45
HOME_DAYS_IN_A_BATCH = 500_000


class Stay(NamedTuple):
    row: int  # the household's, in the result
    start: date
    end: date


def daily_usage(
    households: QuerySet[Household], period: Period, *, sent_out: bool = False
) -> DailyUsage:
    """Energy taken from the grid or, with `sent_out`, given to it."""
    homes = list(households.order_by("pk").values_list("pk", flat=True))
    rows = {home: row for row, home in enumerate(homes)}
    stays = defaultdict(list)
    for home, meter, *dates in _occupancies(households).values_list(
        "household", "meter", "since", "until"
    ):
        if home in rows:  # or it joined this very moment
            stays[meter].append(Stay(rows[home], *dates))

    edges = midnights(period.start, len(period), current_study().zone).astype(float)
    day_seconds = np.diff(edges)
    ranks = _import_ranks()
    metered, billed = np.zeros((2, len(Energy._fields), len(homes), len(period)))
    meters = sorted(stays)
    for start in range(0, len(meters), METERS_IN_A_QUERY):
        batch = {meter: stays[meter] for meter in meters[start : start + METERS_IN_A_QUERY]}
        for row, column, energy in _metered_days(batch, ranks, period, day_seconds, sent_out):
            metered[:, row, column] = energy
        for row, bills in _bills(batch, ranks, period).items():
            billed[:, row] += precedence.overlay(np.array(bills), edges, sent_out=sent_out)

    by_meter = Energy(*metered)
    total = precedence.fill_from_bills(by_meter, Energy(*billed), day_seconds)
    from_bills = total.known_seconds - by_meter.known_seconds > (1 - MIN_COVERAGE) * day_seconds
    return DailyUsage(homes, period, total.kwh, total.known_seconds / day_seconds, from_bills)


def in_batches(homes: Sequence[int], period: Period) -> Iterator[QuerySet[Household]]:
    """As many homes at a time as fit in memory with a period of this length."""
    size = min(METERS_IN_A_QUERY, max(1, HOME_DAYS_IN_A_BATCH // len(period)))
    for start in range(0, len(homes), size):
        yield Household.objects.filter(pk__in=homes[start : start + size])


def span() -> Period | None:
    """From the study's first reading to its last."""
    published = list(_import_ranks())
    days = MeterDay.objects.filter(source__in=published).aggregate(Min("day"), Max("day"))
    bills = Bill.objects.filter(source__in=published).aggregate(Min("first_day"), Max("last_day"))
    known = list(filter(None, [*days.values(), *bills.values()]))
    return Period(min(known), max(known) + timedelta(1)) if known else None


def sends_energy_out() -> bool:
    return (
        MeterDay.objects.filter(export_kwh__gt=0).exists()
        or Bill.objects.filter(is_export=True).exists()
    )


def newest_days(households: QuerySet[Household], *, before: date = date.max) -> dict[int, date]:
    """For each home that has any reading before that day, the newest day with one."""
    theirs = {"meter": OuterRef("meter"), "source__in": list(_import_ranks())}
    since, until = OuterRef("since"), OuterRef("until")
    days = MeterDay.objects.filter(**theirs, day__gte=since, day__lt=until).filter(day__lt=before)
    bills = Bill.objects.filter(
        **theirs, first_day__gte=since, last_day__lt=until, first_day__lt=before
    )
    found = _occupancies(households).values_list(
        "household",
        Subquery(days.order_by("-day").values("day")[:1]),
        Subquery(bills.order_by("-last_day").values("last_day")[:1]),
    )
    newest: dict[int, date] = {}
    for home, *last_days in found:
        for day in filter(None, last_days):
            newest[home] = max(newest.get(home, date.min), min(day, before - timedelta(1)))
    return newest


def newest_common_day(households: QuerySet[Household]) -> date | None:
    """The newest day that most of the homes with readings have; failing that, the fullest."""
    # Those who have moved out get no more readings, and must not hold the window back.
    resident = households.filter(pk__in=Occupancy.objects.filter(end=None).values("household"))
    if newest := newest_days(resident):
        households = resident
    else:
        newest = newest_days(households)
    homes = len(newest)
    fullest, most = None, 0
    while newest:
        period = Period.window_to(max(newest.values()), SEARCHED_DAYS)
        counts = daily_usage(households, period).has_day.sum(axis=0)
        for count, day in zip(counts[::-1], reversed(period.days), strict=True):
            if count > homes / 2:
                return day
            if count > most:
                fullest, most = day, count
        newest = newest_days(households, before=period.start)
    return fullest


def _occupancies(households: QuerySet[Household]) -> QuerySet[Any]:
    return Occupancy.objects.filter(household__in=households).annotate(
        since=Coalesce("start", Value(date.min)), until=Coalesce("end", Value(date.max))
    )


def _import_ranks() -> dict[int, int]:
    """The published imports, numbered from the oldest."""
    return {pk: rank for rank, pk in enumerate(published_imports().values_list("pk", flat=True))}


def _metered_days(
    stays: dict[int, list[Stay]],
    ranks: dict[int, int],
    period: Period,
    day_seconds: Floats,
    sent_out: bool,
) -> Iterator[tuple[int, int, Any]]:
    """Row, column and the three figures of an `Energy`."""
    days = (
        MeterDay.objects.filter(meter__in=stays, day__gte=period.start, day__lt=period.end)
        .order_by("meter", "day")
        .values_list(
            "meter",
            "day",
            "source",
            "import_kwh",
            "export_kwh",
            "import_seconds",
            "intervals",
            named=True,
        )
    )
    published = (stored for stored in days.iterator() if stored.source in ranks)
    for (meter, day), group in groupby(published, key=attrgetter("meter", "day")):
        column = (day - period.start).days
        versions = sorted(group, key=lambda stored: ranks[stored.source])
        newest, whole_day = versions[-1], day_seconds[column]
        if newest.import_seconds == whole_day and not sent_out:
            energy: Any = newest.import_kwh, whole_day, whole_day
        else:
            intervals = np.vstack([unpack(stored.intervals) for stored in versions])
            edges = np.array([0, whole_day])
            energy = np.ravel(precedence.overlay(intervals, edges, sent_out=sent_out))
            if len(versions) == 1:  # the stored total is more exact than the packed intervals
                energy[0] = newest.export_kwh if sent_out else newest.import_kwh
        for stay in stays[meter]:
            if stay.start <= day < stay.end:
                yield stay.row, column, energy


def _bills(
    stays: dict[int, list[Stay]], ranks: dict[int, int], period: Period
) -> dict[int, list[tuple[float, float, float]]]:
    """Each row's bills, oldest import first. One that spans a move holds someone else's use."""
    bills = Bill.objects.filter(
        meter__in=stays, source__in=ranks, last_day__gte=period.start, first_day__lt=period.end
    )
    by_row = defaultdict(list)
    for bill in sorted(bills, key=lambda bill: ranks[bill.source_id]):
        kwh = -bill.kwh if bill.is_export else bill.kwh
        for stay in stays[bill.meter_id]:
            if stay.start <= bill.first_day and bill.last_day < stay.end:
                by_row[stay.row].append((bill.start.timestamp(), bill.end.timestamp(), kwh))
    return by_row
