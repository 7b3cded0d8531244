"""The purge at the end of the retention period. Questions, staff and aggregate results remain."""

from dataclasses import replace
from datetime import datetime

from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from common.progress import Progress
from energyminder.models import Export, Mailing
from energyminder.privacy import entries, ledger, operations
from households.accounts import operations as accounts
from households.models import Household, Study, User
from households.queries import current_study, locked_study, staff
from jobs import operations as jobs
from jobs.models import UNFINISHED, Job
from meters.imports import writing
from meters.models import Checkup, Import, Meter, Upload
from meters.models.uploads import upload_folder
from modeling.models import Fit, Grouping, SurveyUpload
from modeling.models.surveys import survey_folder
from questions.asking.operations import detach_from_author
from questions.models import Question

HOUSEHOLDS_AT_A_TIME = 100


def is_due(*, now: datetime) -> bool:
    study = current_study()
    return study.purge_at is not None and study.purge_at <= now and not study.purged_at


@ledger.paused()
def purge(progress: Progress, *, now: datetime) -> None:
    """Erase all personal data, in short steps. One that was cut off goes on where it stopped."""
    _pass_the_point_of_no_return(now)
    for job in Job.objects.filter(status__in=UNFINISHED).exclude(kind="purge_study"):
        jobs.cancel(job, now=now)
    Upload.objects.all().delete()
    SurveyUpload.objects.all().delete()
    for file in [*upload_folder().glob("*"), *survey_folder().glob("*")]:
        file.unlink(missing_ok=True)
    for source in Import.objects.order_by("-pk"):  # or each would pass its rows on to the next
        writing.erase(source)
    _erase_households(progress)
    with transaction.atomic():
        for model in (Import, Meter, Checkup, Export, Mailing, SocialAccount):
            model._default_manager.all().delete()
        User.objects.exclude(pk__in=staff()).delete()
        # It has terms that rest on as few as two homes' answers.
        Fit.objects.filter(method=Study.AuditMethod.PAPER).delete()
        for grouping in Grouping.objects.exclude(results=None):
            grouping.results = {**(grouping.results or {}), "map": None}  # a point for each home
            grouping.save()
    accounts.end_sessions_without_an_account()
    operations.discard_copies(now=now)
    _thin_the_ledger(now)
    Study.objects.filter(purged_at=None).update(purged_at=now)


@transaction.atomic
def _pass_the_point_of_no_return(now: datetime) -> None:
    """End the retention period now, so that an early purge is finished and nobody reopens."""
    study = locked_study()
    if study.closed_at is None:
        raise ValidationError(_("Only a closed study can be purged."))
    if study.purge_at and now < study.purge_at:
        Study.objects.update(retention_days=(now - study.closed_at).days)


def _erase_households(progress: Progress) -> None:
    pks = list(Household.objects.values_list("pk", flat=True))
    for low in range(0, len(pks), HOUSEHOLDS_AT_A_TIME):
        progress(low / len(pks))
        batch = pks[low : low + HOUSEHOLDS_AT_A_TIME]
        with transaction.atomic():
            detach_from_author(Question.objects.filter(author__in=batch))
            Household.objects.filter(pk__in=batch).delete()


def _thin_the_ledger(now: datetime) -> None:
    """Drop all that names a home or a meter. The rest protects the staff's accounts."""
    of_the_study = (entries.BackupTaken, entries.Upgrade, entries.Closing)
    kept = (entries.AccountEntry, entries.TornOrder, *of_the_study)
    noted = ledger.own()
    orders = [each for each in noted if isinstance(each, entries.Order) and each.accounts]
    ledger.rewrite(
        ledger.merged(
            (each for each in noted if isinstance(each, kept)),
            (replace(order, surveys=[], days=[]) for order in orders),
            [entries.Purge(now)],
        )
    )
