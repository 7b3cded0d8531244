"""The stored ex-post analyses, and the data that each one saw."""

from datetime import date

import cattrs
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from common.period import Period
from households.models import User
from jobs.models import JobRecord
from modeling.methods.expost.findings import Findings
from modeling.representativeness.table import Table

MAX_TREES = 2000
MAX_SEED = 2**31 - 1
SEEDS = [MinValueValidator(0), MaxValueValidator(MAX_SEED)]
MAX_PERIOD_DAYS = 3660
FROM_1971_TO_2099 = [MinValueValidator(date(1971, 1, 1)), MaxValueValidator(date(2099, 12, 31))]


class Snapshot(models.Model):
    """The data that an analysis saw. It holds each home's answers and total, so it is personal."""

    digest = models.CharField(max_length=64)  # the same for the same data, in any study
    households = models.JSONField()  # one primary key for each row of the arrays
    implausible = models.PositiveIntegerField(default=0)  # homes that were left out as such
    net_metered = models.PositiveIntegerField(default=0)  # likewise
    participants = models.PositiveIntegerField()  # also those without enough readings
    questions = models.JSONField()
    arrays = models.BinaryField()  # NumPy's .npz, without pickles
    taken_at = models.DateTimeField()
    # A `Table` of the analysed homes beside all meters. It is kept here so that a repeat shares it.
    sample = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Snapshot {self.digest[:12]}"


class Analysis(JobRecord):
    """One run of the ex-post analysis: its settings, and then its results or its refusal."""

    class Answers(models.TextChoices):
        LATEST = "latest", _("Latest answers")
        FIRST = "first", _("First answers")

    class Status(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        REFUSED = "refused", _("Not enough data")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    start = models.DateField(validators=FROM_1971_TO_2099)
    end = models.DateField(validators=FROM_1971_TO_2099, help_text="Excluded.")
    answers = models.CharField(max_length=10, choices=Answers, default=Answers.LATEST)
    seed = models.IntegerField(_("seed"), default=0, validators=SEEDS)
    trees = models.IntegerField(
        _("trees in a forest"),
        default=500,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_TREES)],
    )
    started_by = models.ForeignKey(User, models.SET_NULL, null=True)  # None for a command

    snapshot = models.ForeignKey(Snapshot, models.PROTECT, null=True)
    versions = models.JSONField(default=dict)
    refusal = models.TextField(blank=True)
    results = models.JSONField(null=True)
    gap_pattern = models.BinaryField()  # a PNG
    # From the results, for lists.
    households = models.PositiveIntegerField(null=True)
    supported = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(start__lt=models.F("end")), name="analysis_has_a_period"
            )
        ]

    def __str__(self) -> str:
        return f"Analysis {self.pk}"

    def clean(self) -> None:
        if self.start and self.end and self.start >= self.end:
            raise ValidationError(_("The period is empty: it must end after it starts."))
        if self.start and self.end and len(self.period) > MAX_PERIOD_DAYS:
            raise ValidationError(_("The period is longer than ten years."))

    @property
    def period(self) -> Period:
        return Period(self.start, self.end)

    @property
    def status(self) -> Status:
        if self.supported is not None:
            return self.Status.DONE
        return self.Status.REFUSED if self.refusal else self.Status(self.job.status)

    @cached_property
    def findings(self) -> Findings:
        return cattrs.structure(self.results, Findings)

    @cached_property
    def representativeness(self) -> Table | None:
        """Return its homes beside all of the utility's meters. An older analysis has none."""
        return Table.from_json(self.snapshot.sample) if self.snapshot else None
