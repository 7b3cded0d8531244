"""The weather of each day: as measured or forecast where that is known, and otherwise as normal."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from common.arrays import Flags, Floats
from common.period import Period
from modeling.methods.baseline.days import moving_mean
from modeling.methods.baseline.degree_days import DegreeDays
from weather.daily import DailyWeather

# The share of a day's departure from normal that is left the day after.
TEMPERATURE_LASTS, SUNSHINE_LASTS = 0.9, 0.25
SMOOTHED_DAYS = 29


@dataclass(frozen=True)
class Outlook:
    """Figures for each day, without gaps. One that the study has never had is 0 throughout."""

    period: Period
    heating: Floats  # degree days
    cooling: Floats
    radiation_wm2: Floats
    normal_radiation_wm2: Floats
    knows_temperature: Flags
    knows_radiation: Flags
    has_normals: bool  # of temperature

    @classmethod
    def of(cls, weather: DailyWeather, period: Period) -> Self:
        heating, cooling = (
            with_normal(weather, each, period, TEMPERATURE_LASTS)[0]
            for each in DegreeDays.of(weather, weather.period)
        )
        radiation, normal = with_normal(weather, weather.radiation_wm2, period, SUNSHINE_LASTS)
        known = weather.on(period)
        temperature, sunshine = ~np.isnan([known.temp_c, known.radiation_wm2])
        has_normals = not np.isnan(weather.normal(weather.temp_c, period)).any()
        return cls(period, heating, cooling, radiation, normal, temperature, sunshine, has_normals)


def fill(values: Floats, normal: Floats, lasts: float) -> Floats:
    """Return the values with each gap drifting from the last known one back to normal."""
    days, is_known = np.arange(len(values)), ~np.isnan(values)
    newest = np.maximum.accumulate(np.where(is_known, days, 0))
    return normal + np.nan_to_num(values - normal)[newest] * lasts ** (days - newest)


def with_normal(
    weather: DailyWeather, values: Floats, period: Period, lasts: float, lowest: float = 0
) -> tuple[Floats, Floats]:
    """Return a figure on these days with its gaps filled, and its normal."""
    known, normal = weather.period.realign(values, period), weather.normal(values, period)
    if np.isnan(normal).any():
        normal = _nearest_weeks(values, (period.start - weather.period.start).days, len(period))
    normal = np.maximum(normal, lowest)
    return np.maximum(fill(known, normal, lasts), lowest), normal


def _nearest_weeks(values: Floats, first: int, days: int) -> Floats:
    """Return the mean of the nearest known weeks, which stands in for normals in a first year."""
    if not (known := np.flatnonzero(~np.isnan(values))).size:
        return np.zeros(days)
    return np.interp(first + np.arange(days), known, moving_mean(values, SMOOTHED_DAYS)[known])
