"""Replaying the study's past: forecast from each of many days, with only what was known then.

The same pass trains the pooled model and the ranges, since both learn from earlier misses.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from common.arrays import Flags, Floats, Indices
from common.period import Period
from common.privacy_gate import is_crowd
from meters.usage.daily import MIN_COVERAGE
from modeling.methods.baseline.days import Days, mean
from modeling.methods.forecast import history
from modeling.methods.forecast.correction import Correction, Examples
from modeling.methods.forecast.export import project_export
from modeling.methods.forecast.outlook import Outlook
from modeling.methods.forecast.projection import MONTH, UNREFINED, YEAR, Projection, Refiner
from modeling.methods.forecast.ranges import MIN_PERIODS, Range
from modeling.methods.forecast.results import Method, Score, Target
from modeling.methods.forecast.rules import with_rules
from modeling.methods.forecast.scoring import METHODS, Outcomes, score, separate_periods
from modeling.methods.forecast.use import OwnForecast, project_peers, project_use
from weather.daily import DailyWeather

REPLAYED_DAYS, SCORED_DAYS = 510, 365 + MONTH
FIRST_START = 14  # days into the readings
# The days between starts. None is a whole week, so that every weekday has its turn.
STEPS, MAX_STARTS = [1, 2, 3, 5, 10, 15], 34
REFIT_DAYS = 120
DEFAULT_RANGES = {
    Target.MONTH: Range(1.35, 1.4),
    Target.DAY: Range(1.25, 1.5),
    Target.EXPORT_MONTH: Range(1.1, 1.1),
    Target.EXPORT_DAY: Range(1.4, 1.1),
    Target.EXPORT_GIVEN_SUN: Range(0.5, 0.5),
}
RULES_RANGE = 1.25  # times the model's


class _Truth(NamedTuple):
    kwh: Floats
    known_on: Indices


@dataclass
class Replay:
    """The outcomes so far, and what may be learned from them: nothing, unless they are peers'."""

    weather: DailyWeather
    are_peers: bool = False
    refiner: Refiner = UNREFINED
    outcomes: dict[Target, list[Outcomes]] = field(default_factory=lambda: defaultdict(list))
    examples: dict[Target, list[Examples]] = field(default_factory=lambda: defaultdict(list))

    def use(self, days: Days, is_net_metered: Flags) -> None:
        correction, fitted = Correction(), date.min
        for start, homes, past in _starts(days):
            if (start - fitted).days >= REFIT_DAYS:
                correction, fitted = self.correction(start), start
            outlook = self._outlook(past, start)
            if self.are_peers and is_crowd(len(homes)):
                own, _crowd = project_peers(past, outlook)
            else:
                own = project_use(past, outlook, is_net_metered[homes], None)
            projections = with_rules(self.refiner.refine(correction.apply(own), past, start), past)
            for target, length in ((Target.DAY, 1), (Target.MONTH, MONTH)):
                period = Period(start, start + timedelta(length))
                truth = _truth(days, period, homes)
                self._record(target, period, homes, truth, projections, own.knows_season)
                self._remember(target, period, own, truth)

    def export(self, days: Days) -> None:
        for start, homes, past in _starts(days):
            day, month = (Period(start, start + timedelta(length)) for length in (1, MONTH))
            model = project_export(past, self._outlook(past, start))
            blind = with_rules(self.refiner.refine(model, past, start), past)
            tests = [(Target.EXPORT_DAY, day, blind), (Target.EXPORT_MONTH, month, blind)]
            if (given := self._outlook(past, day.end)).knows_radiation[len(past.period)]:
                sunny = blind | {Method.SEASONAL: project_export(past, given)}
                tests.append((Target.EXPORT_GIVEN_SUN, day, sunny))
            for target, period, projections in tests:
                self._record(target, period, homes, _truth(days, period, homes), projections)

    def correction(self, day: date = date.max) -> Correction:
        """Fit the pooled model on the forecasts whose outcome was known on that morning."""
        days, months = (
            self.examples[target][: len(self._over(target, day))]
            for target in (Target.DAY, Target.MONTH)
        )
        return Correction.fit(days, months)

    def ranges(self, target: Target, day: date = date.max) -> list[Range]:
        """Return each method's range, from the misses that were known on that morning."""
        usual = DEFAULT_RANGES[target]
        # Sunshine does nothing for a rule.
        blind = DEFAULT_RANGES[Target.EXPORT_DAY] if target == Target.EXPORT_GIVEN_SUN else usual
        defaults = [usual, *[blind.widened(RULES_RANGE)] * (len(METHODS) - 1)]
        if not self.are_peers or not (over := _last_year(self._over(target, day))):
            return defaults
        # That the wide spreads of a first year held is no reason to narrow those of the second.
        known = [each.of_known_seasons() for each in over]
        periods = separate_periods(known)
        misses = np.hstack(
            [each.misses(day) for each in (over if periods < MIN_PERIODS else known)]
        )
        return [each.learn(row, periods) for each, row in zip(defaults, misses, strict=True)]

    def scored(self) -> dict[Target, list[Outcomes]]:
        """Return the outcomes that are recent enough to be scored."""
        return {each: _last_year(self.outcomes[each]) for each in Target if self.outcomes[each]}

    def scores(self) -> list[Score]:
        found = (score(target, outcomes) for target, outcomes in self.scored().items())
        return [each for each in found if each]

    def _outlook(self, past: Days, known_before: date) -> Outlook:
        period = Period(past.period.start, past.period.end + timedelta(MONTH))
        return Outlook.of(self.weather.before(known_before), period)

    def _over(self, target: Target, day: date) -> list[Outcomes]:
        return [each for each in self.outcomes[target] if each.is_over(day)]

    def _record(
        self,
        target: Target,
        period: Period,
        homes: Indices,
        truth: _Truth,
        projections: dict[Method, Projection],
        knows_season: Flags | None = None,
    ) -> None:
        model, is_known = projections[Method.SEASONAL], ~np.isnan(truth.kwh)
        wanted = model.calendar.flags(period)
        kwh = np.array([projections[method].total(wanted) for method in METHODS])
        outcomes = Outcomes(
            start=period.start,
            days=len(period),
            homes=homes[is_known],
            truth=truth.kwh[is_known],
            known_on=truth.known_on[is_known],
            kwh=kwh[:, is_known],
            spread=model.spread(wanted)[is_known],
            ranges=self.ranges(target, period.start),
            knew_season=True if knows_season is None else knows_season[is_known],
            refined=int(model.is_refined(wanted)[is_known].sum()),
        )
        self.outcomes[target].append(outcomes)

    def _remember(self, target: Target, period: Period, own: OwnForecast, truth: _Truth) -> None:
        if self.are_peers:
            calendar = own.projection.calendar
            is_current = calendar.lead[:, calendar.period.columns(period).start] == 0
            is_current &= truth.known_on == period.end.toordinal()
            kwh = own.projection.total(calendar.flags(period))
            examples = Examples.of(own, kwh, np.where(is_current, truth.kwh, np.nan))
            self.examples[target].append(examples)


