"""A run of whole days."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from common.arrays import Floats

WINDOW_DAYS = 28
YEAR_DAYS = 365


@dataclass(frozen=True)
class Period:
    """The days from `start` up to, but not including, `end`."""

    start: date
    end: date  # excluded

    @classmethod
    def window_to(cls, last_day: date, days: int = WINDOW_DAYS) -> Self:
        """Return the period of so many days that ends with `last_day`."""
        return cls(last_day - timedelta(days - 1), last_day + timedelta(1))

    @classmethod
    def month_of(cls, day: date) -> Self:
        start = day.replace(day=1)
        return cls(start, (start + timedelta(31)).replace(day=1))

    @property
    def last_day(self) -> date:
        return self.end - timedelta(1)

    @property
    def days(self) -> list[date]:
        return [self.start + timedelta(n) for n in range(len(self))]

    @property
    def whole_months(self) -> list["Period"]:
        """Return the calendar months that lie wholly inside."""
        firsts = [day for day in [*self.days, self.end] if day.day == 1]
        return [Period(start, end) for start, end in pairwise(firsts)]

    def cut_to(self, other: "Period") -> "Period":
        """Return the days that both periods have."""
        return Period(max(self.start, other.start), min(self.end, other.end))

    def overlaps(self, first_day: date, last_day: date) -> bool:
        """Say whether it has any of the days from `first_day` to `last_day`, both included."""
        return self.start <= last_day and first_day < self.end

    def columns(self, other: "Period") -> slice:
        """Return the slice of an array of these days that lies in the other period."""
        low, high = (other.start - self.start).days, (other.end - self.start).days
        return slice(max(low, 0), max(high, 0))

    def realign(self, values: ArrayLike, other: "Period") -> Floats:
        """Return values whose last axis is these days on the other's days, padded with NaN."""
        given = np.asarray(values)
        aligned = np.full((*given.shape[:-1], len(other)), np.nan)
        aligned[..., other.columns(self)] = given[..., self.columns(other)]
        return aligned

    def __len__(self) -> int:
        return (self.end - self.start).days
