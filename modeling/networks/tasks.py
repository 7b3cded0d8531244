"""The jobs that train neural networks. No change of the data starts one at once."""

from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.progress import Progress, equal_parts
from households.study.operations import unless_closed
from jobs.models import Lane
from jobs.registry import Schedule, job
from modeling import neural
from modeling.models import ModelComparison
from modeling.networks import queries
from modeling.patterns.fitting import Refit


@job(_("Compare the forest with neural networks"), Lane.ANALYSES)
def compare_models(progress: Progress, pk: int, refit: Refit | None = None) -> None:
    from modeling.networks import training  # here, so that no web process loads PyTorch

    training.run_comparison(ModelComparison.objects.get(pk=pk), progress, refit)


def _is_due(now: datetime) -> bool:
    return queries.due_for_training(now=now).exists() and neural.is_installed()


@job(_("Train the networks that serve"), Lane.ANALYSES, Schedule(15, unless_closed(_is_due)))
def train_serving_networks(progress: Progress) -> None:
    from modeling.networks import training

    due = list(queries.due_for_training(now=timezone.now()))
    for network, report in zip(due, equal_parts(progress, len(due)), strict=True):
        training.retrain(network, report, now=timezone.now())
