"""Starting and stopping a run of the network."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

import jobs.operations
from jobs.models import UNFINISHED
from modeling import neural
from modeling.forecasts.tasks import run_forecast_network
from modeling.models import NetworkRun


@transaction.atomic
def start() -> None:
    """Queue a run, unless one is under way."""
    neural.require()
    if NetworkRun.objects.filter(job__status__in=UNFINISHED).exists():
        raise ValidationError(_("The network is being trained already."))
    jobs.operations.enqueue_for(run_forecast_network, NetworkRun())


def cancel(*, now: datetime) -> None:
    for run in NetworkRun.objects.filter(job__status__in=UNFINISHED):
        jobs.operations.cancel(run.job, now=now)
