"""Adjusting usage for season: what each home would use on the average day of a normal year.

A home is expected to follow its own response to the weather, times what is left of the season in
other homes. Its readings set its level against that, so the more of the year it has, the less rests
on the others.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from common import privacy_gate
from common.arrays import Flags, Floats, Indices
from common.period import Period
from modeling.methods.baseline.days import Days, mean, ratio
from modeling.methods.baseline.degree_days import DegreeDays, WeatherResponse
from modeling.methods.baseline.trend import Trend, relative_use, without_weather
from modeling.methods.groups.results import Adjustment
from weather.daily import DailyWeather

MIN_DAYS_OF_A_YEAR = 300
MAX_HOMES_FOR_A_SEASON = 2000  # more take memory, and tell no more
# A summer says nothing about heating. A home must have seen this share of a normal day's degrees,
MIN_SHARE_SEEN = 0.5
NEGLIGIBLE_DEGREES = 1  # unless the place has hardly any


class Climate(NamedTuple):
    """A year's degree days as they were, or normal for a gap, and as they normally are."""

    actual: DegreeDays
    normal: DegreeDays

    @classmethod
    def of(cls, weather: DailyWeather, year: Period) -> Self:
        """Everything is NaN if the weather is too short for normals."""
        every = DegreeDays.of(weather, weather.period)
        normal = np.array([weather.normal(degrees, year) for degrees in every]).clip(0)
        actual = weather.period.realign(every, year)
        return cls(DegreeDays(*np.where(np.isnan(actual), normal, actual)), DegreeDays(*normal))

    def effects(self, days: Days, response: WeatherResponse) -> Floats:
        """Return actual and normal × homes × days of the kWh that the weather adds.

        It is NaN for a home whose readings cannot tell.
        """
        # A slope that is only in doubt has an upper bound. It adds nothing, as on a home's pages.
        is_fitted = [~np.isnan(slopes.high) for slopes in response]
        is_told = np.any(is_fitted, axis=0)
        for has_slope, actual, normal in zip(is_fitted, *self, strict=True):
            has_seen = mean(days.as_read(actual)) >= MIN_SHARE_SEEN * normal.mean()
            is_told &= (has_slope & has_seen) | (normal.mean() < NEGLIGIBLE_DEGREES)
        effects = [days.as_read(response.kwh(self.actual)), response.kwh(self.normal)]
        return np.where(is_told[:, None], effects, np.nan)


class Adjusted(NamedTuple):
    """Each home's kWh on an average day, which is NaN if there was nothing to adjust it by."""

    kwh: Floats
    method: Adjustment


@dataclass(frozen=True)
class PastYear:
    """Homes × days of kWh with NaN for a gap, and the `Climate.effects` on them."""

    period: Period
    kwh: Floats
    effects: Floats

    def __getitem__(self, homes: Flags | Indices) -> "PastYear":
        return PastYear(self.period, self.kwh[homes], self.effects[:, homes])

    @cached_property
    def adjusted(self) -> Adjusted:
        has_days = ~np.isnan(self.kwh).all(axis=1)
        is_told = has_days & ~np.isnan(self.effects[1]).any(axis=1)
        kwh, (actual, normal) = self.kwh[is_told], self.effects[:, is_told]
        # A home whose response is unknown gets the whole of the others' season, the weather's too.
        whole = _season(self.period, self.kwh, np.zeros_like(self.kwh))
        if whole is None and is_told.sum() <= has_days.sum() / 2:
            return Adjusted(np.full(len(self.kwh), np.nan), Adjustment.NONE)
        daily, rest = _at_their_level(self.kwh, 1, 1, whole), _season(self.period, kwh, actual)
        if whole is not None and rest is None:
            return Adjusted(daily, Adjustment.PAST_YEAR)
        usual = without_weather(kwh, actual)
        daily[is_told] = _at_their_level(kwh, usual + actual, usual + normal, rest)
        return Adjusted(daily, Adjustment.WEATHER if whole is None else Adjustment.BOTH)

    def adjusted_among(self, members: Flags) -> Floats:
        """Return these homes' kWh a day, by their own season if enough of them have the year.

        A newcomer to a group that heats with electricity is more like it than like the study.
        """
        own = self[members].adjusted
        has_year = own.method in (Adjustment.PAST_YEAR, Adjustment.BOTH)
        return own.kwh if has_year else self.adjusted.kwh[members]


def _at_their_level(
    kwh: Floats, expected: Floats | float, normal: Floats | float, season: Floats | None
) -> Floats:
    """Scale a normal year by how each home's readings compare with what was expected of them."""
    index = np.ones(kwh.shape[1]) if season is None else season
    on_its_days = mean(np.where(np.isnan(kwh), np.nan, expected * index))
    return np.where(mean(kwh) == 0, 0, ratio(mean(kwh) * mean(normal * index), on_its_days))


def _season(year: Period, kwh: Floats, by_weather: Floats) -> Floats | None:
    """Return each day's use as a multiple of the usual, or None unless a crowd has the year."""
    homes = np.flatnonzero((~np.isnan(kwh)).sum(axis=1) >= MIN_DAYS_OF_A_YEAR)
    homes = homes[:: len(homes) // MAX_HOMES_FOR_A_SEASON + 1]
    relative = relative_use(kwh[homes], by_weather[homes])
    relative[:, (~np.isnan(relative)).sum(axis=0) < privacy_gate.MIN_HOMES] = np.nan
    index = Trend.of(year, relative).index
    if len(known := np.flatnonzero(index > 0)) < MIN_DAYS_OF_A_YEAR:
        return None
    return np.interp(np.arange(len(year)), known, index[known], period=len(year))
