"""Keeping each trial's results in step with the readings."""

from datetime import datetime, timedelta

import cattrs
import numpy as np
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.progress import Progress, equal_parts
from households.study.operations import unless_closed
from jobs.models import Lane
from jobs.registry import Schedule, job
from modeling.fits.queries import usage_revision
from modeling.methods.groups.results import UNGROUPED
from trials import queries
from trials.mailings import queries as mailing_queries
from trials.mailings import results as mailing_results
from trials.models import Trial
from trials.results import usage

REST = timedelta(minutes=1)


def outdated(*, now: datetime) -> QuerySet[Trial]:
    """Return the trials under way or over whose results are stale and over a minute old."""
    has_rested = Q(results_at=None) | Q(results_at__lte=now - REST)
    begun = queries.started_trials().filter(has_rested, start__lte=queries.today_at(now))
    return begun.exclude(results_revision=usage_revision()) if begun.exists() else begun


def score(trial: Trial, *, now: datetime, progress: Progress = lambda share: None) -> None:
    """Evaluate a trial on the readings so far, and store its report if that may be shown."""
    # statsmodels costs a second and 100 MB, which a page should not pay.
    from modeling.methods.trials.evaluation import evaluate

    revision = usage_revision()
    read = usage.of_meters if trial.is_mailing else usage.of_households
    homes, arms, groups = np.array(_counted(trial), np.intp).reshape(-1, 3).T
    daily = read(homes.tolist(), trial.period, progress)
    channels = [arm.channel for arm in trial.arms.all()]
    report = evaluate(daily, arms, groups, channels, days=len(trial.period))
    checksums = (
        mailing_results.checksums_of(homes.tolist(), daily, report) if trial.is_mailing else {}
    )
    stored = Trial.objects.filter(pk=trial.pk)
    with transaction.atomic():
        stored.update(results_revision=revision, results_at=now)
        if not trial.is_mailing:
            stored.update(results=cattrs.unstructure(report))
        elif mailing_results.may_replace(stored.get(), checksums):
            stored.update(results=cattrs.unstructure(mailing_results.coarsened(report)))
            mailing_results.note_shown(trial, checksums)


def _counted(trial: Trial) -> list[tuple[int, int, int]]:
    """Return each household, or a mailing's meter, with the positions of its arm and group."""
    if trial.is_mailing:
        rows = mailing_queries.assignments(trial).values_list("meter", "arm__position")
        return [(meter, arm, UNGROUPED) for meter, arm in rows]
    return list(queries.assignments(trial).values_list("household", "arm__position", "group"))


@job(
    _("Update the trials' results"),
    Lane.FITS,
    Schedule(every=5, when=unless_closed(lambda now: outdated(now=now).exists())),
)
def score_trials(progress: Progress) -> None:
    trials = list(outdated(now=timezone.now()))
    for trial, report in zip(trials, equal_parts(progress, len(trials)), strict=True):
        score(trial, now=timezone.now(), progress=report)
