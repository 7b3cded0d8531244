"""A survey tool's export on its way in, and what later exports of that survey need to know."""

import uuid
from pathlib import Path

from django.conf import settings
from django.db import models

from jobs.models import JobRecord


def survey_folder() -> Path:
    return settings.DATA_DIR / "surveys"


class SurveyColumn(models.Model):
    """How a column was imported, so that a later export gives the same questions."""

    key = models.CharField(max_length=100, unique=True)
    wording = models.TextField(blank=True)  # as exported
    text = models.CharField(max_length=500, blank=True)  # as the operator worded it
    reading = models.CharField(max_length=20)
    is_stated = models.BooleanField(default=False)  # the operator chose the reading
    options = models.JSONField(default=list)  # as exported, whatever a moderator has mended since
    boxes = models.JSONField(default=dict)  # the options of each survey, by digests that mark it

    def __str__(self) -> str:
        return self.key


class SurveyUpload(JobRecord):
    """An export that was sent to the page. Its row holds no id, and no answer but the options."""

    class Step(models.TextChoices):
        READING = "reading"
        CHOOSING = "choosing"  # the column with the meter's id
        READY = "ready"
        STORING = "storing"
        STORED = "stored"
        REFUSED = "refused"

    key = models.UUIDField(default=uuid.uuid4)
    name = models.CharField(max_length=255)
    encoding = models.CharField(max_length=20, blank=True)
    language = models.CharField(max_length=10, blank=True)  # empty for the study's main one
    step = models.CharField(max_length=10, choices=Step, default=Step.READING)
    candidates = models.JSONField(default=list)
    household_column = models.PositiveIntegerField(null=True)  # its place
    corrections = models.JSONField(default=dict)  # by the column's key
    preview = models.JSONField(default=dict)
    problem = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Survey upload {self.pk}"

    @property
    def path(self) -> Path:
        return survey_folder() / self.key.hex
