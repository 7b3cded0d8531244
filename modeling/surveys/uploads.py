"""An export's way through the page: receiving, correcting, confirming and discarding it."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

import cattrs
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from common.uploads import keep_privately, name_of
from jobs.operations import enqueue_for
from modeling.models import SurveyUpload
from modeling.surveys.plans import Correction
from modeling.surveys.tasks import read_survey, store_survey

Step = SurveyUpload.Step


def receive(
    file: "UploadedFile[bytes]", encoding: str, language: str = "", *, now: datetime
) -> SurveyUpload:
    """Keep a file for its owner's eyes only, and have it read."""
    upload = SurveyUpload(name=name_of(file), encoding=encoding, language=language, created_at=now)
    keep_privately(file, upload.path)
    enqueue_for(read_survey, upload)
    return upload


def choose_column(upload: SurveyUpload, place: int, *, seen: int) -> None:
    """Have the file read with the meters' ids in this column."""
    _move(upload, seen, Step.READING, household_column=place)


def correct(upload: SurveyUpload, changes: Mapping[str, Correction], *, seen: int) -> None:
    """Have the file read again, with these corrections on top of the earlier ones."""
    corrections = dict(upload.corrections)
    for key, change in changes.items():
        fields = cattrs.unstructure(change).items()
        given = {name: value for name, value in fields if value not in ("", None)}
        corrections[key] = corrections.get(key, {}) | given
    _move(upload, seen, Step.READING, corrections=corrections)


def confirm(upload: SurveyUpload, *, seen: int) -> None:
    """Have the file stored as its preview shows it."""
    _move(upload, seen, Step.STORING)


@transaction.atomic
def discard(upload: SurveyUpload) -> None:
    """Delete the file and its preview, unless it is being stored."""
    being_stored = SurveyUpload.objects.select_for_update().filter(pk=upload.pk, step=Step.STORING)
    if upload.job.is_unfinished and being_stored:
        raise ValidationError(_("This survey is being stored. Please wait until that is done."))
    upload.path.unlink(missing_ok=True)
    upload.delete()


@transaction.atomic
def _move(upload: SurveyUpload, seen: int, step: Step, **fields: Any) -> None:
    """Start a step, unless the upload has moved on since the job `seen` made its page."""
    waiting = [Step.READY] if step == Step.STORING else [Step.READY, Step.CHOOSING]
    unchanged = SurveyUpload.objects.filter(pk=upload.pk, job=seen, step__in=waiting)
    if not unchanged.update(step=step, problem=None, **fields):
        raise ValidationError(_("This preview has changed meanwhile. Please look at it again."))
    upload.refresh_from_db()
    enqueue_for(store_survey if step == Step.STORING else read_survey, upload)
