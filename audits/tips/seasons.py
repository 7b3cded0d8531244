"""How much of a year some days stand for. Seven winter weeks are much more than 13% of its heating.

A study may have no weather, or only that of those same weeks, so this goes by the calendar.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from audits.tips.ranges import Range
from common.period import YEAR_DAYS, Period

COLDEST_DAY = 20  # of a northern year
# How far the year's mean lies on the cold side of where heating begins, as a share of the swing
# from mean to midwinter. At 0 the season is half the year, and at 1 it never quite ends.
HEATING_CLIMATES, COOLING_CLIMATES = (0, 1), (-0.5, 0.5)
# How far a few weeks may lie from the usual for their season. It shrinks to 0 in a whole year.
DOUBT = 0.25
# Days with less than this much of an average day's heating say nothing about a year's.
LEAST_OF_A_SEASON = 0.5


@dataclass(frozen=True, slots=True)
class Coverage:
    """The share of a year's days, heating and cooling that some readings hold."""

    days: float
    heating: Range
    cooling: Range

    def holds(self, season: Range) -> bool:
        """Say whether enough of the days lie in the heating or cooling season."""
        return season.low >= LEAST_OF_A_SEASON * self.days

    def for_a_year(self, kwh: Range, share: Range) -> Range:
        """Return a year's kWh, of which these are such a share."""
        doubt = DOUBT * max(1 - share.middle, 1 - self.days, 0)
        low, high = kwh.low / share.high * (1 - doubt), kwh.high / share.low * (1 + doubt)
        return Range(max(low, kwh.low) if self.days <= 1 else low, high)


@lru_cache(maxsize=1000)
def coverage_of(period: Period, missing_days: int = 0, *, is_southern: bool = False) -> Coverage:
    """Return how much of a year the period's readings hold."""
    read = 1 - missing_days / len(period)
    days = period.start.timetuple().tm_yday + np.arange(len(period) + YEAR_DAYS)
    cold = np.cos(2 * np.pi * (days - COLDEST_DAY) / YEAR_DAYS) * (-1 if is_southern else 1)

    def share(degrees: np.ndarray, climates: tuple[float, float]) -> Range:
        need = np.maximum(np.add.outer(climates, degrees), 0)
        shares = (need[:, : len(period)].sum(axis=1) / need[:, -YEAR_DAYS:].sum(axis=1)).round(9)
        return Range(float(shares.min()), float(shares.max())) * read

    return Coverage(
        read * len(period) / YEAR_DAYS,
        share(cold, HEATING_CLIMATES),
        share(-cold, COOLING_CLIMATES),
    )


@cache
def is_southern(zone: str) -> bool:
    """Say whether a time zone's city lies south of the equator."""
    table = files("tzdata").joinpath("zoneinfo/zone.tab").read_text(encoding="utf-8")
    rows = (line.split("\t") for line in table.splitlines() if not line.startswith("#"))
    return any(name == zone and place.startswith("-") for _country, place, name, *_rest in rows)