def _starts(days: Days) -> Iterator[tuple[date, Indices, Days]]:
    """Yield each start, the homes that could be forecast then, and their readings until then."""
    if not (known := np.flatnonzero(days.is_known.any(axis=0))).size:
        return
    end = known[-1] + 1
    columns = np.arange(max(known[0] + FIRST_START, end - REPLAYED_DAYS), end)
    step = next(step for step in STEPS if len(columns) <= step * MAX_STARTS)
    # A bill that runs past the start was not there yet.
    every = np.arange(len(days.period))
    read_until = np.maximum.accumulate(np.where(_is_fresh(days), every, 0), 1)
    # Tied to the calendar, so that a new day of readings does not move every start.
    for column in columns[(days.period.start.toordinal() + columns) % step == 0].tolist():
        start = days.period.start + timedelta(column)
        is_read = every[:column] < read_until[:, column, None]
        kwh = np.where(is_read, days.kwh[:, :column], np.nan)
        past = Days(Period(days.period.start, start), kwh, days.is_billed[:, :column] & is_read)
        if (homes := np.flatnonzero(history.can_be_forecast(past, column))).size:
            yield start, homes, past[homes]


def _truth(days: Days, period: Period, homes: Indices) -> _Truth:
    """Return each home's kWh, scaled up over small gaps. A bill tells nothing of a single day."""
    rest = days.on(Period(period.start, period.end + timedelta(history.LONGEST_LAG)))[homes]
    then = rest.on(period)
    is_known = then.is_known & ~(then.is_billed & (len(period) == 1))
    is_covered = (is_known.mean(axis=1) >= MIN_COVERAGE) & (period.end <= days.period.end)
    has_ended = _is_fresh(rest)[:, len(period) :]
    delay = np.where(has_ended.any(axis=1), has_ended.argmax(axis=1), YEAR)
    kwh = np.where(is_covered, mean(then.kwh) * len(period), np.nan)
    return _Truth(kwh, period.end.toordinal() + delay)


def _is_fresh(days: Days) -> Flags:
    """Flag the days on which no earlier bill runs on."""
    return days.starts_reading | ~days.is_known


def _last_year(outcomes: list[Outcomes]) -> list[Outcomes]:
    return [each for each in outcomes if (outcomes[-1].start - each.start).days < SCORED_DAYS]
