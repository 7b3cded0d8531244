"""Asking for an export and handing it over. Nothing leaves without an entry in the log."""

import getpass
from datetime import datetime
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import FileResponse
from django.utils.translation import gettext as _

from common.progress import Progress
from energyminder.datafolder import replacing
from energyminder.exports import bundle, hours, storage
from energyminder.exports.tasks import prepare_export
from energyminder.models import Disclosure, Export
from households.models import User
from jobs.models import UNFINISHED
from jobs.operations import enqueue_for

MAX_EXPORTS_A_DAY = 50


@transaction.atomic
def request_export(*, by: User, now: datetime, hourly: bool = False) -> Export:
    """Queue an export, or return the one that is already on its way."""
    if hourly:
        hours.require_consent()
    recent = storage.recent(now=now)
    if unfinished := recent.filter(job__status__in=UNFINISHED, hourly=hourly).first():
        return unfinished
    if recent.count() >= MAX_EXPORTS_A_DAY:
        raise ValidationError(
            _("A study makes at most %(most)s exports a day.") % {"most": MAX_EXPORTS_A_DAY}
        )
    export = Export(requested_by=by, created_at=now, hourly=hourly)
    enqueue_for(prepare_export, export)
    return export


def download(export: Export, *, by: User, channel: str, now: datetime) -> FileResponse:
    """Log the disclosure, and return the export's file."""
    if export.job.is_unfinished:
        raise ValidationError(_("This export is not ready yet."))
    if not storage.is_available(export):
        raise ValidationError(_("This export is no longer available. Please prepare a new one."))
    Disclosure.objects.create(
        recipient=by.email,
        channel=channel,
        households=len(export.households),
        hourly_households=len(export.hourly_households),
        disclosed_at=now,
    )
    name = f"export-{export.created_at.date()}.zip"
    return FileResponse(export.path.open("rb"), as_attachment=True, filename=name)


def export_to(path: Path, *, now: datetime, hourly: bool, progress: Progress) -> Disclosure:
    """Write an export to this path at once, and log the disclosure."""
    if hourly:
        hours.require_consent()
    with replacing(path) as file:
        contents = bundle.write(file, now=now, hourly=hourly, progress=progress)
        return Disclosure.objects.create(
            recipient=getpass.getuser(),
            channel=Disclosure.Channel.COMMAND,
            households=len(contents.households),
            hourly_households=len(contents.hourly_households),
            disclosed_at=now,
        )
