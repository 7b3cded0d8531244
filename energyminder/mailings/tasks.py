"""The job that prepares a mailing."""

from django.utils.translation import gettext_lazy as _

from common.progress import Progress
from energyminder.mailings import storage
from energyminder.models import Mailing
from jobs.models import Lane
from jobs.registry import job


@job(_("Prepare home reports for printing"), Lane.EXPORTS)
def prepare_mailing(progress: Progress, pk: int) -> None:
    storage.store(Mailing.objects.get(pk=pk), progress)
