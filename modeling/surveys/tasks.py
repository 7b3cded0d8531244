"""The background steps of an uploaded export: reading it for a preview, and storing it.

It may hold names and addresses, so the file is kept no longer than it is needed.
"""

from datetime import datetime, timedelta
from typing import Any

import cattrs
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.progress import Progress, part_of
from common.tables.errors import BadFile
from common.tables.messages import Message
from common.tables.sources import Source
from households.study.operations import is_closed
from jobs.models import UNFINISHED, Lane, Status
from jobs.registry import job, periodic
from modeling.models import SurveyUpload
from modeling.models.surveys import survey_folder
from modeling.surveys import previews
from modeling.surveys.exports.columns import Export
from modeling.surveys.exports.reading import read_export
from modeling.surveys.operations import import_plan
from modeling.surveys.plans import Correction, Plan, make_plan

Step = SurveyUpload.Step

KEPT_FOR = timedelta(days=1)
READING_SHARE = 0.2  # of storing


@job(_("Read a survey"), Lane.FILES)
def read_survey(progress: Progress, pk: int) -> None:
    if not (upload := SurveyUpload.objects.filter(pk=pk, step=Step.READING).first()):
        return
    try:
        export = _read(upload)
    except BadFile as error:
        _end(upload, Step.REFUSED, problem=error.message)
        return
    progress(0.5)
    if upload.household_column is None:
        _reach(upload, Step.CHOOSING, candidates=previews.of_candidates(export))
        return
    try:
        _reach(upload, Step.READY, preview=previews.of_plan(_plan(upload, export)))
    except BadFile as error:  # another column, or fewer corrections, may do
        _reach(upload, Step.CHOOSING, problem=error.message, corrections={})


@job(_("Store a survey"), Lane.FILES)
def store_survey(progress: Progress, pk: int) -> None:
    if not (upload := SurveyUpload.objects.filter(pk=pk, step=Step.STORING).first()):
        return
    if is_closed():
        _end(upload, Step.REFUSED, problem=Message("study_closed"))
        return
    try:
        export = _read(upload)
        progress(READING_SHARE)
        with transaction.atomic():
            plan = _plan(upload, export)
            storing = part_of(progress, READING_SHARE, 1)
            imported = import_plan(plan, now=timezone.now(), progress=storing)
            shown = {"notes": [*plan.notes, *plan.left_out()], "withheld": list(plan.withheld())}
            _end(upload, Step.STORED, preview=cattrs.unstructure(imported) | shown)
    except BadFile as error:
        _reach(upload, Step.READY, problem=error.message)


@periodic(every=60)
def discard_old_surveys(now: datetime) -> None:
    """Delete uploads after a day, and every file that no upload is waiting for."""
    idle = SurveyUpload.objects.exclude(job__status__in=UNFINISHED)
    idle.filter(created_at__lt=now - KEPT_FOR).delete()
    files = set(survey_folder().glob("*"))
    uploads = SurveyUpload.objects.only("key")
    over = uploads.filter(job__status__in=[Status.FAILED, Status.CANCELLED])
    a_while_ago = (now - timedelta(minutes=10)).timestamp()
    orphans = files - {upload.path for upload in uploads}
    # A newer one may be about to get its row.
    stale = {path for path in orphans if path.exists() and path.stat().st_mtime < a_while_ago}
    for path in stale | {upload.path for upload in over}:
        path.unlink(missing_ok=True)


def _read(upload: SurveyUpload) -> Export:
    return read_export(Source.at(upload.path, upload.name, upload.encoding))


def _plan(upload: SurveyUpload, export: Export) -> Plan:
    ids = next(each for each in export.columns if each.place == upload.household_column)
    corrections = cattrs.structure(upload.corrections, dict[str, Correction])
    return make_plan(export, ids, corrections, language=upload.language)


def _reach(upload: SurveyUpload, step: Step, **results: Any) -> None:
    """Move the upload to this step, unless it was discarded meanwhile."""
    SurveyUpload.objects.filter(pk=upload.pk, job=upload.job_id).update(step=step, **results)


def _end(upload: SurveyUpload, step: Step, **results: Any) -> None:
    _reach(upload, step, candidates=[], corrections={}, **results)
    transaction.on_commit(lambda: upload.path.unlink(missing_ok=True))
