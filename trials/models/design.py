"""A trial's design: its weeks, its arms, and their rollouts."""

import re
import secrets
from datetime import date, timedelta

import cattrs
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext, gettext_noop, pgettext_lazy
from django.utils.translation import gettext_lazy as _
from django_stubs_ext.db.models import TypedModelMeta

from common.period import Period
from households.models import Translatable, User
from modeling.methods.trials.results import CONTROL, Outlook, TrialReport
from modeling.models import FROM_1971_TO_2099, SEEDS, Grouping

MAX_ARMS = 6  # beside the control
MAX_WEEKS = 52

# Names that the product gives. They are stored in English, for the API and the export.
CONTROL_NAME = gettext_noop("Control")
REPORT_NAME = gettext_noop("Home report")
MAILING_NAME = gettext_noop("Home reports by post")


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


def weekly_texts(text: str) -> list[str]:
    """Split an arm's text into those of its weeks, which an empty line divides."""
    return re.split(r"\n\s*\n", text.strip())


class Run(models.Model):
    """Some weeks in which households get an arm, unless that is stopped early."""

    start = models.DateField(_("first day"), validators=FROM_1971_TO_2099)
    weeks = models.PositiveSmallIntegerField(
        _("weeks"), default=8, validators=[MinValueValidator(1), MaxValueValidator(MAX_WEEKS)]
    )
    stopped_at = models.DateTimeField(null=True)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta(TypedModelMeta):
        abstract = True

    @property
    def period(self) -> Period:
        return Period(self.start, self.start + timedelta(weeks=self.weeks))

    def is_over(self, today: date) -> bool:
        return self.stopped_at is not None or today >= self.period.end

    def overlaps(self, other: "Run") -> bool:
        """Say whether two runs share a day."""
        return self.period.overlaps(other.start, other.period.last_day)

    def week_on(self, today: date) -> int | None:
        """Return the week that it is in, counted from 0, or None unless it is running."""
        return None if today < self.start or self.is_over(today) else (today - self.start).days // 7


class Trial(Run):
    """A randomised trial: its design, and the outlook and results that jobs store."""

    class Audience(models.TextChoices):
        ACCOUNTS = "accounts", _("Homes with an account")
        MAILABLE = "mailable", _("Homes that have agreed to these emails")
        EVERYONE = "everyone", _("All participants, even those that cannot be reached")
        METERS = "meters", _("The utility's meters, whether or not they take part")

    class Status(models.TextChoices):
        DRAFT = "draft", _("Draft")
        ASSIGNING = "assigning", _("Assigning homes")
        SCHEDULED = "scheduled", _("Scheduled")
        RUNNING = "running", pgettext_lazy("trial", "Running")
        STOPPED = "stopped", pgettext_lazy("trial", "Stopped")
        ENDED = "ended", _("Waiting for readings")
        FINISHED = "finished", _("Finished")

    name = models.CharField(_("name"), max_length=80)
    audience = models.CharField(
        _("who takes part"), max_length=10, choices=Audience, default=Audience.ACCOUNTS
    )
    seed = models.IntegerField(_("seed"), default=new_seed, validators=SEEDS)
    grouping = models.ForeignKey(Grouping, models.PROTECT, null=True)

    version = models.PositiveIntegerField(default=0)  # of the draft
    preview = models.JSONField(null=True)
    started_at = models.DateTimeField(null=True)  # nothing above changes after this
    assigned_at = models.DateTimeField(null=True)

    results = models.JSONField(null=True)
    results_revision = models.CharField(max_length=64, blank=True)
    results_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return gettext(self.name) if self.is_mailing else self.name

    @property
    def is_mailing(self) -> bool:
        """Say whether it tests the printed home report, and so has meters for households."""
        return self.audience == self.Audience.METERS

    @property
    def varies_day(self) -> bool:
        """Say whether any of its arms has a fixed view of Your day."""
        return any(Page(arm.page).day_view for arm in self.arms.exclude(page=""))

    @cached_property
    def outlook(self) -> Outlook | None:
        return cattrs.structure(self.preview, Outlook) if self.preview else None

    @cached_property
    def report(self) -> TrialReport | None:
        return cattrs.structure(self.results, TrialReport) if self.results else None

    def status_on(self, today: date) -> Status:
        if self.assigned_at is None:
            return self.Status.ASSIGNING if self.started_at else self.Status.DRAFT
        if self.stopped_at:
            return self.Status.STOPPED
        if self.report and self.report.is_final:
            return self.Status.FINISHED
        if self.is_over(today):
            return self.Status.ENDED
        return self.Status.SCHEDULED if today < self.start else self.Status.RUNNING


