"""Which days have readings: the study's, each home's, and those that most homes share."""

from datetime import date, timedelta
from itertools import chain, repeat

from django.db.models import Max, Min, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Length

from households.models import Household
from meters.days import PACKED
from meters.models import Bill, Meter, MeterDay, Occupancy
from meters.readings import daily_usage
from meters.stays import holdings
from meters.storage import Published
from meters.usage import ALWAYS, Period

FIRST_SEARCHED_DAYS = 3  # with a nightly feed, it is nearly always among these
SEARCHED_DAYS = 45
READINGS_IN_A_FINE_DAY = 20


def span() -> Period | None:
    """From the study's first reading to its last."""
    published = Published.of().condition
    days = MeterDay.objects.filter(published).aggregate(Min("day"), Max("day"))
    bills = Bill.objects.filter(published).aggregate(Min("first_day"), Max("last_day"))
    return _period_of([*days.values(), *bills.values()])


def span_of(households: QuerySet[Household]) -> Period | None:
    """From their first reading to their last."""
    days, bills = _within_stay(households, ALWAYS)
    found = holdings(
        households,
        first_day=_first(days, "day"),
        first_bill=_first(bills, "first_day"),
        last_day=_first(days, "-day"),
        last_bill=_first(bills, "-last_day"),
    )
    return _period_of([day for stay in found for day in stay[-4:]])


def sends_energy_out() -> bool:
    return (
        MeterDay.objects.filter(export_kwh__gt=0).exists()
        or Bill.objects.filter(is_export=True).exists()
    )


def newest_days(households: QuerySet[Household], *, before: date = date.max) -> dict[int, date]:
    """For each home that has any reading before that day, the newest day with one."""
    days, bills = _within_stay(households, Period(date.min, before))
    found = holdings(
        households, last_day=_first(days, "-day"), last_bill=_first(bills, "-last_day")
    )
    newest: dict[int, date] = {}
    for home, *_stay, last_day, last_bill in found:
        for day in filter(None, [last_day, last_bill]):
            newest[home] = max(newest.get(home, date.min), min(day, before - timedelta(1)))
    return newest


def newest_fine_days(households: QuerySet[Household]) -> dict[int, date]:
    """For each home that has readings by the hour or finer, the newest day with them."""
    days, _bills = _within_stay(households, ALWAYS)
    fine = days.alias(size=Length("intervals")).filter(
        size__gte=READINGS_IN_A_FINE_DAY * PACKED.itemsize
    )
    found = holdings(households, last_day=_first(fine, "-day"))
    return dict(sorted((home, day) for home, *_stay, day in found if day))


def residents(households: QuerySet[Household]) -> QuerySet[Household]:
    """Those who have moved out get no more readings, and must not hold a window back."""
    moved_out = Occupancy.objects.exclude(
        household__in=Occupancy.objects.filter(end=None).values("household")
    )
    return households.exclude(pk__in=moved_out.values("household"))


def newest_by_meter() -> list[tuple[int, date | None, date | None]]:
    """Each meter, with its newest metered day and the last day of its newest bill."""
    theirs = Published.of().condition & Q(meter=OuterRef("pk"))
    days, bills = MeterDay.objects.filter(theirs), Bill.objects.filter(theirs)
    return list(Meter.objects.values_list("pk", _first(days, "-day"), _first(bills, "-last_day")))


def newest_common_day(households: QuerySet[Household]) -> date | None:
    """The newest day that most of the homes with readings have; failing that, the fullest."""
    resident = residents(households)
    if newest := newest_days(resident):
        households = resident
    else:
        newest = newest_days(households)
    homes = len(newest)
    fullest, most = None, 0
    lengths = chain([FIRST_SEARCHED_DAYS], repeat(SEARCHED_DAYS))
    while newest:
        period = Period.window_to(max(newest.values()), next(lengths))
        counts = daily_usage(households, period).has_day.sum(axis=0)
        for count, day in zip(counts[::-1], reversed(period.days), strict=True):
            if count > homes / 2:
                return day
            if count > most:
                fullest, most = day, count
        newest = newest_days(households, before=period.start)
    return fullest


def _within_stay(
    households: QuerySet[Household], period: Period
) -> tuple[QuerySet[MeterDay], QuerySet[Bill]]:
    """For subqueries of `holdings`."""
    theirs = Published.of(households).condition & Q(meter=OuterRef("held"))
    since, until = OuterRef("since"), OuterRef("until")
    days = Q(day__gte=period.start, day__lt=period.end)
    bills = Q(last_day__gte=period.start, first_day__lt=period.end)
    return (
        MeterDay.objects.filter(theirs, days, day__gte=since, day__lt=until),
        Bill.objects.filter(theirs, bills, first_day__gte=since, last_day__lt=until),
    )


def _first(rows: QuerySet[MeterDay] | QuerySet[Bill], order: str) -> Subquery:
    return Subquery(rows.order_by(order).values(order.lstrip("-"))[:1])


def _period_of(days: list[date | None]) -> Period | None:
    known = list(filter(None, days))
    return Period(min(known), max(known) + timedelta(1)) if known else None
