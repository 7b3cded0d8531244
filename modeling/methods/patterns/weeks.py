"""Homes' hourly use, cut into the weeks that a forest learns from."""

from dataclasses import dataclass
from datetime import date
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from common.arrays import Floats, Indices

Curves = NDArray[np.float32]  # weeks × Monday to Sunday × hours; a day is whole, or all NaN
Float = TypeVar("Float", np.float32, np.float64)

DAYS, HOURS = 7, 24
WORKDAYS = 5
MAX_MISSING_HOURS = 3
# An hour that is above both is a fault of the meter.
SPIKE_KWH, SPIKE_TIMES_MEAN = 50, 20
MIN_WORKDAYS = 3
MIN_WEEKS, MAX_WEEKS = 2, 8
DAYS_READ = MAX_WEEKS * DAYS


@dataclass(frozen=True)
class Weeks:
    """Weekly load curves, several for each home.

    Attributes
    ----------
    kwh
        Weeks × Monday to Sunday × 24 hours. A day is whole, or all NaN.
    home
        Each week's home, as its row in the array that `of` was given. Ascending.
    """

    kwh: Curves
    home: Indices

    @classmethod
    def of(cls, kwh: NDArray[np.floating], first_day: date) -> Self:
        """Cut hourly usage into weeks, filling small gaps and dropping spikes.

        Parameters
        ----------
        kwh
            Homes × days × 24 hours, with NaN for a gap. The days must be whole weeks.
        first_day
            The date of the first day, which may be any weekday.

        Returns
        -------
        Weeks
            The weeks with some use, three workdays and a weekend day. A home with under two such
            weeks has none.
        """
        shape = len(kwh), kwh.shape[1] // DAYS, DAYS, HOURS
        curves = without_small_gaps(kwh.astype(np.float32)).reshape(shape)
        curves = np.roll(curves, first_day.weekday(), axis=2)
        has_day = ~np.isnan(curves[..., 0])
        is_usable = (
            (has_day[..., :WORKDAYS].sum(axis=-1) >= MIN_WORKDAYS)
            & has_day[..., WORKDAYS:].any(axis=-1)
            & (curves > 0).any(axis=(2, 3))
        )
        is_usable &= is_usable.sum(axis=1, keepdims=True) >= MIN_WEEKS
        return cls(curves[is_usable], np.nonzero(is_usable)[0])

    @property
    def homes(self) -> Indices:
        return np.unique(self.home)

    def only(self, homes: Indices) -> "Weeks":
        """Return the weeks of these homes."""
        theirs = np.isin(self.home, homes)
        return Weeks(self.kwh[theirs], self.home[theirs])

    def newest(self, count: int) -> "Weeks":
        """Return each home's newest weeks."""
        is_kept = self.home.searchsorted(self.home, "right") - np.arange(len(self.home)) <= count
        return Weeks(self.kwh[is_kept], self.home[is_kept])

    def by_home(self, values: NDArray[np.number]) -> Floats:
        """Return each home's mean of `values`, which has a row for each week."""
        _, firsts, weeks = np.unique(self.home, return_index=True, return_counts=True)
        return (np.add.reduceat(values, firsts, dtype=np.float64).T / weeks).T

    def typical_days(self) -> Floats:
        """Return homes × hours: each home's load profile."""
        days = (~np.isnan(self.kwh)).sum(axis=1)
        return self.by_home(np.nansum(self.kwh, axis=1)) / self.by_home(days)


def without_small_gaps(hourly: NDArray[Float]) -> NDArray[Float]:
    """Fill a few missing hours with the home's mean for that hour. With more, drop the day."""
    is_spike = hourly > np.fmax(SPIKE_KWH, SPIKE_TIMES_MEAN * _mean(hourly, (1, 2)))
    hourly = np.where(is_spike, np.nan, hourly)
    is_gap, usual = np.isnan(hourly), _mean(hourly, (1,))
    filled = np.where(is_gap, np.where(np.isnan(usual), _mean(hourly, (1, 2)), usual), hourly)
    filled[is_gap.sum(axis=-1) > MAX_MISSING_HOURS] = np.nan
    return filled


def _mean(kwh: NDArray[Float], axes: tuple[int, ...]) -> NDArray[Float]:
    """Return `nanmean`, without its warning for a home that has nothing."""
    known = (~np.isnan(kwh)).sum(axes, np.float32, keepdims=True)
    with np.errstate(invalid="ignore"):
        return np.nansum(kwh, axes, keepdims=True) / known
