"""A place's weather day by day, and what is normal there."""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Self

import numpy as np

from common.arrays import Floats
from common.period import Period

if TYPE_CHECKING:  # every command imports this file, and few need pandas
    import pandas as pd

LONGEST_BRIDGED_GAP = 3  # days
DAYS_A_YEAR = 365.25
MIN_MONTHS_FOR_NORMALS = 11
HARMONICS = 2


@dataclass(frozen=True)
class DailyWeather:
    """Each day's means, with NaN for a gap. The days after the newest readings are a forecast."""

    period: Period
    temp_c: Floats
    radiation_wm2: Floats

    @classmethod
    def unknown(cls) -> Self:
        return cls(Period(date.min, date.min), np.empty(0), np.empty(0))

    @classmethod
    def of(cls, table: "pd.DataFrame") -> Self:
        """Take the columns of `weather.csv`, indexed by day. Short gaps in temperature close."""
        import pandas as pd

        if table.empty:
            return cls.unknown()
        table = table.set_axis(pd.to_datetime(table.index)).sort_index().asfreq("D")
        table = table.reindex(columns=["temp_c", "radiation_wm2"]).astype(float)
        is_gap = table.temp_c.isna()
        is_short = is_gap.groupby((~is_gap).cumsum()).transform("sum") <= LONGEST_BRIDGED_GAP
        temp_c = table.temp_c.interpolate(limit_area="inside").where(~is_gap | is_short)
        period = Period.window_to(table.index[-1].date(), len(table))
        return cls(period, temp_c.to_numpy(), table.radiation_wm2.to_numpy())

    def on(self, period: Period) -> "DailyWeather":
        """Return exactly these days."""
        temp_c, radiation_wm2 = self.period.realign([self.temp_c, self.radiation_wm2], period)
        return DailyWeather(period, temp_c, radiation_wm2)

    def before(self, day: date) -> "DailyWeather":
        """Return what was known on the morning of that day, to test a forecast fairly."""
        return self.on(Period(self.period.start, min(max(day, self.period.start), self.period.end)))

    def normal(self, values: Floats, period: Period) -> Floats:
        """Return what a figure for each of our days usually is at the time of year of `period`.

        It is NaN until nearly every month has been seen.
        """
        is_known = ~np.isnan(values)
        months = (np.datetime64(self.period.start) + np.arange(len(values))).astype("datetime64[M]")
        if len(set(months[is_known].astype(int) % 12)) < MIN_MONTHS_FOR_NORMALS:
            return np.full(len(period), np.nan)
        weights, *_ = np.linalg.lstsq(_seasons(self.period)[is_known], values[is_known])
        return _seasons(period) @ weights


def _seasons(period: Period) -> Floats:
    """Return days × a constant and the year's first sines and cosines."""
    years = (period.start.toordinal() + np.arange(len(period))) / DAYS_A_YEAR
    angles = 2 * np.pi * np.outer(years, np.arange(1, HARMONICS + 1))
    return np.column_stack([np.ones(len(period)), np.sin(angles), np.cos(angles)])
