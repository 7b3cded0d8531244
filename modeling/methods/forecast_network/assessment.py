"""Setting the network beside the model and the plain rules, and explaining its forecasts."""

from collections.abc import Sequence
from datetime import timedelta

import numpy as np
from scipy import stats

from common.progress import Progress
from modeling.methods.forecast.forecaster import Forecaster
from modeling.methods.forecast.results import Method, Target
from modeling.methods.forecast.scoring import DIGITS, METHODS, MIN_FORECASTS, Outcomes
from modeling.methods.forecast_network.quality import Cases, explain
from modeling.methods.forecast_network.refiner import NetworkRefiner
from modeling.methods.forecast_network.results import Assessment, Difference, Explainer
from modeling.methods.forecast_network.windows import Metered, conditions

EXPLAINED = 100
MIN_STARTS = 5  # for an interval
RIVALS = [Method.SEASONAL, Method.YESTERDAY]


def assess(
    target: Target,
    plain: Forecaster,
    refined: Forecaster,
    refiner: NetworkRefiner,
    progress: Progress = lambda share: None,
) -> Assessment | None:
    """Compare two backtests of the same homes, unless the network made no forecast in its own."""
    backtest, own, outcomes = plain.score(target), refined.score(target), refined.outcomes
    if not backtest or not own or not (count := sum(each.refined for each in outcomes[target])):
        return None
    cases = held_out(refiner, outcomes[target])
    explained, explanations = sum(len(each.windows) for each in cases), []
    # Fewer would be noise, and would come close to showing one home's single days.
    for done, explainer in enumerate(Explainer if explained >= MIN_FORECASTS else []):
        progress(done / len(Explainer))
        explanations.append(explain(explainer, cases, refiner.seed))
    against = differences(outcomes[target], plain.outcomes[target])
    error, coverage = own.model.error, own.model.coverage
    return Assessment(backtest, error, coverage, count, against, explained, explanations)


def differences(own: Sequence[Outcomes], plain: Sequence[Outcomes]) -> list[Difference]:
    """Return how the errors differ. Days are the units, since homes share the weather."""
    pairs = [pair for pair in zip(own, plain, strict=True) if pair[0].homes.size]
    if len(pairs) < MIN_STARTS:
        return []
    truth = np.mean([each.truth.sum() for each, _plain in pairs])
    by_start = np.array([network.errors[0] - others.errors for network, others in pairs]) / truth
    found = []
    for method in RIVALS:
        values = by_start[:, METHODS.index(method)]
        margin = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
        figures = values.mean() + np.array([0, -margin, margin])
        found.append(Difference(method, *figures.round(DIGITS).tolist()))
    return found


def held_out(refiner: NetworkRefiner, outcomes: Sequence[Outcomes]) -> list[Cases]:
    """Draw windows from the days that were scored, each with the network that served then."""
    metered = Metered.of(refiner.days)
    since = max(outcomes[0].start, min(refiner.networks))
    homes, ends = metered.sample(EXPLAINED, refiner.seed, since)
    windows, _level = metered.windows(homes, ends, conditions(refiner.weather, metered.period))
    keys = [refiner.trained_by(metered.period.start + timedelta(end)) for end in ends.tolist()]
    return [
        Cases(network.next_day, network.scaling(windows[[each == key for each in keys]]))
        for key, network in refiner.networks.items()
        if key in keys
    ]
