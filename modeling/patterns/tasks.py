"""Refitting the daily patterns in the background, and guessing for new homes in between."""

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.progress import Progress
from households.study.operations import unless_closed
from jobs.models import Lane
from jobs.registry import Rest, Schedule, job
from modeling.patterns import fitting, newcomers, staleness


@job(
    _("Refit the daily patterns"),
    Lane.LONG,
    Schedule(every=5, when=unless_closed(lambda now: staleness.is_due(now=now))),
)
def refit_patterns(progress: Progress) -> None:
    fitting.refit(only=staleness.outdated_questions(now=timezone.now()), progress=progress)


@job(
    _("Make guesses for new homes"),
    Lane.FITS,
    Schedule(5, unless_closed(lambda now: newcomers.waiting_patterns().exists()), Rest(times=1)),
)
def guess_for_newcomers(progress: Progress) -> None:
    newcomers.guess(progress)
