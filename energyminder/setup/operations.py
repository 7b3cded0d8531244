"""Closing the study, which also starts the last jobs of several apps."""

from datetime import datetime

from django.db import transaction

from audits.comparison.tasks import refresh_comparison
from audits.experiments import operations as experiments
from audits.experiments.tasks import score_experiments
from households.study import operations as study
from jobs.operations import enqueue
from modeling.fits.tasks import refit_audit
from trials.results.tasks import score_trials


@transaction.atomic
def close(*, now: datetime) -> None:
    """Close the study, and queue a last round of fits, since the schedule now stops refitting."""
    study.close_study(now=now)
    experiments.end_all(now=now)
    for kind in (refresh_comparison, refit_audit, score_trials, score_experiments):
        enqueue(kind, key=f"{kind.name}-last")
