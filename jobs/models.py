from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Lane(models.TextChoices):
    """Each has workers of its own, so that no job waits for a slower kind."""

    QUICK = "quick", _("Schedule and mail")
    FILES = "files", _("Imports")
    FITS = "fits", _("Comparison and audit")
    EXPORTS = "exports", _("Exports")
    LONG = "long", _("Daily patterns")
    ANALYSES = "analyses", _("Analyses and groups")


class Status(models.TextChoices):
    QUEUED = "queued", _("Waiting")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


UNFINISHED = [Status.QUEUED, Status.RUNNING]


class JobQuerySet(models.QuerySet["Job"]):
    def ready(self) -> Self:
        """Keep the queued jobs that no unfinished one is ahead of in their line."""
        ahead = Job.objects.filter(
            status__in=UNFINISHED, line=models.OuterRef("line"), pk__lt=models.OuterRef("pk")
        )
        return self.filter(models.Q(line="") | ~models.Exists(ahead), status=Status.QUEUED)


class Job(models.Model):
    """A piece of background work. The row is the truth; a Celery message only points at it."""

    kind = models.CharField(max_length=100)
    key = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    lane = models.CharField(max_length=10, choices=Lane)
    # Jobs of one line run in order, even after a crash.
    line = models.CharField(max_length=50, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    progress = models.FloatField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    max_attempts = models.PositiveSmallIntegerField(default=3)
    cancel_requested = models.BooleanField(default=False)
    worker = models.CharField(max_length=32, blank=True)
    error = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)  # of its last attempt
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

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


class Worker(models.Model):
    """The sign of life of a worker, or of a process that will start it when there is work."""

    name = models.CharField(max_length=32, primary_key=True)
    lane = models.CharField(max_length=10, choices=Lane)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.lane} worker {self.name}"


class JobRecord(models.Model):
    """The settings and result of one job, whose row is its status and so is never forgotten."""

    job = models.OneToOneField(Job, models.PROTECT)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
