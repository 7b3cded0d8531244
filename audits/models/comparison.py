"""The stored figures about other homes."""

from django.db import models
from django.utils import timezone

from questions.models import Question


class Comparison(models.Model):
    """Everything that pages say about other homes, prepared for one revision of the data."""

    revision = models.CharField(max_length=64)
    # A digest that tells the next one whether it may keep figures. See `comparison.basis`.
    basis = models.CharField(max_length=64, default="", db_default="")
    last_day = models.DateField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Comparison up to {self.last_day}"


class Span(models.TextChoices):
    DAY = "day"
    WINDOW = "window"
    MONTH = "month"


class PeerFigures(models.Model):
    """The participants' usage over one span. A row exists only if it passed the privacy gate."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="figures")
    span = models.CharField(max_length=10, choices=Span)
    last_day = models.DateField()
    homes = models.PositiveIntegerField()  # rounded down
    average = models.FloatField()
    efficient = models.FloatField()
    # For windows: equal bands of homes from the lowest use up, and where the tenths divide.
    band_averages = models.JSONField(default=list)
    band_limits = models.JSONField(default=list)
    tenths = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["comparison", "span", "last_day"], name="one_for_a_span"
            )
        ]

    def __str__(self) -> str:
        return f"{self.span} to {self.last_day}"


class GroupingQuestion(models.Model):
    """A question whose answers divide the homes for "homes like yours", in order of `pk`."""

    question = models.OneToOneField(Question, models.CASCADE, related_name="grouping")

    def __str__(self) -> str:
        return f"Grouping by question {self.question_id}"


class GroupFigures(models.Model):
    """The usage over one window or month of similar homes: those that share some answers."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="groups")
    span = models.CharField(max_length=10, choices=Span, default=Span.WINDOW)
    last_day = models.DateField()
    answers = models.JSONField()  # pairs of a question's key and its answer
    homes = models.PositiveIntegerField()  # rounded down
    average = models.FloatField()

    class Meta:
        indexes = [models.Index(fields=["comparison", "last_day"])]

    def __str__(self) -> str:
        return f"Group up to {self.last_day}"
