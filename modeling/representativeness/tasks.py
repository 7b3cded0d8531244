"""The job that keeps the comparison with all meters up to date."""

from django.utils.translation import gettext_lazy as _

from common.progress import Progress
from households.study.operations import unless_closed
from jobs.models import Lane
from jobs.registry import Rest, Schedule, job
from modeling.representativeness import operations, queries


@job(
    _("Compare participants with all meters"),
    Lane.FITS,
    Schedule(every=60, when=unless_closed(lambda now: queries.is_outdated()), rest=Rest(times=20)),
)
def check_sample(progress: Progress) -> None:
    operations.refresh()
