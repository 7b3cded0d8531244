"""The comparisons of the forest with neural networks, and the networks that serve a question."""

import cattrs
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from households.models import User
from jobs.models import JobRecord
from modeling.methods.patterns.results import Compared, Model, Training
from modeling.models.analysis import SEEDS
from questions.models import Question

MAX_ENSEMBLE_SIZE, MAX_EPOCHS = 5, 100
MODEL_NAMES = {
    Model.FOREST: _("Random forest"),
    Model.CNN: _("CNN"),
    Model.INCEPTION_TIME: _("InceptionTime"),
}


class ModelComparison(JobRecord):
    """One run of the forest and both networks on some questions."""

    ensemble_size = models.PositiveSmallIntegerField(
        _("InceptionTime's networks"),
        default=Training.ensemble_size,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_ENSEMBLE_SIZE)],
    )
    epochs = models.PositiveSmallIntegerField(
        _("InceptionTime's epochs"),
        default=Training.epochs,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_EPOCHS)],
    )
    seed = models.IntegerField(_("seed"), default=Training.seed, validators=SEEDS)
    keys = models.JSONField(default=list)  # of the questions that it was asked to compare
    started_by = models.ForeignKey(User, models.SET_NULL, null=True)  # None for a command

    def __str__(self) -> str:
        return f"Model comparison {self.pk}"

    @property
    def training(self) -> Training:
        return Training(self.ensemble_size, self.epochs, self.seed)


class ComparedQuestion(models.Model):
    """A question's newest comparison. Its models are not kept."""

    question = models.OneToOneField(Question, models.CASCADE, related_name="compared")
    comparison = models.ForeignKey(ModelComparison, models.CASCADE, related_name="questions")
    last_day = models.DateField()
    results = models.JSONField()

    def __str__(self) -> str:
        return f"Models of question {self.question_id}"

    @cached_property
    def found(self) -> Compared:
        stored = cattrs.structure(self.results, Compared)
        # PostgreSQL does not keep the order of a JSON object's keys.
        return Compared(stored.weeks, {model: stored.models[model] for model in Model})


class ServingNetwork(models.Model):
    """A network that makes a question's guesses in the forest's place, by an analyst's choice."""

    question = models.OneToOneField(Question, models.CASCADE, related_name="network")
    model = models.CharField(max_length=20)
    comparison = models.ForeignKey(ModelComparison, models.CASCADE)  # whose settings it has
    trained_at = models.DateTimeField(null=True)
    revision = models.CharField(max_length=130, blank=True)  # of the data that it was trained on
    has_lapsed = models.BooleanField(default=False)  # it was no longer better than the forest

    def __str__(self) -> str:
        return f"{self.model} for question {self.question_id}"

    @property
    def name(self) -> str:
        return str(MODEL_NAMES[Model(self.model)])
