from celery import shared_task
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from energyminder.exports import stored
from energyminder.models import Export
from jobs.models import Lane
from jobs.registry import Progress, job


# It takes about as long as a refit, and should not wait for an analysis.
@job(_("Prepare an export"), Lane.QUICK)
def prepare_export(progress: Progress, pk: int) -> None:
    stored.prepare(Export.objects.get(pk=pk), now=timezone.now())


@shared_task
def discard_old_exports() -> None:
    stored.discard_unavailable(now=timezone.now())
