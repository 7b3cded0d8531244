"""The job that keeps each experiment's results in step with its respondents."""

from datetime import timedelta

from django.utils.translation import gettext_lazy as _

from audits.experiments import queries
from common.progress import Progress
from households.study.operations import unless_closed
from jobs.models import Lane
from jobs.registry import Rest, Schedule, job


@job(
    _("Update the experiments' results"),
    Lane.FITS,
    Schedule(
        every=5,
        when=unless_closed(lambda now: queries.outdated()),
        rest=Rest(times=4, at_least=timedelta(seconds=10)),
    ),
)
def score_experiments(progress: Progress) -> None:
    # A web process imports this file too, and must not load statsmodels.
    from audits.experiments.scoring import score

    outdated = queries.outdated()
    for done, experiment in enumerate(outdated):
        progress(done / len(outdated))
        score(experiment)
