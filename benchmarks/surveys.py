"""Taking a survey tool's export through the page's steps, without a worker."""

from datetime import datetime

from django.core.files.uploadedfile import UploadedFile

from jobs.tasks import run_job
from modeling.models import SurveyUpload
from modeling.surveys import uploads


def queue_for_storing(file: "UploadedFile[bytes]", *, now: datetime) -> None:
    """Leave the job that stores this export waiting. Its first column has the meters."""
    upload = uploads.receive(file, "", now=now)
    uploads.choose_column(upload, 0, seen=_read(upload))
    uploads.confirm(upload, seen=_read(upload))


def _read(upload: SurveyUpload) -> int:
    upload.refresh_from_db()
    run_job(upload.job_id)
    return upload.job_id
