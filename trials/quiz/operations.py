"""Keeping a quiz and its score. Its questions come from what the home was shown."""

from dataclasses import dataclass
from datetime import datetime
from statistics import fmean

import cattrs
from django.db import models
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from households.models import Household
from households.queries import participants
from trials.models import Assignment, Quiz, Trial
from trials.participation import operations as participation

HIGHEST_RATING = 5


class QuizTopic(models.TextChoices):
    """The paper's four kinds of question."""

    IMPORTANCE = "importance", _("Feature importance")
    MODEL = "model", _("How the model works")
    LOCAL = "local", _("Local explanation")
    INTERPRETATION = "interpretation", _("Interpretation")


@dataclass(frozen=True)
class Item:
    """One question of a quiz, with the position of its `right` option."""

    topic: QuizTopic
    text: str
    options: list[str]
    right: int
    language: str = "en"  # in which it was asked


def invitation(household: Household, *, now: datetime) -> Assignment | None:
    """Return the assignment under which a household may take the quiz, if it has not yet.

    Each household may take it once, while its trial varies a page.
    """
    assignment = participation.in_page_trial(household, now=now)
    taken = Quiz.objects.exclude(finished_at=None)
    return None if assignment and taken.filter(assignment=assignment).exists() else assignment


def open_quiz(assignment: Assignment, items: list[Item], *, now: datetime) -> Quiz:
    """Store the items that a household is asked, unless it has finished the quiz.

    They are kept, since the audit behind them may be refitted while they are answered.
    """
    fields = {"items": cattrs.unstructure(items), "opened_at": now}
    quiz, is_new = Quiz.objects.get_or_create(assignment=assignment, defaults=fields)
    if not is_new and quiz.finished_at is None and quiz.items != fields["items"]:
        quiz.items, quiz.opened_at = fields["items"], now
        quiz.save(update_fields=list(fields))
    return quiz


def finish(
    quiz: Quiz, chosen: list[int | None], understanding: int, usefulness: int, *, now: datetime
) -> None:
    """Store a quiz's answers and ratings. Only the first submission counts."""
    Quiz.objects.filter(pk=quiz.pk, finished_at=None).update(
        chosen=chosen, understanding=understanding, usefulness=usefulness, finished_at=now
    )


def items_of(quiz: Quiz) -> list[Item]:
    return cattrs.structure(quiz.items, list[Item])


def finished_quizzes(trial: Trial) -> QuerySet[Quiz]:
    """Return a trial's finished quizzes, without those of households that have withdrawn."""
    taken = Quiz.objects.filter(assignment__trial=trial, assignment__household__in=participants())
    return taken.exclude(finished_at=None).select_related("assignment__arm").order_by("pk")


def scores(quiz: Quiz) -> dict[str, float]:
    """Return a quiz's score on each measure, from 0 to 1. "I don't know" is not right."""
    answers = list(zip(items_of(quiz), quiz.chosen, strict=True))
    found = {"right": fmean(item.right == chosen for item, chosen in answers)}
    for topic in QuizTopic:
        if theirs := [item.right == chosen for item, chosen in answers if item.topic == topic]:
            found[topic.value] = fmean(theirs)
    return found | {
        "dont_know": fmean(chosen is None for chosen in quiz.chosen),
        "understanding": (quiz.understanding or 0) / HIGHEST_RATING,
        "usefulness": (quiz.usefulness or 0) / HIGHEST_RATING,
    }
