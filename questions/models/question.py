"""A question, with its kinds and statuses."""

from copy import copy
from hashlib import sha256

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from households.models import Household, Translatable
from questions import categories


class Kind(models.TextChoices):
    YES_NO = "yes_no", _("Yes or no")
    NUMBER = "number", _("A number")
    AGREE = "agree", _("Agree or disagree")
    CHOICE = "choice", _("One from a list")


class Origin(models.TextChoices):
    EXPERT = "expert", _("The experts")
    CROWD = "crowd", _("A household")


class Status(models.TextChoices):
    PENDING = "pending", _("Waiting for review")
    APPROVED = "approved", _("Being asked")
    REJECTED = "rejected", _("Not accepted")
    RETIRED = "retired", _("No longer asked")
    MERGED = "merged", _("Merged")


class Verdict(models.TextChoices):
    TOO_EARLY = "too_early", _("Not clear yet")
    NO_LINK = "no_link", _("No link with electricity use so far")
    MATTERS = "matters", _("It goes with electricity use")


class Outcome(models.TextChoices):
    """The verdict, with whether a question that goes with usage tells anything new."""

    TOO_EARLY = Verdict.TOO_EARLY.value, Verdict.TOO_EARLY.label
    NO_LINK = Verdict.NO_LINK.value, Verdict.NO_LINK.label
    MATTERS = Verdict.MATTERS.value, Verdict.MATTERS.label
    COVERED = "covered", _("Already covered")
    NEW = "new", _("It explains something new")


class Link(models.TextChoices):
    """Why an answer goes with usage."""

    USES = "uses", _("It is about something that uses electricity")
    MARKS = "marks", _("It only marks a kind of home")


class Rule(models.TextChoices):
    """The house rules, as the reasons that an author is given."""

    MISLEADING = "misleading", _("It is misleading, or steers people to an answer.")
    IDENTIFYING = "identifying", _("It could identify a person or a home.")
    INTRUSIVE = "intrusive", _("It is more personal than a study of electricity needs.")
    UNCLEAR = "unclear", _("People could understand it in different ways.")
    DUPLICATE = "duplicate", _("The study already asks this.")
    OTHER = "other", _("Another reason")


class Question(Translatable):
    TRANSLATED = ("text", "unit", "options", "why", "homes_if_yes", "homes_if_no")

    key = models.CharField(max_length=100, unique=True)
    text = models.CharField(_("question"), max_length=500)
    kind = models.CharField(_("kind of answer"), max_length=10, choices=Kind)
    unit = models.CharField(_("unit"), max_length=40, blank=True)
    minimum = models.FloatField(_("lowest answer"), null=True, blank=True)
    maximum = models.FloatField(_("highest answer"), null=True, blank=True)
    options = models.JSONField(_("options"), default=list, blank=True)
    # Moves when the meaning does, so that an answer to the earlier meaning can be turned away.
    version = models.PositiveIntegerField(default=1)
    # Translations that nobody is asked: withdrawn, or made for an earlier meaning.
    held_translations = models.JSONField(default=dict, blank=True)

    category = models.CharField(_("category"), max_length=60, default=categories.OTHER)
    why = models.CharField(_("why it may matter"), max_length=240, blank=True)
    restates_usage = models.BooleanField(_("merely restates usage"), default=False)
    # Empty until a moderator says, and then told from the wording.
    link = models.CharField(_("link with usage"), max_length=10, choices=Link, blank=True)

    origin = models.CharField(max_length=10, choices=Origin, default=Origin.CROWD)
    author = models.ForeignKey(Household, models.SET_NULL, null=True, related_name="questions")
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    rejected_for = models.CharField(_("reason"), max_length=20, choices=Rule, blank=True)
    rejection_note = models.CharField(_("note"), max_length=300, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    opened_at = models.DateTimeField(null=True, blank=True, db_index=True)
    changed_at = models.DateTimeField(auto_now=True)
    has_news_for_author = models.BooleanField(default=False)
    is_pinned = models.BooleanField(default=False)
    may_track_usage = models.BooleanField(default=False)  # a moderator has looked, and kept it

    # A moderator's word that a home may be told what its load curve suggests about this.
    may_be_guessed = models.BooleanField(_("households may be shown guesses"), default=False)
    homes_if_yes = models.CharField(_("homes that say yes"), max_length=120, blank=True)
    homes_if_no = models.CharField(_("homes that say no"), max_length=120, blank=True)

    # What the newest refit found. A new question weighs 1.
    priority = models.FloatField(default=1)
    matters = models.BooleanField(default=False)
    shows_no_link = models.BooleanField(default=False)
    adds_something = models.BooleanField(default=False)  # beyond what other questions explain
    covered_by = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    tracks_usage_since = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(minimum__lte=F("maximum")), name="range_is_ordered"),
            models.CheckConstraint(condition=Q(priority__gt=0), name="no_question_vanishes"),
            models.CheckConstraint(
                condition=Q(may_be_guessed=False) | Q(kind=Kind.YES_NO), name="guess_is_yes_or_no"
            ),
            models.CheckConstraint(
                condition=~Q(status=Status.REJECTED, rejected_for=""), name="rejection_has_reason"
            ),
        ]

    def __str__(self) -> str:
        return self.text

    def only_in(self, language: str) -> "Question":
        """Return a copy, never to be saved, with only this wording or else only the original."""
        shown = copy(self)
        shown.make_original(self.wording_for(language).language)
        shown.translations = {}
        return shown

    def fingerprint(self, language: str) -> str:
        """Return a text that names a wording, and changes with a translation's words.

        It comes back with an answer. `version` does the same for the original.
        """
        wording = self.wording_for(language)
        if wording.language == self.language:
            return self.language
        words = repr([wording.text, wording.unit, wording.options])
        return f"{language}:{sha256(words.encode()).hexdigest()[:8]}"

    @property
    def topic(self) -> categories.Category:
        return categories.describe(self.category)

    @property
    def in_force(self) -> "Question":
        """Return the question that this one was merged into, or else itself."""
        return self.merge.into if self.status == Status.MERGED else self

    @property
    def verdict(self) -> Verdict:
        """Return what its author is told about its link with electricity use."""
        if self.matters:
            return Verdict.MATTERS
        return Verdict.NO_LINK if self.shows_no_link else Verdict.TOO_EARLY

    @property
    def outcome(self) -> Outcome:
        if self.adds_something:
            return Outcome.NEW
        return Outcome.COVERED if self.covered_by_id else Outcome(self.verdict)

    @property
    def open_cover(self) -> "Question | None":
        """Return the question that covers this one, but only while every home may see it."""
        cover = self.covered_by.in_force if self.covered_by else None
        return cover if cover and cover != self and cover.status == Status.APPROVED else None
