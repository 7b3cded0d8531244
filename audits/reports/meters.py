"""Reports for the utility's meters, which staff handle. Nothing of a household goes into one.

So they know no answer, uploaded reading, marked tip or chosen tariff. The meters are compared with
the participants' published figures, and enter none.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta

from django.utils import translation

from audits.comparison import operations as comparison
from audits.comparison.queries import newest_comparison
from audits.costs.queries import default_prices
from audits.reports.by_heating import ByHeating
from audits.reports.composing import compose
from audits.reports.lead import MonthStanding
from audits.reports.report import TIPS, Report
from audits.reports.use import MonthUse, days_to_read
from audits.summary.cards import MonthCards
from audits.tips.queries import library
from audits.tips.ranking import Home, rank
from common.period import Period
from common.progress import Progress, part_of
from households.queries import participants
from meters.queries import of_unknown_residents
from meters.usage import coverage
from meters.usage.curves import hourly_in_occupancies
from meters.usage.daily import DailyUsage
from meters.usage.net_metering import NetMetering
from meters.usage.occupancy_periods import OccupancyPeriod, by_meter
from meters.usage.queries import usage_in_occupancies
from meters.usage.storage import PublishedReadings
from modeling.baselines.appliances import Said
from modeling.baselines.operations import choose_peers
from modeling.baselines.queries import HOURLY_DAYS, Batch, periods_to_read, read_batches
from modeling.methods.baseline.change import Changes
from modeling.methods.baseline.days import Days
from modeling.methods.baseline.outside import OutsideFactors
from modeling.methods.baseline.results import Breakdown, Month
from modeling.methods.baseline.summary import explain_month, newest_years
from modeling.methods.baseline.trend import Trend
from weather.daily import DailyWeather
from weather.queries import daily_weather, needs_credit


def reports_for(
    since: Mapping[int, date],
    languages: Mapping[int, str],
    month: Period,
    progress: Progress = lambda share: None,
) -> Iterator[tuple[int, Report]]:
    """Yield each meter that has readings in the month, with its report.

    `since` has each meter's first day that may be read, and `languages` its report's language.
    """
    if (span := coverage.study_span()) is None:
        return
    figures, weather = newest_comparison(), daily_weather()
    if comparison.is_outdated(figures):  # a command has no worker to rely on
        figures = comparison.refresh()
    progress(0.05)
    trend, by_heating = _of_participants(month, weather)
    may_be_new = set(of_unknown_residents().values_list("pk", flat=True))
    stays = {meter: OccupancyPeriod(meter, meter, day) for meter, day in since.items()}
    readings = PublishedReadings.of()
    net_metering = NetMetering.in_occupancies(list(stays.values()), readings)
    reader = _Reader(month, readings, net_metering, weather, trend)
    tips, prices, credit = library(), default_prices(), needs_credit()
    has_weather, done = bool(len(weather.period)), 0
    newest = {meter: day for meter, day in coverage.newest_at_meters().items() if meter in since}
    for meters, period in periods_to_read(newest):
        part_of(progress, 0.2, 1)(done / len(since))
        done += len(meters)
        for home in reader.read([stays[meter] for meter in sorted(meters)], period.cut_to(span)):
            cards = MonthCards.of(
                home.month, Said(), has_weather=has_weather, is_net_metered=home.is_net_metered
            )
            if home.meter in may_be_new:  # last year may be another family's
                cards = replace(cards, from_last_year=None)
            use, similar = home.use, None
            if use.kwh is not None and use.fits_similar_homes:
                similar = by_heating.similar_to(use.kwh, home.heating_slope)
            standing = MonthStanding(cards, use, use.peers_in(figures), similar)
            with translation.override(languages[home.meter]):
                ranked = rank(tips, Home(home.year, prices=prices), fewest=TIPS)
                report = compose(standing, ranked, credits_weather=credit)
            yield home.meter, report


def _of_participants(month: Period, weather: DailyWeather) -> tuple[Trend, ByHeating]:
    batches = list(read_batches(participants(), weather))
    return choose_peers(batches).trend, ByHeating.of(batches, month)


@dataclass(frozen=True)
class _Explained:
    meter: int
    month: Month
    year: Breakdown | None
    use: MonthUse
    is_net_metered: bool
    heating_slope: float


@dataclass(frozen=True)
class _Reader:
    """Explains meters' month as the summaries do a household's."""

    month: Period
    readings: PublishedReadings
    net_metering: NetMetering
    weather: DailyWeather
    trend: Trend

    def read(self, stays: list[OccupancyPeriod], period: Period) -> Iterator[_Explained]:
        usage = self._daily(stays, period)
        batch = Batch.fit(usage, Days.of(usage), self.net_metering, self.weather)
        newest = batch.newest(HOURLY_DAYS)
        hourly = batch.hours_from(hourly_in_occupancies(stays, self.readings, newest), newest)
        outside = OutsideFactors.of(
            batch.days, self.weather, batch.response, self.trend, batch.is_net_metered
        )
        parts, changes = batch.split(hourly), Changes(batch.days, batch.measured, hourly, outside)
        months, years = explain_month(parts, changes, self.month), newest_years(parts)
        uses = self._uses(stays, usage.within(days_to_read(self.month)))
        has_panels, slopes = batch.is_net_metered.tolist(), batch.response.heating.kwh.tolist()
        homes = zip(usage.households, months, years, uses, has_panels, slopes, strict=True)
        return (_Explained(meter, month, *rest) for meter, month, *rest in homes if month)

    def _uses(self, stays: list[OccupancyPeriod], usage: DailyUsage) -> Iterator[MonthUse]:
        has_panels = self.net_metering.during(self.month, usage.households)
        solar = [stay for stay, is_solar in zip(stays, has_panels, strict=True) if is_solar]
        sent = self._daily(solar, self.month, sent_out=True)
        export = dict(zip(sent.households, sent.kwh.sum(axis=1).tolist(), strict=True))
        billed, is_billed = self._billed(stays), usage.is_billed(self.month)
        for row, meter in enumerate(usage.households):
            yield MonthUse.of(
                usage.row(row),
                self.month,
                billed=billed.get(meter) if is_billed[row] else None,
                export_kwh=export.get(meter),
            )

    def _billed(self, stays: list[OccupancyPeriod]) -> dict[int, Period]:
        """Return, by meter, the days of the bills that touch the month."""
        held, billed = by_meter(stays), dict[int, Period]()
        for bill in self.readings.bills(held, self.month):
            if held[bill.meter_id][0].holds(bill):
                days = Period(bill.first_day, bill.last_day + timedelta(1))
                known = billed.get(bill.meter_id, days)
                billed[bill.meter_id] = Period(
                    min(days.start, known.start), max(days.end, known.end)
                )
        return billed

    def _daily(
        self, stays: list[OccupancyPeriod], period: Period, *, sent_out: bool = False
    ) -> DailyUsage:
        meters = [stay.meter for stay in stays]
        return usage_in_occupancies(meters, stays, self.readings, period, sent_out)
