"""Homes' hourly use, cut into the weeks that a forest learns from."""

import hashlib
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

Curves = NDArray[np.float32]  # weeks × Monday to Sunday × hours; a day is whole, or all NaN
Rows = NDArray[np.intp]

DAYS, HOURS = 7, 24
WORKDAYS = 5
MOST_MISSING_HOURS = 3
FEWEST_WORKDAYS = 3
FEWEST_WEEKS, MOST_WEEKS = 2, 8
DAYS_READ = MOST_WEEKS * DAYS


@dataclass(frozen=True)
class Weeks:
    kwh: Curves
    home: Rows  # whose each week is; ascending

    @classmethod
    def of(cls, hourly: NDArray[np.floating], first_day: date) -> Self:
        """From homes × days × hours, for whole weeks. A home with too few gets none."""
        shape = len(hourly), hourly.shape[1] // DAYS, DAYS, HOURS
        kwh = _without_small_gaps(hourly.astype(np.float32)).reshape(shape)
        kwh = np.roll(kwh, first_day.weekday(), axis=2)
        has_day = ~np.isnan(kwh[..., 0])
        counts = (
            (has_day[..., :WORKDAYS].sum(axis=-1) >= FEWEST_WORKDAYS)
            & has_day[..., WORKDAYS:].any(axis=-1)
            & (kwh > 0).any(axis=(2, 3))
        )
        counts &= counts.sum(axis=1, keepdims=True) >= FEWEST_WEEKS
        return cls(kwh[counts], np.nonzero(counts)[0])

    @property
    def homes(self) -> Rows:
        return np.unique(self.home)

    def only(self, homes: Rows) -> "Weeks":
        theirs = np.isin(self.home, homes)
        return Weeks(self.kwh[theirs], self.home[theirs])

    def by_home(self, values: NDArray[np.floating]) -> NDArray[np.float64]:
        """Each home's average of something that each week has."""
        _, firsts, weeks = np.unique(self.home, return_index=True, return_counts=True)
        return (np.add.reduceat(values, firsts, dtype=np.float64).T / weeks).T

    @cached_property
    def digests(self) -> dict[int, str]:
        """By home. One changes when any reading behind that home's weeks does."""
        homes, firsts = np.unique(self.home, return_index=True)
        watt_hours = np.nan_to_num(1000 * self.kwh, nan=-1).round().astype(np.int64)
        return {
            home: hashlib.sha256(weeks.tobytes()).hexdigest()
            for home, weeks in zip(homes.tolist(), np.split(watt_hours, firsts)[1:], strict=True)
        }

    def typical_days(self) -> NDArray[np.float64]:
        """Homes × hours."""
        return self.by_home(np.nanmean(self.kwh, axis=1))


def _without_small_gaps(hourly: NDArray[np.float32]) -> NDArray[np.float32]:
    """A few missing hours get the home's average for that hour. With more, the day is left out."""
    is_gap = np.isnan(hourly)
    with np.errstate(invalid="ignore"):
        usual = np.nansum(hourly, axis=1) / (~is_gap).sum(axis=1, dtype=np.float32)
    filled = np.where(is_gap, usual[:, None], hourly)
    filled[(is_gap.sum(axis=-1) > MOST_MISSING_HOURS) | np.isnan(filled).any(axis=-1)] = np.nan
    return filled
