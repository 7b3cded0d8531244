"""Reading usage back: published imports only, and only within each household's occupancy."""

from collections import defaultdict
from datetime import date, timedelta
from itertools import groupby
from operator import itemgetter

import numpy as np
from django.db.models import F, Max, Q, QuerySet
from numpy.typing import NDArray

from households.models import Household
from households.queries import current_study
from meters import precedence
from meters.days import midnights, unpack
from meters.models import Bill, MeterDay
from meters.precedence import Energy
from meters.usage import MIN_COVERAGE, DailyUsage, Period

HOUSEHOLD = "meter__occupancies__household"
SEARCHED_DAYS = 45


def daily_usage(households: QuerySet[Household], period: Period) -> DailyUsage:
    homes = list(households.order_by("pk").values_list("pk", flat=True))
    rows = {home: row for row, home in enumerate(homes)}
    edges = midnights(period.start, len(period), current_study().zone).astype(float)
    day_seconds = np.diff(edges)
    metered = _metered(households, rows, period, day_seconds)
    energy = precedence.fill_from_bills(
        metered, _billed(households, rows, period, edges), day_seconds
    )
    from_bills = energy.known_seconds - metered.known_seconds > (1 - MIN_COVERAGE) * day_seconds
    return DailyUsage(homes, period, energy.kwh, energy.known_seconds / day_seconds, from_bills)


def newest_day(households: QuerySet[Household], *, before: date = date.max) -> date | None:
    """The newest day on which any of these homes has any reading."""
    day = _days(households).filter(day__lt=before).aggregate(last=Max("day"))["last"]
    bill = _bills(households).filter(first_day__lt=before).aggregate(last=Max("last_day"))["last"]
    found = [min(last, before - timedelta(1)) for last in (day, bill) if last]
    return max(found, default=None)


def newest_common_day(households: QuerySet[Household]) -> date | None:
    """The newest day that most of the homes with readings have; failing that, the fullest."""
    with_readings = _days(households).values(HOUSEHOLD).union(_bills(households).values(HOUSEHOLD))
    homes = with_readings.count()
    fullest: tuple[int, date] | None = None
    before = date.max
    while newest := newest_day(households, before=before):
        period = Period.window_to(newest, SEARCHED_DAYS)
        counts = daily_usage(households, period).has_day.sum(axis=0)
        for count, day in zip(counts[::-1], reversed(period.days), strict=True):
            if count > homes / 2:
                return day
            if count > (fullest[0] if fullest else 0):
                fullest = count, day
        before = period.start
    return fullest[1] if fullest else None


def _lived_in(households: QuerySet[Household], first: str, last: str) -> Q:
    """Rows wholly inside an occupancy: a bill that spans a move holds someone else's use."""
    return (
        Q(source__published_at__isnull=False, meter__occupancies__household__in=households)
        & (Q(meter__occupancies__start=None) | Q(meter__occupancies__start__lte=F(first)))
        & (Q(meter__occupancies__end=None) | Q(meter__occupancies__end__gt=F(last)))
    )


def _days(households: QuerySet[Household]) -> QuerySet[MeterDay]:
    return MeterDay.objects.filter(_lived_in(households, "day", "day"))


def _bills(households: QuerySet[Household]) -> QuerySet[Bill]:
    return Bill.objects.filter(_lived_in(households, "first_day", "last_day"))


def _metered(
    households: QuerySet[Household],
    rows: dict[int, int],
    period: Period,
    day_seconds: NDArray[np.float64],
) -> Energy:
    energy = np.zeros((3, len(rows), len(period)))
    days = (
        _days(households)
        .filter(day__gte=period.start, day__lt=period.end)
        .order_by(HOUSEHOLD, "day", "source__published_at")
        .values_list(HOUSEHOLD, "day", "import_kwh", "import_seconds", "intervals")
    )
    for (home, day), group in groupby(days.iterator(), key=itemgetter(0, 1)):
        if home not in rows:  # joined while this was being read
            continue
        column = (day - period.start).days
        versions = list(group)
        *_, kwh, seconds, _ = versions[-1]
        if seconds == day_seconds[column]:
            energy[:, rows[home], column] = kwh, seconds, seconds
        else:
            intervals = np.vstack([unpack(version[-1]) for version in versions])
            merged = precedence.overlay(intervals, np.array([0, day_seconds[column]]))
            energy[:, rows[home], [column]] = merged
    return Energy(*energy)


def _billed(
    households: QuerySet[Household],
    rows: dict[int, int],
    period: Period,
    edges: NDArray[np.float64],
) -> Energy:
    bills = (
        _bills(households)
        .filter(last_day__gte=period.start, first_day__lt=period.end)
        .order_by("source__published_at")
        .values_list(HOUSEHOLD, "start", "end", "kwh", "is_export")
    )
    by_home = defaultdict(list)
    for home, start, end, kwh, is_export in bills:
        by_home[home].append((start.timestamp(), end.timestamp(), -kwh if is_export else kwh))
    energy = np.zeros((3, len(rows), len(period)))
    for home in by_home.keys() & rows.keys():
        energy[:, rows[home]] = precedence.overlay(np.array(by_home[home]), edges)
    return Energy(*energy)
