"""How much heating and cooling some days need, against a year of the national survey."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from common.period import YEAR_DAYS, Period
from meters.usage.daily import MIN_COVERAGE
from weather.daily import DailyWeather

CATEGORIES = ("heating", "cooling")
BASE_C = 18.3  # 65 °F, as US degree days are counted
# Degree days a day in the homes of the survey, in round figures.
USUAL_HEATING, USUAL_COOLING = 6, 2.2
# With fewer than these, heating or cooling stays off.
LEAST_HEATING, LEAST_COOLING = 2.5, 1
MAX_FACTOR = 3
WHOLE_YEAR_DAYS, SAME_SEASON_DAYS = 330, 30


def is_whole_year(period: Period) -> bool:
    return len(period) >= WHOLE_YEAR_DAYS


@dataclass(frozen=True)
class Season:
    """The time of year of some usage. By default, it is a whole year.

    Attributes
    ----------
    heating, cooling
        Factors on a year's: 0 out of season, and None without weather.
    day_of_year
        That of the middle day, or None for a whole year.
    """

    heating: float | None = 1
    cooling: float | None = 1
    day_of_year: int | None = None

    @classmethod
    def of(cls, period: Period, weather: DailyWeather) -> Self:
        """Return the season of these days. A whole year needs no weather."""
        if is_whole_year(period):
            return cls()
        middle = period.days[len(period) // 2].timetuple().tm_yday
        known = (temp_c := weather.on(period).temp_c)[~np.isnan(temp_c)]
        if len(known) < MIN_COVERAGE * len(period):
            return cls(None, None, middle)
        cold, heat = (float(each.clip(0).mean()) for each in (BASE_C - known, known - BASE_C))
        return cls(
            min(cold / USUAL_HEATING, MAX_FACTOR) if cold >= LEAST_HEATING else 0,
            min(heat / USUAL_COOLING, MAX_FACTOR) if heat >= LEAST_COOLING else 0,
            middle,
        )

    def factor(self, category: str) -> float | None:
        """Return the factor for questions of this category, which is 1 for all but two."""
        return getattr(self, category) if category in CATEGORIES else 1

    def factor_from(self, fitted: "Season", category: str) -> float:
        """Return the factor on a weight from another season, or 0 if that is unknown."""
        own, theirs = self.factor(category), fitted.factor(category)
        if own == theirs and (own is not None or self._is_near(fitted)):
            return 1
        if own is None or theirs is None:
            return float(own != 0 and self._is_near(fitted))
        return min(own / theirs, MAX_FACTOR) if theirs else 0

    def _is_near(self, other: "Season") -> bool:
        if self.day_of_year is None or other.day_of_year is None:
            return False
        apart = abs(self.day_of_year - other.day_of_year)
        return min(apart, YEAR_DAYS - apart) <= SAME_SEASON_DAYS
