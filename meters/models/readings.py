"""Imports, and the readings that they hold."""

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.file_messages import in_words
from households.models import Household, User
from meters.models.meter import Meter


class Import(models.Model):
    """One file's readings, and its entry in the log. They count while it is published."""

    class Channel(models.TextChoices):
        COMMAND = "command", _("by command")
        PAGE = "page", _("on the page")
        FEED = "feed", _("through the feed")
        TYPED = "typed", _("typed in")

    name = models.CharField(max_length=255)
    owner = models.ForeignKey(Household, models.CASCADE, null=True, related_name="imports")
    channel = models.CharField(max_length=10, choices=Channel)
    by = models.ForeignKey(User, models.SET_NULL, null=True)
    digest = models.CharField(max_length=64, db_index=True)
    report = models.JSONField()  # see meters.imports.queries.report_of
    started_at = models.DateTimeField(default=timezone.now)
    published_at = models.DateTimeField(null=True)  # the newest wins
    held_at = models.DateTimeField(null=True)  # the feed left it for an operator to decide on
    undone_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def skipped(self) -> list[str]:
        """What was left out of the file and why, in the reader's language."""
        return [in_words(reason) for reason in self.report["skipped"]]


class MeterDay(models.Model):
    """What one import holds for a meter's day: its totals, and its intervals packed."""

    source = models.ForeignKey(Import, models.CASCADE)
    meter = models.ForeignKey(Meter, models.CASCADE, related_name="days", db_index=False)
    day = models.DateField(db_index=True)
    import_kwh = models.FloatField()
    export_kwh = models.FloatField()
    import_seconds = models.IntegerField()
    has_estimates = models.BooleanField()
    intervals = models.BinaryField()  # see meters.usage.days.PACKED

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["meter", "day", "source"], name="one_day_in_an_import")
        ]
        # Finding the few homes with solar panels would otherwise read every day of every meter.
        indexes = [
            models.Index(
                fields=["meter", "day"], condition=Q(export_kwh__gt=0), name="days_with_export"
            )
        ]

    def __str__(self) -> str:
        return f"Meter {self.meter_id} on {self.day}"


class CircuitDay(models.Model):
    """The circuits that a file gave apart. Only later imports read them; pages read their sum."""

    source = models.ForeignKey(Import, models.CASCADE)
    meter = models.ForeignKey(Meter, models.CASCADE, related_name="circuit_days", db_index=False)
    day = models.DateField()
    intervals = models.BinaryField()  # see meters.imports.circuits.PACKED

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["meter", "day", "source"], name="one_circuit_day_in_an_import"
            )
        ]

    def __str__(self) -> str:
        return f"Circuits of meter {self.meter_id} on {self.day}"


class Repeat(models.Model):
    """Some days that an import brought just as they were stored, and whose rows it shares."""

    source = models.ForeignKey(Import, models.CASCADE)
    of_circuits = models.BooleanField()  # the rows are `CircuitDay`s, and otherwise `MeterDay`s
    first_id = models.BigIntegerField()
    last_id = models.BigIntegerField()
    steps = models.BinaryField()  # from each row's id to the next; see meters.imports.repeats

    def __str__(self) -> str:
        return f"Repeats in import {self.source_id}"


class Bill(models.Model):
    """A reading for a period longer than a day."""

    source = models.ForeignKey(Import, models.CASCADE)
    meter = models.ForeignKey(Meter, models.CASCADE, related_name="bills")
    start = models.DateTimeField()
    end = models.DateTimeField()
    first_day = models.DateField()
    last_day = models.DateField()
    kwh = models.FloatField()
    is_export = models.BooleanField()
    marks = models.PositiveSmallIntegerField()  # see meters.formats.intake.rows

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(start__lt=F("end")), name="bill_has_length")
        ]

    def __str__(self) -> str:
        return f"Meter {self.meter_id} from {self.first_day} to {self.last_day}"

    def as_period(self) -> list[float]:
        """Return its start, end, kWh and marks, with an export's kWh negative."""
        kwh = -self.kwh if self.is_export else self.kwh
        return [self.start.timestamp(), self.end.timestamp(), kwh, self.marks]
