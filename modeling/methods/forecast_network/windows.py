"""Cutting homes' days into the network's windows of 14 days × 8 features."""

from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np

from common.arrays import Flags, Floats, Indices
from common.period import Period
from modeling.methods.baseline.days import Days, mean
from modeling.methods.forecast.history import without_spikes
from modeling.methods.forecast.outlook import SUNSHINE_LASTS, TEMPERATURE_LASTS, with_normal
from modeling.methods.forecast.seasons import waves
from modeling.methods.forecast_network.results import WINDOW, Feature
from weather.daily import DailyWeather

KWH, TEMPERATURE, RADIATION, GAP, WEEK_SIN, WEEK_COS, YEAR_SIN, YEAR_COS = range(len(Feature))
LEVEL_DAYS = 56
MIN_IN_WINDOW = 7
HIGHEST = 5  # times a home's level


def conditions(weather: DailyWeather, period: Period) -> Floats:
    """Return days × features, with those that all homes share: the weather and the calendar."""
    table = np.zeros((len(period), len(Feature)))
    table[:, TEMPERATURE] = with_normal(
        weather, weather.temp_c, period, TEMPERATURE_LASTS, lowest=-np.inf
    )[0]
    table[:, RADIATION] = with_normal(weather, weather.radiation_wm2, period, SUNSHINE_LASTS)[0]
    week = 2 * np.pi * (period.start.weekday() + np.arange(len(period))) / 7
    table[:, WEEK_SIN], table[:, WEEK_COS] = np.sin(week), np.cos(week)
    table[:, YEAR_SIN], table[:, YEAR_COS] = waves(period)
    return table


@dataclass(frozen=True)
class Metered:
    """Homes × the days that a meter measured one by one. A bill's days are gaps."""

    period: Period
    kwh: Floats

    @classmethod
    def of(cls, days: Days) -> Self:
        return cls(days.period, np.where(days.is_billed, np.nan, without_spikes(days)))

    @property
    def has_window(self) -> Flags:
        """Flag the homes × columns before which there is enough to forecast from."""
        is_known = ~np.isnan(self.kwh)
        return (
            (_sum_before(is_known, LEVEL_DAYS) >= WINDOW)
            & (_sum_before(is_known, WINDOW) >= MIN_IN_WINDOW)
            & (_sum_before(is_known, 1) == 1)
            & (_sum_before(self.kwh > 0, LEVEL_DAYS) > 0)
        )

    def sample(self, most: int, seed: int, since: date = date.min) -> tuple[Indices, Indices]:
        """Return the homes and columns of at most so many days that are known and have a window."""
        is_example = self.has_window[:, :-1] & ~np.isnan(self.kwh)
        is_example[:, : max((since - self.period.start).days, 0)] = False
        places = np.random.default_rng(seed).permutation(np.flatnonzero(is_example))[:most]
        return np.divmod(places, len(self.period))

    def windows(self, homes: Indices, ends: Indices, shared: Floats) -> tuple[Floats, Floats]:
        """Return the window before each of these columns, and the level that it is relative to."""
        columns = ends[:, None] + np.arange(-LEVEL_DAYS, 0)
        recent = np.where(columns < 0, np.nan, self.kwh[homes[:, None], np.maximum(columns, 0)])
        level, kwh = mean(recent), recent[:, -WINDOW:]
        windows = shared.astype(np.float32)[columns[:, -WINDOW:]]
        windows[..., GAP] = is_gap = np.isnan(kwh)
        windows[..., KWH] = relative(np.where(is_gap, mean(kwh)[:, None], kwh), level[:, None])
        return windows, level


def relative(kwh: Floats, level: Floats) -> Floats:
    """Return by what share of the level the kWh are above it."""
    return np.minimum(kwh / level, HIGHEST) - 1


def _sum_before(flags: Flags, days: int) -> Indices:
    """Count the flags among so many days before each column, and before the end."""
    total = np.pad(flags, [(0, 0), (days + 1, 0)]).cumsum(axis=1)
    return total[:, days:] - total[:, :-days]
