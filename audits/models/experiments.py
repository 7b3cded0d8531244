"""An experiment on feedback, and what each household was shown and said in it."""

import cattrs
from django.db import models
from django.db.models import Q, Value
from django.utils.functional import cached_property

from households.models import Household, User
from modeling.methods.feedback.results import Results


class Experiment(models.Model):
    """One run of the memory task and the conjoint."""

    started_by = models.ForeignKey(User, models.SET_NULL, null=True)
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    results = models.JSONField(default=dict)  # see `found`
    results_revision = models.CharField(max_length=100, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Value(True), condition=Q(ended_at=None), name="one_experiment_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Experiment {self.pk}"

    @cached_property
    def found(self) -> Results:
        return cattrs.structure(self.results, Results)


class Respondent(models.Model):
    """A household that took up an experiment's invitation, or declined it."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="respondents")
    household = models.ForeignKey(Household, models.CASCADE, db_index=False)
    started_at = models.DateTimeField(null=True)
    declined_at = models.DateTimeField(null=True)  # at once, or on the way
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["household", "experiment"], name="one_turn_for_a_home"),
            models.CheckConstraint(
                condition=Q(declined_at=None) | Q(finished_at=None), name="declined_or_finished"
            ),
        ]

    def __str__(self) -> str:
        return f"Household {self.household_id} in experiment {self.experiment_id}"


class MemoryTask(models.Model):
    """One view that a respondent sees, loses, and is asked about."""

    respondent = models.ForeignKey(
        Respondent, models.CASCADE, related_name="memory_tasks", db_index=False
    )
    position = models.PositiveSmallIntegerField()  # from 1
    view = models.CharField(max_length=10)  # see audits.day.charts.View
    example = models.JSONField()  # see audits.experiments.examples.Example
    statements = models.JSONField()  # see audits.experiments.statements.Statement
    shown_at = models.DateTimeField(null=True)
    hidden_at = models.DateTimeField(null=True)
    answered_at = models.DateTimeField(null=True)
    answers = models.JSONField(default=list)  # true, false, or None for "I don't know"
    effort = models.PositiveSmallIntegerField(null=True)  # 1 to 7
    understanding = models.PositiveSmallIntegerField(null=True)  # 1 to 6, the best

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["respondent", "position"], name="one_view_at_a_time"),
            models.UniqueConstraint(fields=["respondent", "view"], name="each_view_once"),
        ]

    def __str__(self) -> str:
        return f"Memory task {self.position} of respondent {self.respondent_id}"


class ChoiceTask(models.Model):
    """Two ways to show one guess, between which a respondent chooses."""

    class Chosen(models.TextChoices):
        FIRST = "first"
        SECOND = "second"
        NEITHER = "neither"

    respondent = models.ForeignKey(
        Respondent, models.CASCADE, related_name="choice_tasks", db_index=False
    )
    position = models.PositiveSmallIntegerField()  # from 1
    example = models.JSONField()
    options = models.JSONField()  # see audits.experiments.options.Option
    chosen = models.CharField(max_length=10, choices=Chosen, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["respondent", "position"], name="one_choice_at_a_time")
        ]

    def __str__(self) -> str:
        return f"Choice {self.position} of respondent {self.respondent_id}"
