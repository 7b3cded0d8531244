"""The stored daily patterns, and their guesses about single households."""

import cattrs
from django.db import models
from django.db.models import Q
from django.utils.functional import cached_property

from common.arrays import Floats
from common.period import Period
from households.models import Household
from modeling.methods.patterns.results import Quality, Skill
from modeling.methods.patterns.weeks import DAYS_READ
from questions.models import Question

# The share of its kWh by which a load profile may change and keep its guess.
MAX_PROFILE_CHANGE = 0.05


class PatternRun(models.Model):
    """The newest refit of the daily patterns that ran to its end."""

    # What the newest refit of all questions saw. One of a few questions leaves these as they are.
    revision = models.CharField(max_length=64)  # of the questions and answers
    usage_revision = models.CharField(max_length=64)  # of the homes and readings
    sizes = models.JSONField(default=dict)  # how many of each there were
    all_fitted_at = models.DateTimeField(null=True)

    last_answer = models.PositiveBigIntegerField(default=0)  # the newest event's primary key
    answers_to_go = models.JSONField(default=dict)  # by key: how many more bring a question's refit
    guessable = models.JSONField()  # the keys of the questions that were marked then
    homes = models.PositiveIntegerField()  # with enough weeks by the hour
    started_at = models.DateTimeField()
    finished_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Daily patterns of {self.homes} homes"


class Pattern(models.Model):
    """How well load curves predict the answer to one question."""

    question = models.OneToOneField(Question, models.CASCADE, related_name="pattern")
    last_day = models.DateField()
    beats_chance = models.BooleanField()
    has_guesses = models.BooleanField()
    scores = models.JSONField()
    explainers = models.JSONField()
    usage_revision = models.CharField(max_length=64, blank=True)  # when homes last got guesses

    def __str__(self) -> str:
        return f"Pattern of question {self.question_id}"

    @property
    def period(self) -> Period:
        return Period.window_to(self.last_day, DAYS_READ)

    @property
    def is_shown(self) -> bool:
        return self.beats_chance and self.question.may_be_guessed

    @cached_property
    def skill(self) -> Skill:
        return cattrs.structure(self.scores, Skill)

    @cached_property
    def qualities(self) -> list[Quality]:
        """Return each explainer's scores, with the one that is used first."""
        return cattrs.structure(self.explainers, list[Quality])


class StoredForests(models.Model):
    """The forests of a question that may be guessed, as plain numbers.

    They hold the average day and the answer of each home that taught them, so they are personal.
    """

    pattern = models.OneToOneField(Pattern, models.CASCADE, related_name="forests")
    homes = models.JSONField()  # their `lasting_names`, in the order of the arrays
    arrays = models.BinaryField()  # a packed `Guesser`
    largest_day = models.FloatField()  # kWh, above which a meter is no home's

    def __str__(self) -> str:
        return f"Forests of pattern {self.pattern_id}"


class Guess(models.Model):
    """What a household's curve suggests about its private life. It is for its eyes alone."""

    pattern = models.ForeignKey(Pattern, models.CASCADE, related_name="guesses")
    household = models.ForeignKey(Household, models.CASCADE, db_index=False)
    typical_day = models.JSONField()  # kWh in each hour, in the weeks that it was made from
    says_yes = models.BooleanField(null=True)  # None where the model is not sure enough
    score = models.FloatField(null=True)
    hours = models.JSONField(default=list)  # what each hour of the day added to the score
    is_high = models.JSONField(default=list)  # in each hour, against homes that answer otherwise
    # A network's guess outlasts the forest's refits, so it has weeks of its own.
    network_last_day = models.DateField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["household", "pattern"], name="one_guess_for_a_home")
        ]

    def __str__(self) -> str:
        return f"Guess for household {self.household_id}"

    def is_about(self, typical_day: Floats) -> bool:
        """Say whether the guess was made from about this load profile.

        A few corrected readings leave it standing. Another meter's would not.
        """
        return bool(
            abs(typical_day - self.typical_day).sum() <= MAX_PROFILE_CHANGE * sum(self.typical_day)
        )


class ShownGuess(models.Model):
    """The record that a household saw a guess about a question, and what it said of it."""

    household = models.ForeignKey(Household, models.CASCADE, db_index=False)
    question = models.ForeignKey(Question, models.CASCADE, related_name="shown_guesses")
    first_shown_at = models.DateTimeField()
    said_yes = models.BooleanField(null=True)  # the guess that it reacted to
    is_right = models.BooleanField(null=True)
    reacted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["household", "question"], name="one_showing_of_a_guess"
            ),
            models.CheckConstraint(
                condition=Q(is_right=None, said_yes=None)
                | Q(is_right__isnull=False, said_yes__isnull=False),
                name="reaction_names_its_guess",
            ),
        ]

    def __str__(self) -> str:
        return f"Question {self.question_id} guessed to household {self.household_id}"
