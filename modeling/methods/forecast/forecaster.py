"""What a study has learned about forecasting, and the forecasts of any of its homes."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Self

import numpy as np

from common.arrays import Flags, Indices
from common.period import Period
from common.privacy_gate import is_crowd
from modeling.methods.baseline.days import Days
from modeling.methods.forecast import history
from modeling.methods.forecast.correction import Correction
from modeling.methods.forecast.export import project_export
from modeling.methods.forecast.outlook import Outlook
from modeling.methods.forecast.projection import MONTH, UNREFINED, Projection, Refiner, Totals
from modeling.methods.forecast.ranges import Range
from modeling.methods.forecast.replay import Replay
from modeling.methods.forecast.results import Method, Score, Target
from modeling.methods.forecast.rules import with_rules
from modeling.methods.forecast.scoring import METHODS, Outcomes
from modeling.methods.forecast.seasons import Crowd
from modeling.methods.forecast.use import project_peers, project_use
from weather.daily import DailyWeather

MAX_HOMES = 1200


@dataclass(frozen=True)
class Prediction:
    """Some homes' coming days, from which every total is summed so that all of them agree."""

    projection: Projection
    day: Range
    month: Range

    def with_readings(self, days: Days) -> Self:
        """Count these days as measured, though the forecast was made from fewer."""
        calendar = self.projection.calendar
        calendar = replace(calendar, measured=days.period.realign(days.kwh, calendar.period))
        return replace(self, projection=replace(self.projection, calendar=calendar))

    def totals(self, *periods: Period) -> Totals:
        """Sum one period for all homes, or one for each."""
        wanted = self.projection.calendar.flags(*periods)
        return self.projection.with_range(wanted, self.day, self.month)


@dataclass(frozen=True)
class Forecaster:
    """The pooled model, the ranges and the backtest's scores. Only the scores are ever stored."""

    weather: DailyWeather
    crowd: Crowd | None
    correction: Correction
    ranges: dict[Target, list[Range]]
    scores: list[Score]
    outcomes: dict[Target, list[Outcomes]]  # behind the scores
    use_refiner: Refiner
    export_refiner: Refiner

    @classmethod
    def train(
        cls,
        days: Days,
        weather: DailyWeather,
        *,
        are_peers: bool,
        is_net_metered: Flags | None = None,
        export: Days | None = None,
        use_refiner: Refiner = UNREFINED,
        export_refiner: Refiner = UNREFINED,
    ) -> Self:
        """Backtest these homes' use and some homes' export. Learn from the use if it is peers'.

        With refiners, the model's scores and ranges are those of the refined forecasts.
        """
        homes = sample(len(days), MAX_HOMES)
        is_net_metered = np.zeros(len(days), bool) if is_net_metered is None else is_net_metered
        days, replay = days[homes], Replay(weather, are_peers, use_refiner)
        solar = Replay(weather, refiner=export_refiner)
        replay.use(days, is_net_metered[homes])
        if export is not None:
            solar.export(export)
        crowd = _crowd(days, weather) if are_peers else None
        ranges = {target: replay.ranges(target) for target in Target}
        tested = replay.scores() + solar.scores(), replay.scored() | solar.scored()
        refiners = use_refiner, export_refiner
        return cls(weather, crowd, replay.correction(), ranges, *tested, *refiners)

    def score(self, target: Target) -> Score | None:
        return next((each for each in self.scores if each.target == target), None)

    def serves(self, target: Target) -> Method:
        return score.serves if (score := self.score(target)) else Method.SEASONAL

    def use(
        self, days: Days, is_net_metered: Flags, until: date, method: Method | None = None
    ) -> Prediction:
        """Forecast homes that `can_be_forecast`, by this method or else by those that serve."""
        outlook = _outlook(days, self.weather, until)
        own = project_use(days, outlook, is_net_metered, self.crowd)
        projections = with_rules(self.use_refiner.refine(self.correction.apply(own), days), days)
        return self._serve(projections, Target.DAY, Target.MONTH, method)

    def export(self, days: Days, until: date, method: Method | None = None) -> Prediction:
        """Forecast their export likewise."""
        outlook = _outlook(days, self.weather, until)
        model = self.export_refiner.refine(project_export(days, outlook), days)
        projections = with_rules(model, days)
        blind = self._serve(projections, Target.EXPORT_DAY, Target.EXPORT_MONTH, method)
        sunny = projections[method or self.serves(Target.EXPORT_GIVEN_SUN)]
        is_given = sunny.calendar.align(outlook.knows_radiation, outlook.period)
        kwh = np.where(is_given, sunny.estimated, blind.projection.estimated)
        return replace(blind, projection=sunny.estimating(kwh))

    def knows_weather(self, day: date) -> bool:
        """Say whether the days from this one on are forecast with their weather."""
        is_known = ~np.isnan(self.weather.on(Period.window_to(day, 1)).temp_c)
        return bool(is_known.all()) and self.serves(Target.MONTH) == Method.SEASONAL

    def _serve(
        self, by_method: dict[Method, Projection], day: Target, month: Target, asked: Method | None
    ) -> Prediction:
        """Take the next day from the method that is best for it, and the rest from the month's."""
        methods = {target: asked or self.serves(target) for target in (day, month)}
        first, rest = by_method[methods[day]], by_method[methods[month]]
        kwh = np.where(rest.calendar.lead == 0, first.estimated, rest.estimated)
        ranges = [self.ranges[target][METHODS.index(methods[target])] for target in (day, month)]
        return Prediction(rest.estimating(kwh), *ranges)


def sample(homes: int, most: int) -> Indices:
    """Return the places of at most so many homes, the same ones on every run."""
    return np.sort(np.random.default_rng(0).permutation(homes)[:most])


def _crowd(days: Days, weather: DailyWeather) -> Crowd | None:
    days = days[history.can_be_forecast(days, len(days.period))]
    if not is_crowd(len(days)):
        return None
    return project_peers(days, _outlook(days, weather, days.period.end))[1]


def _outlook(days: Days, weather: DailyWeather, until: date) -> Outlook:
    end = max(until, days.period.end + timedelta(MONTH))
    return Outlook.of(weather, Period(days.period.start, end))
