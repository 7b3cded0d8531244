"""A home's typical day, and what it uses around the clock."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from households.models import Household
from meters.curves import by_the_clock
from meters.formats.clock import HOUR
from meters.home import readings_of
from meters.usage import Floats, Period

FEWEST_DAYS = 5
NIGHT = slice(0, 5)
SATURDAY = 5


@dataclass(frozen=True)
class Rhythm:
    period: Period
    weekdays: list[float] | None  # kWh in each hour, on average
    weekends: list[float] | None
    busiest_hour: int
    always_on_watts: int
    always_on_percent: int

    @property
    def always_on_kwh_a_year(self) -> int:
        return round(round(self.always_on_watts * 24 * 365 / 1000, -1))


def rhythm_of(household: Household, last_day: date) -> Rhythm | None:
    """From the whole days of four weeks. None without enough readings by the hour."""
    period = Period.window_to(last_day)
    found = readings_of(household).curves(period)
    days = zip(period.days, by_the_clock(found, period, HOUR), strict=True)
    hours = {day: kwh for day, kwh in days if not np.isnan(kwh).any()}
    if len(hours) < FEWEST_DAYS or not (kwh := np.array(list(hours.values()))).any():
        return None
    is_weekend = np.array([day.weekday() >= SATURDAY for day in hours])
    # By day, solar panels hide what is on.
    has_solar = any((curve.periods[:, 2] < 0).any() for curve in found.values())
    quietest = kwh[:, NIGHT] if has_solar or not np.median(kwh.min(axis=1)) else kwh
    kw = float(np.median(quietest.min(axis=1)))
    return Rhythm(
        Period.window_to(max(hours), (max(hours) - min(hours)).days + 1),
        _average(kwh[~is_weekend]),
        _average(kwh[is_weekend]),
        busiest_hour=int(kwh.mean(axis=0).argmax()),
        always_on_watts=5 * round(1000 * kw / 5),
        always_on_percent=round(100 * np.minimum(kwh, kw).sum() / kwh.sum()),
    )


def _average(kwh: Floats) -> list[float] | None:
    return kwh.mean(axis=0).round(2).tolist() if len(kwh) else None
