"""The job that prepares an export."""

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.progress import Progress
from energyminder.exports import storage
from energyminder.models import Export
from jobs.models import Lane
from jobs.registry import job


@job(_("Prepare an export"), Lane.EXPORTS)
def prepare_export(progress: Progress, pk: int) -> None:
    storage.prepare(Export.objects.get(pk=pk), now=timezone.now())
