"""What people send or type in, before it becomes an import."""

import uuid
from pathlib import Path

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from common.file_messages import in_words
from households.models import Household, User
from jobs.models import JobRecord, Status
from meters.models.readings import Import


def upload_folder() -> Path:
    return settings.DATA_DIR / "uploads"


class Upload(JobRecord):
    """A file on its way to becoming an import. Each step has a new job."""

    class Step(models.TextChoices):
        READING = "reading", _("Reading")
        UNKNOWN = "unknown", _("Its columns need describing")
        ASKING = "asking", _("We have a question about it")
        CHOOSING = "choosing", _("It holds several meters")
        READY = "ready", _("Waiting to be confirmed")
        STORING = "storing", _("Storing")
        STORED = "stored", _("Stored")
        HELD = "held", _("Held for an operator")
        REFUSED = "refused", _("Refused")
        FAILED = "failed", _("Failed")
        DISCARDED = "discarded", _("Discarded")

    name = models.CharField(max_length=255)
    key = models.UUIDField(default=uuid.uuid4)  # the file's name on disk
    owner = models.ForeignKey(Household, models.CASCADE, null=True, related_name="uploads")
    channel = models.CharField(max_length=10, choices=Import.Channel)
    by = models.ForeignKey(User, models.SET_NULL, null=True)
    choices = models.JSONField(default=dict)  # see meters.uploads.choices
    step = models.CharField(max_length=10, choices=Step, default=Step.READING)
    times_read = models.PositiveSmallIntegerField(default=0)
    problem = models.JSONField(default=str)  # a common.tables.messages.Message, or ""
    preview = models.JSONField(default=dict)  # see meters.uploads.preview
    result = models.ForeignKey(Import, models.SET_NULL, null=True)

    def __str__(self) -> str:
        return f"Upload {self.pk}"

    @property
    def path(self) -> Path:
        return upload_folder() / self.key.hex

    @property
    def problem_text(self) -> str:
        """Why it was refused, in the reader's language."""
        return in_words(self.problem)

    @property
    def state(self) -> Step:
        """Its step, unless the job for that step has given up."""
        is_working = self.step in (self.Step.READING, self.Step.STORING)
        has_given_up = self.job.status in (Status.FAILED, Status.CANCELLED)
        return self.Step.FAILED if is_working and has_given_up else self.Step(self.step)

    @property
    def is_busy(self) -> bool:
        return self.state in (self.Step.READING, self.Step.STORING)


class SavedMapping(models.Model):
    """A description of a table. The utility's serve every household too."""

    name = models.CharField(max_length=80)
    owner = models.ForeignKey(Household, models.CASCADE, null=True, related_name="mappings")
    fields = models.JSONField()  # of a meters.formats.layouts.mapping.ColumnMapping

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner", "name"], name="one_name_for_each_owner"),
            models.UniqueConstraint(
                fields=["name"], condition=Q(owner=None), name="one_name_for_the_utility"
            ),
        ]

    def __str__(self) -> str:
        return self.name


class TypedEntry(models.Model):
    """A bill, or without a first day, what the meter showed on a day."""

    household = models.ForeignKey(Household, models.CASCADE, related_name="typed_entries")
    first_day = models.DateField(null=True)
    day = models.DateField()
    kwh = models.FloatField()
    is_new_meter = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(first_day__lte=F("day")), name="typed_bill_in_order"
            ),
            models.CheckConstraint(condition=Q(kwh__gte=0), name="typed_kwh_not_negative"),
        ]

    def __str__(self) -> str:
        return f"Entry of household {self.household_id} for {self.day}"
