"""The forecasts of a batch of homes, for their pages and for the command."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Self

import numpy as np

from common.arrays import Flags, Indices
from common.period import Period
from modeling.methods.baseline.days import Days
from modeling.methods.forecast import history
from modeling.methods.forecast.forecaster import Forecaster, Prediction
from modeling.methods.forecast.projection import LONGEST_MONTH
from modeling.methods.forecast.results import DayAhead, Estimate, Forecast, Method

WEEK = 7
DIGITS = 3


@dataclass(frozen=True)
class Homes:
    """Some homes' readings. `export` has a row for each of those that are net-metered."""

    use: Days
    is_net_metered: Flags
    export: Days

    def since_panels(self) -> Self:
        """Leave out the days before a home's first export, when it may have had no panels."""
        has_use = np.logical_or.accumulate(self.use.is_known[self.is_net_metered], axis=1)
        has_use |= ~has_use[:, -1:]  # its meter may measure only export
        is_solar = np.logical_or.accumulate((self.export.kwh > 0) & has_use, axis=1)
        export, counts = self.export.only(is_solar), np.ones(self.use.kwh.shape, bool)
        is_enough = (is_solar & self.use.is_known[self.is_net_metered]).sum(1) >= history.MIN_DAYS
        counts[self.is_net_metered] = is_solar | ~is_enough[:, None]
        return replace(self, use=self.use.only(counts), export=export)

    def without(self, homes: Flags) -> Self:
        """Return the same rows, with no readings in those that are flagged."""
        stays = ~homes[:, None]
        export = self.export.only(stays[self.is_net_metered])
        return replace(self, use=self.use.only(stays), export=export)

    @property
    def ends(self) -> Indices:
        """Return the column after each home's newest day of use, or else of export."""
        ends = self.use.ends
        solar = ends[self.is_net_metered]
        ends[self.is_net_metered] = np.where(solar, solar, self.export.ends)
        return ends


@dataclass(frozen=True)
class _Part:
    """The use or the export of those homes for which it can be forecast."""

    rows: Indices
    prediction: Prediction | None

    def estimates(self, periods: list[Period]) -> list[Estimate | None]:
        """Return a total for each home of the batch, over its own period."""
        found: list[Estimate | None] = [None] * len(periods)
        if self.prediction:
            totals = self.prediction.totals(*(periods[row] for row in self.rows))
            for row, figures in zip(self.rows, np.round(totals, DIGITS).T.tolist(), strict=True):
                found[row] = Estimate(*figures)
        return found

    def refined(self, periods: list[Period]) -> Indices:
        """Return the homes of the batch in whose total a refiner has a part."""
        if not self.prediction:
            return self.rows
        projection = self.prediction.projection
        wanted = projection.calendar.flags(*(periods[row] for row in self.rows))
        return self.rows[projection.is_refined(wanted)]


@dataclass(frozen=True)
class Coming:
    """Each home's days from its start: the study's, or later if its own readings are newer."""

    homes: Homes
    starts: list[date]
    use: _Part
    export: _Part
    forecaster: Forecaster

    @classmethod
    def of(
        cls,
        homes: Homes,
        forecaster: Forecaster,
        start: date,
        days: int = LONGEST_MONTH,
        method: Method | None = None,
    ) -> Self:
        """Forecast so many days, by this method or else by those that serve."""
        first = homes.use.period.start
        columns = np.maximum(homes.ends, (start - first).days)
        starts = [first + timedelta(column) for column in columns.tolist()]
        until, solar = max(starts) + timedelta(days), np.flatnonzero(homes.is_net_metered)
        known = homes.since_panels()
        using = np.flatnonzero(history.can_be_forecast(known.use, columns))
        sending = np.flatnonzero(history.can_be_forecast(known.export, columns[solar]))
        use = export = None
        if using.size:
            use = forecaster.use(known.use[using], homes.is_net_metered[using], until, method)
            use = use.with_readings(homes.use[using])
        if sending.size:
            export = forecaster.export(known.export[sending], until, method)
            export = export.with_readings(homes.export[sending])
        parts = _Part(using, use), _Part(solar[sending], export)
        return cls(homes, starts, *parts, forecaster)

    def totals(self, days: int) -> list[tuple[Estimate | None, Estimate | None]]:
        """Return each home's use and export on its first so many days."""
        return self._both([Period(start, start + timedelta(days)) for start in self.starts])

    def count_unrefined(self) -> int:
        """Count the homes that have a forecast, in which no refiner has a part."""
        first, parts = (
            [Period.window_to(start, 1) for start in self.starts],
            (self.use, self.export),
        )
        forecast = {row for part in parts for row in part.rows}
        return len(forecast - {row for part in parts for row in part.refined(first)})

    def forecasts(self) -> list[Forecast | None]:
        """Return each home's month under way and its first week."""
        months = [Period.month_of(start) for start in self.starts]
        weeks = [Period(start, start + timedelta(WEEK)) for start in self.starts]
        by_day = [self._both([_day_of(week, ahead) for week in weeks]) for ahead in range(WEEK)]
        informed = set(filter(self.forecaster.knows_weather, set(self.starts)))
        is_billed = history.has_bills(self.homes.use)
        found: list[Forecast | None] = []
        for row, (use, export) in enumerate(self._both(months)):
            week = zip(weeks[row].days, (each[row] for each in by_day), strict=True)
            days = [
                DayAhead(day, used, sent.kwh if sent else None)
                for day, (used, sent) in week
                if used and not is_billed[row]
            ]
            knows_weather = self.starts[row] in informed
            found.append(Forecast(months[row], use, export, days, knows_weather) if use else None)
        return found

    def _both(self, periods: list[Period]) -> list[tuple[Estimate | None, Estimate | None]]:
        return list(zip(self.use.estimates(periods), self.export.estimates(periods), strict=True))


def _day_of(week: Period, ahead: int) -> Period:
    return Period.window_to(week.start + timedelta(ahead), 1)
