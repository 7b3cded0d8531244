"""The summary's cards, for the usage and audit pages."""

from dataclasses import dataclass
from datetime import date
from typing import Self

from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from audits.summary.queries import OwnSummary, newest_run, summary_of
from audits.summary.where import WhereItWent
from audits.summary.why import WhyItChanged
from audits.summary.wording import in_a_range
from common.charts import Chart, Series
from common.formatting import written
from common.period import YEAR_DAYS
from common.request_cache import once_a_request
from households.models import Household
from modeling.baselines.appliances import Said
from modeling.methods.baseline.results import Breakdown, Month
from modeling.methods.forecast.results import Estimate, Forecast

MIN_DAYS_OF_A_YEAR = 75


@dataclass(frozen=True)
class MonthCards:
    where: WhereItWent
    from_last_month: WhyItChanged | None
    from_last_year: WhyItChanged | None

    @classmethod
    def of(cls, month: Month, said: Said, *, has_weather: bool, is_net_metered: bool) -> Self:
        changes = (
            WhyItChanged(each, month.breakdown.period, has_weather, is_net_metered)
            if each
            else None
            for each in (month.from_last_month, month.from_last_year)
        )
        return cls(WhereItWent(month.breakdown, said, has_weather, is_net_metered), *changes)

    @property
    def why(self) -> WhyItChanged | None:
        return self.from_last_month or self.from_last_year


@dataclass(frozen=True)
class WhatComesNext:
    forecast: Forecast
    today: date

    @property
    def is_overtaken(self) -> bool:
        """Say whether its month is over, since readings have stopped coming."""
        return self.forecast.month.end <= self.today

    @cached_property
    def sentence(self) -> str:
        use, export = self.forecast.use, self.forecast.export
        of_use = _(
            "%(month)s will probably come to about %(kwh)s kWh, between %(low)s and %(high)s."
        ) % self._figures(use)
        if export is None:
            return of_use
        of_export = _(
            "In %(month)s you will send about %(kwh)s kWh to the grid (%(low)s to %(high)s)."
        ) % self._figures(export)
        return f"{of_use} {of_export}" if use.high >= 1 else of_export

    @cached_property
    def chart(self) -> Chart | None:
        if not (days := self.forecast.days):
            return None
        series = [
            Series(_("Most likely"), "dots", [round(each.use.kwh, 1) for each in days]),
            Series(
                _("Range"), "range", [(round(d.use.low, 1), round(d.use.high, 1)) for d in days]
            ),
        ]
        if self.forecast.export:
            sent = [round(each.export_kwh or 0, 1) for each in days]
            series.append(Series(_("Sent to the grid"), "efficient", sent))
        return Chart("coming", _("Day"), [written(each.day, "D j") for each in days], series)

    def _figures(self, estimate: Estimate) -> dict[str, str]:
        month = written(self.forecast.month.start, "F Y")
        kwh, low, high = in_a_range(estimate.kwh, estimate.low, estimate.high)
        return {"month": month, "kwh": kwh, "low": low, "high": high}


@dataclass(frozen=True)
class Cards:
    """One household's cards. Each is worked out only if a page shows it."""

    summary: OwnSummary
    has_weather: bool
    needs_credit: bool

    @cached_property
    def newest(self) -> MonthCards | None:
        return self._of_month(self.summary.newest_month)

    def month_of(self, day: date) -> MonthCards | None:
        newest = self.newest
        if newest and newest.where.found.period.start.replace(day=1) == day.replace(day=1):
            return newest
        return self._of_month(self.summary.month_of(day))

    @cached_property
    def year(self) -> WhereItWent | None:
        """Return the last twelve months, or as many as there are if that is more than one."""
        year = self.summary.year
        return (
            self._where(year)
            if year and year.kwh and len(year.period) >= MIN_DAYS_OF_A_YEAR
            else None
        )

    @property
    def is_whole_year(self) -> bool:
        return bool(self.summary.year and len(self.summary.year.period) == YEAR_DAYS)

    @cached_property
    def next(self) -> WhatComesNext | None:
        forecast = self.summary.forecast
        return WhatComesNext(forecast, timezone.localdate()) if forecast else None

    def _of_month(self, month: Month | None) -> MonthCards | None:
        if month is None or (self.summary.is_net_metered and not month.breakdown.kwh):
            return None  # a meter for panels alone has nothing to break down
        said, is_net_metered = self.summary.said, self.summary.is_net_metered
        return MonthCards.of(
            month, said, has_weather=self.has_weather, is_net_metered=is_net_metered
        )

    def _where(self, breakdown: Breakdown) -> WhereItWent:
        summary = self.summary
        return WhereItWent(breakdown, summary.said, self.has_weather, summary.is_net_metered)


@once_a_request
def cards_of(household: Household) -> Cards | None:
    """Return a household's cards, or None until its summary has been prepared."""
    if (summary := summary_of(household)) is None:
        return None
    run = newest_run()
    return Cards(summary, run.has_weather, run.needs_credit) if run else None
