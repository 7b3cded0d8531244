"""The job that backtests and explains the network. Only an analyst starts it."""

from django.utils.translation import gettext_lazy as _

from common.progress import Progress
from jobs.models import Lane
from jobs.registry import job
from modeling.models import NetworkRun
from modeling.models.forecasts import converter


@job(_("Train the forecasting network"), Lane.ANALYSES)
def run_forecast_network(progress: Progress, pk: int) -> None:
    """Store the run's assessments, in place of the earlier runs."""
    from modeling.forecasts.network import training  # here, so that no web process loads PyTorch

    results = converter.unstructure(training.assess_network(progress))
    NetworkRun.objects.filter(pk=pk).update(results=results)
    NetworkRun.objects.filter(pk__lt=pk).delete()
