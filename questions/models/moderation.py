"""The moderation log, merges of duplicates, and households' reports."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from households.models import Household, User
from questions.models.question import Question, Rule, Status


class Decision(models.Model):
    """An entry in the moderation log."""

    class Action(models.TextChoices):
        ADDED = "added", _("Added")
        APPROVED = "approved", _("Approved")
        EDITED = "edited", _("Edited")
        REJECTED = "rejected", _("Rejected")
        RETIRED = "retired", _("Retired")
        REOPENED = "reopened", _("Reopened")
        MERGED = "merged", _("Merged")
        UNMERGED = "unmerged", _("Merge undone")
        KEPT = "kept", _("Kept")
        PINNED = "pinned", _("Pinned")
        UNPINNED = "unpinned", _("Unpinned")
        GUESSES_ON = "guess_on", _("Guesses allowed")
        GUESSES_OFF = "guess_off", _("Guesses stopped")
        WORDED = "worded", _("Wording saved")
        CONFIRMED = "confirmed", _("Wording saved, and confirmed to mean the same")
        WITHDRAWN = "withdrawn", _("Wording withdrawn")
        SET_APART = "set_apart", _("Answers to a wording set apart")
        RELABELLED = "relabelled", _("Language corrected")

    question = models.ForeignKey(Question, models.CASCADE, related_name="decisions")
    moderator = models.ForeignKey(User, models.SET_NULL, null=True)  # None for an import, or erased
    by_import = models.BooleanField(default=False)
    action = models.CharField(max_length=10, choices=Action)
    changes = models.JSONField(default=dict)  # field: [before, after]
    # In a merge, or where answers were set apart.
    other = models.ForeignKey(Question, models.SET_NULL, null=True, related_name="+")
    decided_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Question {self.question_id} {self.action}"


class Merge(models.Model):
    """A duplicate that was merged into another question.

    The duplicate keeps its own answers, and the other question gets copies of them.
    """

    duplicate = models.OneToOneField(Question, models.CASCADE, related_name="merge")
    into = models.ForeignKey(Question, models.PROTECT, related_name="absorbed")
    status_before = models.CharField(max_length=10, choices=Status)
    positions = models.JSONField(default=list)  # of the duplicate's options, among the other's
    lent = models.JSONField(default=list)  # languages in which the other took over its wording

    def __str__(self) -> str:
        return f"Question {self.duplicate_id} into {self.into_id}"

    def carry(self, value: float) -> float:
        """Convert a value of the duplicate into the same answer to the other question."""
        return float(self.positions[int(value)]) if self.positions else value


class Report(models.Model):
    """A household's objection to an open question. Moderators never see whose it is."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="reports")
    household = models.ForeignKey(Household, models.CASCADE, db_index=False)
    rule = models.CharField(max_length=20, choices=Rule)
    note = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField()
    is_settled = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["household", "question"], name="one_report_each")
        ]

    def __str__(self) -> str:
        return f"Report on question {self.question_id}"
