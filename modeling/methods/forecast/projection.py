"""Homes' days with the unknown ones estimated, and their totals with ranges."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple, Self

import numpy as np

from common.arrays import Flags, Floats, Indices
from common.period import Period
from modeling.methods.baseline.days import Days, ratio
from modeling.methods.forecast.ranges import Range

MONTH = 30
LONGEST_MONTH = 31
YEAR = 364  # whole weeks
# A level's error grows with the days ahead to this power: slower than a random walk's.
DRIFT_POWER = 0.3
# A refiner's later days rest on its own earlier ones, so they stray further by this share.
FED_BACK_DOUBT = 0.3


class Variability(NamedTuple):
    """How far each home strays, in kWh a day: on a single day, and over a month."""

    noise: Floats
    drift: Floats


class Totals(NamedTuple):
    """Each home's kWh, with its 80% range."""

    kwh: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Calendar:
    """Some homes' days, from a month before the first that any of them lacks.

    Attributes
    ----------
    measured
        Homes × days, with NaN where the readings have nothing.
    lead
        Homes × days since the day after each home's newest reading. It is negative before that.
    """

    period: Period
    measured: Floats
    lead: Indices

    @classmethod
    def of(cls, days: Days, until: date) -> Self:
        ends = days.ends
        first = int(ends.min()) - LONGEST_MONTH
        period = Period(days.period.start + timedelta(first), until)
        lead = first + np.arange(len(period)) - ends[:, None]
        return cls(period, days.period.realign(days.kwh, period), lead)

    @property
    def ahead(self) -> Indices:
        """Return the lead, taking an earlier gap for the first day ahead."""
        return np.maximum(self.lead, 0)

    def flags(self, *periods: Period) -> Flags:
        """Flag the days of one period for all homes, or of one for each."""
        edges = np.array([(each.start.toordinal(), each.end.toordinal()) for each in periods])
        days = self.period.start.toordinal() + np.arange(len(self.period))
        return np.broadcast_to((edges[:, :1] <= days) & (days < edges[:, 1:]), self.lead.shape)

    def align(self, values: Floats | Flags, period: Period) -> Floats:
        """Return figures for the days of a period on our days, with 0 before its start."""
        return np.nan_to_num(period.realign(values, self.period))

    def next_month(self, values: Floats) -> Floats:
        """Return the mean of homes × days over each home's first 30 days ahead."""
        return values.mean(axis=1, where=(self.lead >= 0) & (self.lead < MONTH))

    def year_before(self, values: Floats, period: Period) -> Floats:
        """Return what homes × the days of a period were a year before each of our days."""
        start, end = (day - timedelta(YEAR) for day in (self.period.start, self.period.end))
        return period.realign(values, Period(start, end))


@dataclass(frozen=True)
class Projection:
    """A calendar with an estimate for every day, which counts where nothing is measured.

    `refined` flags the homes × days whose estimate is a `Refiner`'s.
    """

    calendar: Calendar
    estimated: Floats
    variability: Variability
    refined: Flags | bool = False

    def estimating(self, kwh: Floats) -> Self:
        return replace(self, estimated=np.broadcast_to(kwh, self.estimated.shape))

    def total(self, wanted: Flags) -> Floats:
        """Return each home's kWh on the flagged days."""
        return np.nansum(self.calendar.measured, axis=1, where=wanted) + self._open_kwh(wanted)

    def is_refined(self, wanted: Flags) -> Flags:
        """Flag the homes in whose total a refiner has a part."""
        return np.any(wanted & self.refined, axis=1)

    def spread(self, wanted: Flags) -> Floats:
        """Return the size of error to expect in that total."""
        is_open, (noise, drift) = self._is_open(wanted), self.variability
        days, leads = is_open.sum(axis=1), (self.calendar.ahead + 1).sum(axis=1, where=is_open)
        growth = np.nan_to_num(ratio(leads, days) / (MONTH / 2)) ** DRIFT_POWER
        fed_back = (is_open & self.refined & (self.calendar.lead > 0)).sum(axis=1)
        doubt = 1 + FED_BACK_DOUBT * fed_back / np.maximum(days, 1)
        return doubt * np.sqrt(days * noise**2 + (days * drift * growth) ** 2)

    def with_range(self, wanted: Flags, day: Range, month: Range) -> Totals:
        """Return that total with a range between that of a day and that of a month."""
        length = np.log(np.clip(self._is_open(wanted).sum(axis=1), 1, MONTH)) / np.log(MONTH)
        below, above = (np.outer(day, 1 - length) + np.outer(month, length)) * self.spread(wanted)
        kwh = self.total(wanted)
        return Totals(kwh, kwh - np.minimum(below, self._open_kwh(wanted)), kwh + above)

    def _is_open(self, wanted: Flags) -> Flags:
        return wanted & np.isnan(self.calendar.measured)

    def _open_kwh(self, wanted: Flags) -> Floats:
        return self.estimated.sum(axis=1, where=self._is_open(wanted))


class Refiner:
    """Puts its own estimates in place of some of the model's. This one changes nothing."""

    def refine(self, model: Projection, days: Days, today: date = date.max) -> Projection:
        """Return the projection of these homes, knowing only what came before `today`."""
        return model


UNREFINED = Refiner()
