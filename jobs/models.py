from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Lane(models.TextChoices):
    QUICK = "quick"
    LONG = "long"
    FILES = "files"  # someone is watching a page, and should not wait for a refit


class Status(models.TextChoices):
    QUEUED = "queued", _("Waiting")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


UNFINISHED = [Status.QUEUED, Status.RUNNING]


class Job(models.Model):
    """A piece of background work. The row is the truth; a Celery message only points at it."""

    kind = models.CharField(max_length=100)
    key = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    lane = models.CharField(max_length=10, choices=Lane)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    progress = models.FloatField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    max_attempts = models.PositiveSmallIntegerField(default=3)
    cancel_requested = models.BooleanField(default=False)
    worker = models.CharField(max_length=32, blank=True)
    error = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["key"],
                condition=models.Q(status__in=UNFINISHED),
                name="one_unfinished_job_for_each_key",
            )
        ]
        indexes = [models.Index(fields=["status", "lane"])]

    def __str__(self) -> str:
        return f"{self.key} ({self.status})"

    @property
    def is_unfinished(self) -> bool:
        return self.status in UNFINISHED


class JobRecord(models.Model):
    """The settings and result of one job, whose row is its status and so is never forgotten."""

    job = models.OneToOneField(Job, models.PROTECT)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