class Page(models.TextChoices):
    """A variant of a page. A control has the audit with context, and a choice of bars or a line."""

    PLAIN_AUDIT = "audit_plain", _("Audit: plain cards, without context")
    DAY_BARS = "day_bars", _("Your day: bars")
    DAY_LINE = "day_line", _("Your day: line")
    DAY_POLAR = "day_polar", _("Your day: polar")
    DAY_SHAP = "day_shap", _("Your day: SHAP-style")
    DAY_TEXT = "day_text", _("Your day: text only")

    @property
    def day_view(self) -> str:
        return self.removeprefix("day_") if self.startswith("day_") else ""


class Arm(Translatable):
    """What one share of a trial's households gets. Position 0 is the control.

    A home whose language has no wording gets the original. To send it nothing would make its
    language decide whether it is treated.
    """

    TRANSLATED = ("text",)

    class Kind(models.TextChoices):
        CONTROL = "control", _("Nothing")
        MESSAGE = "message", _("A weekly message")
        CHALLENGE = "challenge", _("A weekly challenge")
        PAGE = "page", _("A variant of a page")
        REPORT = "report", _("The home report, by post")

    class Channel(models.TextChoices):
        PORTAL = "portal", _("Portal")
        EMAIL = "email", _("Email")

    trial = models.ForeignKey(Trial, models.CASCADE, related_name="arms", db_index=False)
    position = models.PositiveSmallIntegerField()
    name = models.CharField(_("name"), max_length=60)
    kind = models.CharField(_("what it gets"), max_length=10, choices=Kind)
    channel = models.CharField(_("channel"), max_length=10, choices=Channel, blank=True)
    text = models.TextField(_("text"), max_length=10_000, blank=True)
    page = models.CharField(_("variant"), max_length=20, choices=Page, blank=True)

    class Meta:
        ordering = ["trial", "position"]
        constraints = [
            models.UniqueConstraint(fields=["trial", "position"], name="one_arm_in_a_position"),
            models.CheckConstraint(
                condition=Q(kind="control", position=CONTROL, channel="", page="")
                | (Q(kind="report", channel="", page="") & ~Q(position=CONTROL))
                | (Q(kind="page", channel="") & ~Q(page="") & ~Q(position=CONTROL))
                | (
                    Q(kind__in=["message", "challenge"], page="")
                    & ~Q(channel="")
                    & ~Q(text="")
                    & ~Q(position=CONTROL)
                ),
                name="arm_has_what_its_kind_needs",
            ),
        ]

    def __str__(self) -> str:
        is_built_in = self.kind in (self.Kind.CONTROL, self.Kind.REPORT)
        return gettext(self.name) if is_built_in else self.name

    @property
    def texts(self) -> dict[str, list[str]]:
        """Return the weeks' texts in each language."""
        return {language: weekly_texts(each["text"]) for language, each in self.wordings.items()}

    def text_for(self, week: int) -> str:
        """Return a week's text for the reader. The texts take turns."""
        texts = weekly_texts(self.worded.text)
        return texts[week % len(texts)].strip()


class Rollout(Run):
    """An arm that proved itself, for all households of a group."""

    arm = models.ForeignKey(Arm, models.CASCADE, related_name="rollouts")
    group = models.PositiveSmallIntegerField(null=True)  # None for all homes
    enters_trials = models.BooleanField(default=False)  # those that had been started by then

    def __str__(self) -> str:
        return f"Rollout of arm {self.arm_id}"

    def status_on(self, today: date) -> Trial.Status:
        if self.stopped_at:
            return Trial.Status.STOPPED
        return Trial.Status.FINISHED if self.is_over(today) else Trial.Status.RUNNING

    def spares(self, trial: Trial) -> bool:
        """Say whether that trial's households get nothing from this rollout while it runs.

        It holds for all of them: sparing its control alone would count this arm's saving as its
        own.
        """
        was_known = trial.started_at is not None and trial.started_at <= self.created_at
        return trial.pk != self.arm.trial_id and not (self.enters_trials and was_known)
