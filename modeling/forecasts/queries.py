"""Reading the stored backtests."""

from typing import Any

from modeling.methods.forecast.results import Score
from modeling.methods.forecast_network.results import Assessment
from modeling.models import Backtest, NetworkRun
from modeling.models.forecasts import converter


def backtest() -> Backtest | None:
    return Backtest.objects.first()


def finished_network_run() -> NetworkRun | None:
    return NetworkRun.objects.filter(results__isnull=False).last()


def results() -> list[dict[str, Any]]:
    """Return each target's scores as plain values, for the API and the export."""
    newest, run = backtest(), finished_network_run()
    networks = (
        {each.backtest.target: _network(each, run) for each in run.assessments} if run else {}
    )
    scores = newest.scores if newest else []
    return [_score(each) | {"network": networks.get(each.target)} for each in scores]


def _score(score: Score) -> dict[str, Any]:
    return converter.unstructure(score) | {"serves": score.serves}


def _network(assessment: Assessment, run: NetworkRun) -> dict[str, Any]:
    added = {"started_at": run.created_at.isoformat(), "backtest": _score(assessment.backtest)}
    return converter.unstructure(assessment) | added
