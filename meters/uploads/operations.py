"""What people do with an upload: send it, describe it, confirm it or discard it."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

import cattrs
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from common.file_messages import in_words
from common.tables.errors import BadFile
from common.tables.limits import size_in_words
from common.uploads import keep_privately, name_of
from households.models import Household, User
from jobs import operations as jobs
from meters.models import Import, Upload
from meters.uploads import tasks
from meters.uploads.choices import Choices, most_bytes

Step = Upload.Step

UPLOADS_A_DAY = 50  # for a household
READINGS_OF_A_FILE = 30
OPEN_TO_CHANGE = [Step.UNKNOWN, Step.ASKING, Step.CHOOSING, Step.READY, Step.REFUSED, Step.FAILED]


def receive(
    file: "UploadedFile[bytes]",
    choices: Choices,
    *,
    owner: Household | None,
    channel: Import.Channel,
    by: User,
    now: datetime,
) -> Upload:
    """Keep a file and start its job: storing for the feed, and a preview for a page."""
    name = name_of(file)
    if (file.size or 0) > most_bytes(owner):
        error = BadFile(name, "file_too_large", size=size_in_words(most_bytes(owner)))
        raise ValidationError(in_words(error.message), error.code)
    today = Upload.objects.filter(owner=owner, created_at__gt=now - timedelta(days=1))
    if owner and today.count() >= UPLOADS_A_DAY:
        raise ValidationError(_("That is enough files for one day. You can zip several into one."))
    upload = Upload(
        name=name,
        owner=owner,
        channel=channel,
        by=by,
        choices=cattrs.unstructure(choices),
        created_at=now,
    )
    keep_privately(file, upload.path)
    _start(upload, Step.STORING if channel == Import.Channel.FEED else Step.READING)
    return upload


@transaction.atomic
def read_again(upload: Upload, **changes: Any) -> None:
    """Change the upload's choices, and make a new preview."""
    upload = _locked(upload, OPEN_TO_CHANGE)
    if upload.times_read >= READINGS_OF_A_FILE:
        raise ValidationError(_("This file has been read too often. Please send it again."))
    upload.choices = cattrs.unstructure(
        replace(Choices.of(upload), replaces=False, guess=None, **changes)
    )
    _start(upload, Step.READING)


@transaction.atomic
def confirm(upload: Upload, *, seen: int, replaces: bool = False) -> None:
    """Start storing it. `seen` is its `times_read` in the preview that is being confirmed."""
    upload = _locked(upload, [Step.READY])
    if upload.times_read != seen:
        raise ValidationError(_("The file has been read again since. Please check it once more."))
    if upload.preview.get("contradicted") and not replaces:
        raise ValidationError(_("Please say whether this file should replace what is stored."))
    upload.choices = cattrs.unstructure(replace(Choices.of(upload), replaces=replaces))
    _start(upload, Step.STORING)


@transaction.atomic
def discard(upload: Upload, *, now: datetime) -> None:
    """Delete its file. Its row stays for a while, since it counts against the day's limit."""
    upload = _locked(upload, [*OPEN_TO_CHANGE, Step.READING])
    jobs.cancel(upload.job, now=now)
    upload.step, upload.preview, upload.problem = Step.DISCARDED, {}, ""
    upload.save()
    upload.path.unlink(missing_ok=True)


def _locked(upload: Upload, states: list[Step]) -> Upload:
    upload = Upload.objects.select_for_update().get(pk=upload.pk)
    if upload.state not in states:
        raise ValidationError(_("This file has moved on, so that is no longer possible."))
    return upload


def _start(upload: Upload, step: Step) -> None:
    upload.step, upload.problem = step, ""
    if step == Step.READING:
        upload.times_read += 1
        jobs.enqueue_for(tasks.read_upload, upload, max_attempts=2)
    else:
        # The last import wins, so a correction must not overtake the file that it corrects.
        jobs.enqueue_for(
            tasks.store_upload, upload, line=f"files of {upload.owner_id or 'utility'}"
        )
