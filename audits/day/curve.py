"""A home's typical day, over the weeks that a guess is made from."""

from dataclasses import dataclass
from datetime import date

import numpy as np
from django.utils.functional import cached_property

from audits.models import Shape
from audits.rhythm import NIGHT
from households.models import Household
from meters.curves import by_the_clock
from meters.formats.clock import HOUR
from meters.home import readings_of
from meters.usage import Floats, Period
from modeling.methods.patterns.telling import clock
from modeling.methods.patterns.weeks import DAYS_READ, WORKDAYS, Weeks

HALF_HOUR = HOUR // 2
ALWAYS_ON_KW = 0.15
PEAK_KW = 0.15  # below this, there is nothing worth a tip
# These hours' use, as a multiple of the day's average.
PEAKS = {
    Shape.NIGHT: (NIGHT, 1.1),
    Shape.MORNING: (slice(6, 9), 1.3),
    Shape.DAYTIME: (slice(9, 16), 1.1),
    Shape.EVENING: (slice(17, 21), 1.3),
}


@dataclass(frozen=True)
class DayCurve:
    period: Period  # from its first day with readings to its last
    kwh: Floats  # in each half hour, on average
    is_half_hourly: bool  # otherwise both halves of an hour are the same
    weeks: Weeks

    @property
    def total(self) -> float:
        return float(self.kwh.sum())

    @property
    def hours(self) -> Floats:
        return self.kwh.reshape(-1, 2).sum(axis=1)

    @property
    def busiest_hour(self) -> str:
        return clock(2 * int(self.hours.argmax()))

    @cached_property
    def shapes(self) -> list[Shape]:
        kwh = self.weeks.kwh
        workday = np.nanmean(kwh[:, :WORKDAYS], axis=(0, 1))
        found = [
            shape
            for shape, (hours, times) in PEAKS.items()
            if workday[hours].mean() > max(PEAK_KW, times * workday.mean())
        ]
        # Heating and charging fill some homes' nights, and solar panels hide what is on by day.
        quietest = np.where(kwh > 0, kwh, np.inf).min(axis=-1)
        quietest = np.minimum(quietest, kwh[..., NIGHT].min(axis=-1))
        return [Shape.ALWAYS_ON, *found] if np.nanmedian(quietest) >= ALWAYS_ON_KW else found


def curve_of(household: Household, last_day: date) -> DayCurve | None:
    """None without enough weeks by the hour."""
    period = Period.window_to(last_day, DAYS_READ)
    days = readings_of(household).curves(period)
    weeks = Weeks.of(by_the_clock(days, period, HOUR)[None], period.start)
    if not weeks.home.size:
        return None
    # The hours are those that a model reads. The finer readings only say how each one divides.
    halves = by_the_clock(days, period, HALF_HOUR)
    used = [day for day, kwh in zip(period.days, halves, strict=True) if (kwh > 0).any()]
    pairs = np.nansum(halves, axis=0).reshape(-1, 2) + 1e-9
    shares = pairs / pairs.sum(axis=1, keepdims=True)
    return DayCurve(
        Period.window_to(used[-1], (used[-1] - used[0]).days + 1),
        (weeks.typical_days().T * shares).ravel(),
        is_half_hourly=not np.allclose(shares, 0.5),
        weeks=weeks,
    )
