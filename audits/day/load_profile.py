"""A household's load profile and base load, as every page, tip and endpoint states them."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from django.utils.functional import cached_property

from common.arrays import Floats
from common.period import Period
from common.request_cache import once_a_request
from households.models import Household
from meters.formats.clock import HOUR
from meters.usage.curves import kwh_by_time_of_day
from meters.usage.household import readings_of
from modeling.methods.baseline.hours import quietest_hours
from modeling.methods.patterns.salience import clock
from modeling.methods.patterns.weeks import (
    DAYS,
    DAYS_READ,
    HOURS,
    WORKDAYS,
    Weeks,
    without_small_gaps,
)

HALF_HOUR = HOUR // 2
FEWEST_DAYS = 5
DAYS_A_YEAR = 365


@dataclass(frozen=True)
class LoadProfile:
    """A household's average day, from some weeks of readings by the hour."""

    window: Period  # whole weeks
    measured: Floats  # its days × hours of kWh from the grid, and NaN for a gap
    first_halves: Floats | None = None  # each hour's share before half past, if that is known
    is_net_metered: bool = False

    @cached_property
    def _days(self) -> dict[date, Floats]:
        """Return the days that count. A week without any use is a dead meter or an empty home."""
        kwh = without_small_gaps(self.measured[None])[0]
        has_use = (kwh > 0).reshape(-1, DAYS * HOURS).any(axis=1).repeat(DAYS)
        counts = has_use & ~np.isnan(kwh).any(axis=1)
        return {self.window.start + timedelta(int(n)): kwh[n] for n in np.flatnonzero(counts)}

    @cached_property
    def _kwh(self) -> Floats:
        return np.array(list(self._days.values()))

    @property
    def has_enough_days(self) -> bool:
        return len(self._days) >= FEWEST_DAYS

    @property
    def period(self) -> Period:
        """Return the period from the first day that counts to the last."""
        return Period(min(self._days), max(self._days) + timedelta(1))

    @cached_property
    def hours(self) -> Floats:
        """Return the kWh in each hour of the average day."""
        return self._kwh.mean(axis=0)

    @cached_property
    def half_hours(self) -> Floats:
        first = self.hours * (0.5 if self.first_halves is None else self.first_halves)
        return np.c_[first, self.hours - first].ravel()

    @property
    def weekdays(self) -> list[float] | None:
        return _mean([kwh for day, kwh in self._days.items() if day.weekday() < WORKDAYS])

    @property
    def weekends(self) -> list[float] | None:
        return _mean([kwh for day, kwh in self._days.items() if day.weekday() >= WORKDAYS])

    @property
    def total(self) -> float:
        return float(self.hours.sum())

    @property
    def busiest_hour(self) -> str:
        return clock(2 * int(self.hours.argmax()))

    @cached_property
    def always_on_watts(self) -> int:
        """Return the base load, which is a usual day's quietest hour."""
        quietest = quietest_hours(self._kwh[None], np.array([self.is_net_metered]))
        return 5 * round(1000 * float(np.median(quietest)) / 5)

    @property
    def always_on_kwh_a_year(self) -> int:
        return round(round(self.always_on_watts * HOURS * DAYS_A_YEAR / 1000, -1))

    @property
    def always_on_kwh_bought_a_year(self) -> float:
        """Return a year of the base load, less whatever the household's own panels cover."""
        if not self.is_net_metered:
            return self.always_on_kwh_a_year
        return self._always_on_kwh_bought_a_day * DAYS_A_YEAR

    @property
    def always_on_bought_by_hour(self) -> Floats:
        return np.minimum(self._kwh, self.always_on_watts / 1000).mean(axis=0)

    @property
    def _always_on_kwh_bought_a_day(self) -> float:
        return float(self.always_on_bought_by_hour.sum())

    @property
    def has_enough_weeks(self) -> bool:
        """Say whether there is enough for a guess, which takes more than a profile does."""
        return bool(self._weeks.home.size)

    @cached_property
    def as_a_model_reads_it(self) -> Floats:
        """Return the average day of only those weeks that are full enough for a guess."""
        return self._weeks.typical_days().ravel()

    @cached_property
    def _weeks(self) -> Weeks:
        return Weeks.of(self.measured[None], self.window.start)


def profile_of(household: Household) -> LoadProfile | None:
    """Return the profile of its newest eight weeks by the hour, or None with too few days."""
    newest = readings_of(household).newest_fine_day()
    return profile_ending_on(household, newest) if newest else None


@once_a_request
def profile_ending_on(household: Household, last_day: date) -> LoadProfile | None:
    """Return the profile of the eight weeks up to this day, or None with too few days."""
    window, readings = Period.window_to(last_day, DAYS_READ), readings_of(household)
    days = readings.curves(window)
    profile = LoadProfile(
        window,
        kwh_by_time_of_day(days, window, HOUR),
        _first_halves(kwh_by_time_of_day(days, window, HALF_HOUR)),
        is_net_metered=readings.is_net_metered(window),
    )
    return profile if profile.has_enough_days else None


def _first_halves(half_hours: Floats) -> Floats | None:
    pairs = np.nansum(half_hours, axis=0).reshape(HOURS, 2) + 1e-9
    shares = pairs[:, 0] / pairs.sum(axis=1)
    return None if np.allclose(shares, 0.5) else shares


def _mean(days: list[Floats]) -> list[float] | None:
    return np.mean(days, axis=0).round(2).tolist() if days else None
