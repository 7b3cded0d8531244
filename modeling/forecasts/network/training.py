"""Training the network on a study's homes. This loads PyTorch, so only jobs and commands do."""

from collections.abc import Sequence

from threadpoolctl import threadpool_limits

from common.progress import Progress, equal_parts, part_of
from households.queries import frozen_study
from modeling.baselines.operations import choose_peers
from modeling.baselines.queries import Batch
from modeling.forecasts import reading
from modeling.forecasts.operations import StudyForecaster, TrainingHomes
from modeling.methods.forecast.results import Target
from modeling.methods.forecast_network.assessment import assess
from modeling.methods.forecast_network.refiner import NetworkRefiner
from modeling.methods.forecast_network.results import Assessment
from weather.daily import DailyWeather
from weather.queries import daily_weather


def train_with_network(
    batches: Sequence[Batch], weather: DailyWeather, progress: Progress
) -> StudyForecaster:
    """Return a forecaster in which the network refines the model. Nothing of it is stored."""
    homes = TrainingHomes.of(choose_peers(batches), batches)
    trained = homes.train(weather, *_refiners(homes, weather, progress))
    return StudyForecaster(trained, reading.first_day_ahead())


def assess_network(progress: Progress) -> list[Assessment]:
    """Backtest and explain the networks for use and export, as far as the readings allow."""
    # Progress is a write, so it has to wait.
    with frozen_study():
        weather = daily_weather()
        batches = reading.participants_batches(weather, lambda share: None)
    progress(0.05)
    homes = TrainingHomes.of(choose_peers(batches), batches)
    plain, refiners = homes.train(weather), _refiners(homes, weather, part_of(progress, 0.1, 0.5))
    refined, targets = homes.train(weather, *refiners), [Target.DAY, Target.EXPORT_DAY]
    steps = zip(targets, refiners, equal_parts(part_of(progress, 0.5, 1), 2), strict=True)
    with threadpool_limits(1):
        found = [assess(target, plain, refined, refiner, step) for target, refiner, step in steps]
    return [each for each in found if each]


def _refiners(
    homes: TrainingHomes, weather: DailyWeather, progress: Progress
) -> list[NetworkRefiner]:
    steps = zip([homes.use, homes.export], equal_parts(progress, 2), strict=True)
    return [NetworkRefiner(days, weather, progress=step) for days, step in steps]
