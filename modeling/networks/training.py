"""Training networks on the study's curves, and storing what they find. It loads PyTorch."""

from datetime import datetime

import cattrs
from django.db import transaction

from common.progress import Progress, equal_parts, part_of
from households.queries import locked_study
from modeling.methods.patterns.comparing import compare
from modeling.methods.patterns.results import Model, Prediction
from modeling.models import ComparedQuestion, ModelComparison, Pattern, ServingNetwork
from modeling.networks import queries
from modeling.patterns import guesses
from modeling.patterns.fitting import Refit
from modeling.patterns.training_data import Curves, newest_curves
from questions.queries import yes_no_questions

READING = 0.01  # of the work


def run_comparison(comparison: ModelComparison, progress: Progress, refit: Refit | None) -> None:
    """Compare the models on each of its questions, and store each result as it comes.

    A refit that has just been made with the same seed lends its curves and forests.
    """
    curves = refit.curves if refit else newest_curves(part_of(progress, 0, READING))
    if curves is None:
        return
    asked = list(yes_no_questions().order_by("pk"))
    answers = curves.answers_to(asked)
    left = set(comparison.keys) - set(comparison.questions.values_list("question__key", flat=True))
    questions = [each for each in asked if each.key in left and each.key in answers]
    reports = equal_parts(part_of(progress, READING, 1), len(questions))
    for question, report in zip(questions, reports, strict=True):
        found = compare(
            curves.scored,
            answers[question.key].to_numpy(float),
            comparison.training,
            questions_tried=len(answers.columns),
            forest=refit.attempts.get(question.key) if refit else None,
            progress=report,
        )
        results = cattrs.unstructure(found.scores)
        ComparedQuestion.objects.update_or_create(
            question=question,
            defaults={"comparison": comparison, "last_day": curves.last_day, "results": results},
        )


def retrain(network: ServingNetwork, progress: Progress, *, now: datetime) -> None:
    """Make a network's guesses from the newest data, unless it has fallen behind the forest."""
    revision = queries.revision()
    curves = newest_curves(part_of(progress, 0, READING))
    predictions = _predictions(network, curves, part_of(progress, READING, 1)) if curves else None
    with transaction.atomic():
        locked_study()
        if not (chosen := ServingNetwork.objects.filter(pk=network.pk)).exists():
            return
        chosen.update(trained_at=now, revision=revision)
        pattern = Pattern.objects.filter(question=network.question).first()
        if curves is None or predictions is None or pattern is None:
            chosen.update(has_lapsed=True)
            guesses.return_to_forest(network.question)
        else:
            pattern.beats_chance = pattern.has_guesses = True
            pattern.save(update_fields=["beats_chance", "has_guesses"])
            guesses.store(pattern, guesses.rows(curves, predictions, curves.last_day))


def _predictions(
    network: ServingNetwork, curves: Curves, progress: Progress
) -> list[Prediction] | None:
    answers, model = curves.answers_to(list(yes_no_questions())), Model(network.model)
    if network.question.key not in answers:
        return None
    found = compare(
        curves.scored,
        answers[network.question.key].to_numpy(float),
        network.comparison.training,
        networks=[model],
        questions_tried=len(answers.columns),
        progress=part_of(progress, 0, 0.5),
    )
    if not found.scores.may_go_on_serving(model):
        return None
    return found.guesses(model, network.comparison.seed, part_of(progress, 0.5, 1))
