"""Tips, and households' marks on them."""

from django.core.validators import MaxValueValidator, MinValueValidator, URLValidator
from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from households.models import Household, Translatable
from questions.models import Question

WEB_ADDRESS = URLValidator(
    ["http", "https"], message=_("Give an address that begins with https://.")
)
PERCENT = [MinValueValidator(0), MaxValueValidator(100)]


class Shape(models.TextChoices):
    """A feature that anyone could see in a load profile, without a model."""

    ALWAYS_ON = "always_on", _("A lot stays on around the clock")
    NIGHT = "night", _("Use is high at night")
    MORNING = "morning", _("Use is high in the morning")
    DAYTIME = "daytime", _("Use is high by day on workdays")
    EVENING = "evening", _("Use is high in the evening")


class Subject(models.TextChoices):
    """What a tip acts on: a part of the breakdown, or a thing that one of them holds."""

    HEATING = "heating", _("Heating")
    COOLING = "cooling", _("Cooling")
    ALWAYS_ON = "always_on", _("Always on")
    BLOCK = "block", _("A regular block")
    HOT_WATER = "hot_water", _("Hot water")
    SHOWERS = "showers", _("Hot water for showers")
    DRYER = "dryer", _("Tumble dryer")
    CAR = "car", _("Car charging")
    REST = "rest", _("Everything else")


class Needs(models.TextChoices):
    """What else must be true of a home."""

    HEAT_PUMP = "heat_pump", _("What it acts on is a heat pump")
    NO_HEAT_PUMP = "no_heat_pump", _("What it acts on is not a heat pump")
    HOUSE = "house", _("The home is not an apartment")


class Tip(Translatable):
    """Advice for the homes that have its subject. A shape or a question's answers narrow them."""

    TRANSLATED = ("title", "text")

    class Kind(models.TextChoices):
        HABIT = "habit", _("Habit")
        INVESTMENT = "investment", _("One-time investment")

    title = models.CharField(_("title"), max_length=80)
    text = models.TextField(_("advice"), max_length=400)
    kind = models.CharField(_("kind"), max_length=10, choices=Kind, default=Kind.HABIT)
    is_active = models.BooleanField(_("show it to households"), default=True)

    # Empty in a moderator's tip from before tips had one.
    subject = models.CharField(_("what it acts on"), max_length=10, choices=Subject, blank=True)
    needs = models.CharField(_("only if"), max_length=12, choices=Needs, blank=True)
    saves_low = models.FloatField(
        _("saves at least (%)"), null=True, blank=True, validators=PERCENT
    )
    saves_high = models.FloatField(
        _("saves at most (%)"), null=True, blank=True, validators=PERCENT
    )
    source_title = models.CharField(_("source"), max_length=200, blank=True)
    source_url = models.CharField(
        _("source's address"), max_length=500, blank=True, validators=[WEB_ADDRESS]
    )
    source_language = models.CharField(max_length=10, default="en")  # a source is not translated
    moves_use = models.BooleanField(_("it moves use to the cheapest hours"), default=False)
    cost = models.PositiveIntegerField(
        _("typical cost"), null=True, blank=True, validators=[MaxValueValidator(10**9)]
    )
    rebate_url = models.CharField(
        _("rebate's address"), max_length=500, blank=True, validators=[WEB_ADDRESS]
    )

    shape = models.CharField(max_length=10, choices=Shape, blank=True)
    question = models.ForeignKey(Question, models.CASCADE, null=True, related_name="tips")
    question_version = models.PositiveIntegerField(default=1)  # that the answers were chosen for
    answers = models.JSONField(default=list, blank=True)  # to a question with buttons
    at_least = models.FloatField(_("at least"), null=True, blank=True)  # for a number
    at_most = models.FloatField(_("at most"), null=True, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(shape="") | Q(question=None), name="tip_has_one_tie_at_most"
            ),
            models.CheckConstraint(
                condition=Q(saves_low=None, saves_high=None)
                | (
                    Q(saves_low__isnull=False, saves_high__isnull=False, moves_use=False)
                    & Q(saves_low__gte=0, saves_low__lte=F("saves_high"), saves_high__lte=100)
                    & ~Q(subject="")
                    & ~Q(source_title="")
                    & ~Q(source_url="")
                ),
                name="tip_saving_has_a_source",
            ),
            models.CheckConstraint(
                condition=Q(at_least__lte=F("at_most")), name="tip_range_is_ordered"
            ),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def icon(self) -> str:
        return "repeat" if self.kind == self.Kind.HABIT else "wrench"

    @property
    def acts_on(self) -> Subject:
        return Subject(self.subject or Subject.REST)

    @property
    def is_outdated(self) -> bool:
        """Say whether its question has a new meaning, so that its answers may no longer apply."""
        return self.question is not None and self.question.version != self.question_version


class TipMark(models.Model):
    class State(models.TextChoices):
        DONE = "done", pgettext_lazy("a tip that was followed", "Done")
        NOT_FOR_US = "not_for_us", _("Not for us")

    household = models.ForeignKey(Household, models.CASCADE, db_index=False)
    tip = models.ForeignKey(Tip, models.CASCADE, related_name="marks")
    state = models.CharField(max_length=10, choices=State)
    marked_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["household", "tip"], name="one_mark_on_a_tip")
        ]

    def __str__(self) -> str:
        return f"Household {self.household_id} on tip {self.tip_id}"
