"""The job that compares new and reworded questions with the others."""

from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from threadpoolctl import threadpool_limits

from common.progress import Progress
from jobs.models import Lane
from jobs.registry import Schedule, job
from questions.similarity.operations import compare_new, encoder, uncompared


@job(
    _("Compare new questions"),
    Lane.QUICK,
    Schedule(every=2, when=lambda now: uncompared(encoder()).exists()),
)
def compare_questions(progress: Progress) -> None:
    with threadpool_limits(1):  # for matrices this small, more threads would only spin
        compare_new(encoder(), now=timezone.now())
