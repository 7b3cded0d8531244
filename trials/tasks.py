from celery import shared_task
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from households.lifecycle import unless_closed
from jobs.models import Lane
from jobs.operations import enqueue_unless_failing
from jobs.registry import Progress, job
from modeling.methods.progress import equal_parts
from trials import messaging, preparing, scoring


@job(_("Prepare trials"), Lane.FITS)
def prepare_trials(progress: Progress) -> None:
    for trial in preparing.waiting():
        preparing.prepare(trial, now=timezone.now())


@job(_("Deliver the trials' messages"), Lane.QUICK)
def deliver_messages(progress: Progress) -> None:
    messaging.deliver(now=timezone.now())


@job(_("Update the trials' results"), Lane.LONG)
def score_trials(progress: Progress) -> None:
    trials = list(scoring.outdated(now=timezone.now()))
    for trial, report in zip(trials, equal_parts(progress, len(trials)), strict=True):
        scoring.score(trial, now=timezone.now(), progress=report)


@shared_task
@unless_closed
def watch_trials() -> None:
    now = timezone.now()
    for kind, is_due in [
        (prepare_trials, preparing.waiting().exists()),
        (deliver_messages, messaging.is_due(now=now)),
        (score_trials, scoring.outdated(now=now).exists()),
    ]:
        if is_due:
            enqueue_unless_failing(kind, now=now)
