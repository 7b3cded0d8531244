"""Training the study's forecaster, and forecasting its households."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np
from threadpoolctl import threadpool_limits

from common.arrays import Flags
from modeling.baselines.operations import Peers
from modeling.baselines.queries import Batch
from modeling.forecasts import reading
from modeling.methods.baseline.days import Days
from modeling.methods.forecast.coming import Coming
from modeling.methods.forecast.forecaster import Forecaster
from modeling.methods.forecast.projection import LONGEST_MONTH, UNREFINED, Refiner
from modeling.methods.forecast.results import Forecast, Method
from modeling.models import Backtest
from modeling.models.forecasts import converter
from weather.daily import DailyWeather

# Homes that are no peers teach nothing, so fewer do for their backtest.
MAX_BACKTESTED = 200


@dataclass(frozen=True)
class StudyForecaster:
    """A trained forecaster, and the day on which the study's forecasts begin."""

    trained: Forecaster
    start: date


@dataclass(frozen=True)
class TrainingHomes:
    """The use of the peers, or else of some admitted homes, and the export of the solar ones."""

    use: Days
    is_net_metered: Flags | None
    are_peers: bool
    export: Days

    @classmethod
    def of(cls, peers: Peers, batches: Sequence[Batch]) -> Self:
        days, is_net_metered, are_peers = peers.days, None, bool(len(peers.days))
        if not are_peers and (homes := reading.some_admitted(batches, MAX_BACKTESTED)):
            days, is_net_metered = homes.use, homes.is_net_metered
        solar = reading.some_admitted(batches, MAX_BACKTESTED, only_solar=True)
        return cls(days, is_net_metered, are_peers, solar.export if solar else days[:0])

    def train(
        self, weather: DailyWeather, use: Refiner = UNREFINED, export: Refiner = UNREFINED
    ) -> Forecaster:
        with threadpool_limits(1):
            return Forecaster.train(
                self.use,
                weather,
                are_peers=self.are_peers,
                is_net_metered=self.is_net_metered,
                export=self.export,
                use_refiner=use,
                export_refiner=export,
            )


def train(peers: Peers, batches: Sequence[Batch], weather: DailyWeather) -> StudyForecaster:
    """Fit and backtest the forecaster, and store its scores for analysts.

    Without peers nothing is fitted across homes, but the backtest still says which method serves.
    """
    homes = TrainingHomes.of(peers, batches)
    trained = homes.train(weather)
    fields = {
        "results": converter.unstructure(trained.scores),
        "is_pooled": homes.are_peers,
        "has_weather": bool(np.isfinite(weather.temp_c).any()),
    }
    Backtest.objects.update_or_create(pk=1, defaults=fields)
    return StudyForecaster(trained, reading.first_day_ahead())


def forecasts_of(batch: Batch, forecaster: StudyForecaster) -> list[Forecast | None]:
    """Return each household's month under way and next week, or None if nothing can be told."""
    return coming(batch, forecaster, LONGEST_MONTH).forecasts()


def coming(
    batch: Batch, forecaster: StudyForecaster, days: int, method: Method | None = None
) -> Coming:
    """Forecast so many days of these households, by this method or else by those that serve."""
    homes = reading.homes_of(batch, forecaster.start)
    with threadpool_limits(1):
        return Coming.of(homes, forecaster.trained, forecaster.start, days, method)
