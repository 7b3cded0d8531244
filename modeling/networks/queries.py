"""Reading the comparisons and the serving networks."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet

from modeling.fits.queries import usage_revision
from modeling.models import ComparedQuestion, ModelComparison, ServingNetwork
from modeling.patterns import queries as pattern_queries
from questions.models import Question
from questions.queries import guessable_questions, yes_no_questions

QUESTIONS_BY_DEFAULT = 3
RETRAINED_AFTER = timedelta(days=7)


def newest_comparison() -> ModelComparison | None:
    return ModelComparison.objects.select_related("job").order_by("pk").last()


def comparable() -> list[Question]:
    """Return the questions that the forest has tried, with those first that it tells best."""
    return [pattern.question for pattern in pattern_queries.patterns()]


def compared() -> QuerySet[ComparedQuestion]:
    rows = ComparedQuestion.objects.filter(question__in=yes_no_questions())
    return rows.select_related("question", "comparison").order_by("question")


def revision() -> str:
    """Return a text that changes with the readings and answers that a network learns from."""
    return usage_revision() + pattern_queries.revision()


def due_for_training(*, now: datetime) -> QuerySet[ServingNetwork]:
    """Return the networks that were just chosen, or whose data has changed in a week's rest."""
    serving = ServingNetwork.objects.filter(has_lapsed=False, question__in=guessable_questions())
    is_due = Q(trained_at=None)
    if serving.filter(trained_at__lt=now - RETRAINED_AFTER).exists():
        is_due |= Q(trained_at__lt=now - RETRAINED_AFTER) & ~Q(revision=revision())
    return serving.filter(is_due).select_related("question", "comparison").order_by("pk")


def summaries() -> list[dict[str, Any]]:
    """Return each compared question's scores for the API and the export. None is about one home."""
    serving = dict(ServingNetwork.objects.filter(has_lapsed=False).values_list("question", "model"))
    return [
        {
            "question": each.question.key,
            "last_day": each.last_day.isoformat(),
            "weeks": each.found.weeks,
            **vars(each.comparison.training),
            "serving": serving.get(each.question_id),
            "models": [
                {
                    "model": str(model),
                    **vars(scores.skill),
                    "accuracy_interval": scores.accuracy_interval,
                    "gain_interval": scores.gain_interval,
                    "explainers": list(map(pattern_queries.explainer_summary, scores.qualities)),
                }
                for model, scores in each.found.models.items()
            ],
        }
        for each in compared()
    ]
