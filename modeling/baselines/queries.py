"""Reading households' days in batches, each home with its response to the weather."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self

import numpy as np
from django.db.models import QuerySet

from common.arrays import Flags, Floats
from common.period import Period
from common.progress import Progress
from households.models import Household
from meters.models import Occupancy
from meters.usage import coverage
from meters.usage.curves import hourly_usage
from meters.usage.daily import DailyUsage
from meters.usage.net_metering import NetMetering
from meters.usage.queries import HOUSEHOLD_DAYS_IN_A_BATCH, METERS_IN_A_QUERY, daily_usage
from modeling.methods.baseline.breakdown import BASE_LOAD_DAYS, DailyParts
from modeling.methods.baseline.days import Days
from modeling.methods.baseline.degree_days import FIT_DAYS, DegreeDays, WeatherResponse
from modeling.methods.baseline.hours import HOURS, Hourly
from modeling.methods.baseline.results import Breakdown
from weather.daily import DailyWeather
from weather.queries import daily_weather

HISTORY_DAYS = 26 * 31  # thirteen months and the one under way, and the year before each
HOURLY_DAYS = 14 * 31
NEWEST_DAYS_APART = timedelta(days=100)


@dataclass(frozen=True)
class Batch:
    """Some households whose readings end at about the same time. Each array has a row for each."""

    households: list[int]
    days: Days
    measured: Floats  # kWh on each day, not scaled up for gaps
    is_net_metered: Flags
    degree_days: DegreeDays
    response: WeatherResponse

    @classmethod
    def fit(
        cls, usage: DailyUsage, known: Days, net_metering: NetMetering, weather: DailyWeather
    ) -> Self:
        """Return the homes of `usage`, each with the response to the weather that `known` shows."""
        degree_days = DegreeDays.of(weather, usage.period)
        year = Period.window_to(usage.period.last_day, 365)
        is_net_metered = net_metering.during(year, usage.households)
        # With panels, a winter's bills are high for want of sun, which would pass for heating.
        telling = known.only(~(known.is_billed & is_net_metered[:, None]))
        response = WeatherResponse.fit(telling, degree_days)
        return cls(usage.households, known, usage.kwh, is_net_metered, degree_days, response)

    @property
    def period(self) -> Period:
        return self.days.period

    @property
    def by_weather(self) -> Floats:
        """Return the kWh that the weather adds on each day, as the readings would show it."""
        return self.days.as_read(self.response.kwh(self.degree_days))

    def read_hours(self, days: int = HOURLY_DAYS) -> Hourly:
        """Read the hours of the newest days. They are large, so no batch keeps them."""
        period, households = self.newest(days), Household.objects.filter(pk__in=self.households)
        return self.hours_from(hourly_usage(households, period), period)

    def newest(self, days: int) -> Period:
        return Period.window_to(self.period.last_day, days).cut_to(self.period)

    def hours_from(self, found: Mapping[int, Floats], period: Period) -> Hourly:
        """Return some of its homes' days × hours as one array, without the days that it lacks."""
        rows = np.searchsorted(self.households, list(found))
        kwh = np.array(list(found.values()), float).reshape(len(found), len(period), HOURS)
        kwh[~self.days.is_known[rows, self.period.columns(period)]] = np.nan
        return Hourly(period, rows, kwh)

    def split(self, hourly: Hourly) -> DailyParts:
        return DailyParts.of(
            self.days, self.measured, hourly, self.degree_days, self.response, self.is_net_metered
        )


def read_batches(
    households: QuerySet[Household],
    weather: DailyWeather,
    *,
    before: date = date.max,
    days: int = HISTORY_DAYS,
) -> Iterator[Batch]:
    """Yield every household that has readings before that day, with so many days up to its last."""
    if (span := coverage.study_span()) is None:
        return
    net_metering = NetMetering.of(households)
    for newest, period in periods_to_read(coverage.newest_days(households, before=before), days):
        usage = daily_usage(Household.objects.filter(pk__in=newest), period.cut_to(span))
        yield Batch.fit(usage, _since_moving(usage, newest), net_metering, weather)


def periods_to_read(
    newest_days: dict[int, date], days: int = HISTORY_DAYS
) -> Iterator[tuple[dict[int, date], Period]]:
    """Yield as many homes as make a batch, and the period that gives each so many days."""
    size = min(METERS_IN_A_QUERY, HOUSEHOLD_DAYS_IN_A_BATCH // days + 1)
    for newest in _in_batches(newest_days, size):
        first = Period.window_to(min(newest.values()), days).start
        yield newest, Period(first, max(newest.values()) + timedelta(1))


def breakdowns(
    households: QuerySet[Household], period: Period, progress: Progress
) -> Iterator[tuple[int, Breakdown]]:
    """Yield each household that has readings in the period, with its breakdown.

    Each is fitted on the year or so from the period's start, or else on its newest readings, as
    its pages are.
    """
    if (span := coverage.study_span()) is None or not span.overlaps(period.start, period.last_day):
        return
    period = period.cut_to(span)
    before, count, done = max(period.end, period.start + timedelta(FIT_DAYS)), households.count(), 0
    days = max(FIT_DAYS, len(period)) + BASE_LOAD_DAYS
    for batch in read_batches(households, daily_weather(), before=before, days=days):
        found = batch.split(batch.read_hours(days)).breakdowns(period)
        yield from ((pk, each) for pk, each in zip(batch.households, found, strict=True) if each)
        progress((done := done + len(found)) / count)


def meter_names(households: QuerySet[Household]) -> dict[int, str]:
    """Name each household by its newest meter, or else by its survey's id or its pseudonym."""
    names = {each.pk: each.survey_id or each.pseudonym for each in households.order_by("pk")}
    at_meters = Occupancy.objects.filter(household__in=households).order_by("pk")
    return names | dict(at_meters.values_list("household", "meter__identifier"))


def _since_moving(usage: DailyUsage, newest: dict[int, date]) -> Days:
    """Return the days without those at an earlier home, which say nothing about this one."""
    is_here = np.ones(usage.kwh.shape, bool)
    left = Occupancy.objects.filter(household__in=usage.households, end__gt=usage.period.start)
    for household, day in left.values_list("household", "end"):
        if day and day <= newest[household]:
            is_here[usage.households.index(household), usage.columns(Period(date.min, day))] = False
    return Days.of(usage).only(is_here)


def _in_batches(newest: dict[int, date], size: int) -> Iterator[dict[int, date]]:
    """Split households' newest days, so that one old upload does not stretch everyone's period."""
    batch: dict[int, date] = {}
    for household, day in sorted(newest.items(), key=lambda each: each[::-1]):
        earliest = next(iter(batch.values()), day)
        if len(batch) == size or day - earliest > NEWEST_DAYS_APART:
            yield batch
            batch = {}
        batch[household] = day
    if batch:
        yield batch
