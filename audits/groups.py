"""Homes like yours: fixed groups, by the answers to a few questions that the operator picks.

The first question divides all homes, the second divides each of those groups, and so on. A home
is compared with the narrowest of its groups that passed the privacy gate.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache

import numpy as np
import pandas as pd
from django.db import transaction
from django.db.models import QuerySet

from audits.models import Comparison, GroupFigures, GroupingQuestion
from audits.queries import group_figures
from audits.standing import Difference, Standing
from households import privacy
from households.models import Household
from meters.usage import WINDOW_DAYS, Flags, Floats
from modeling.queries import answer_matrix
from questions import values
from questions.models import Answer, Kind, Question, State
from questions.queries import answers_of, modelled_questions


@dataclass(frozen=True)
class Sorting:
    questions: list[Question]
    answers: Floats  # homes × questions


@dataclass(frozen=True)
class Alike:
    answers: list[tuple[Question, str]]  # who they are
    homes: int  # rounded down
    average: float
    difference: Difference


@dataclass(frozen=True)
class Placing:
    """A home's group, or why it has none or only a wide one."""

    alike: Alike | None
    unanswered: Question | None  # the one that would narrow it
    is_too_rare: bool  # it has answered, but too few homes answered likewise


@dataclass(frozen=True)
class _Homes:
    kwh: Floats
    answers: Floats
    is_metered: Flags

    def only(self, wanted: Flags) -> "_Homes":
        return _Homes(self.kwh[wanted], self.answers[wanted], self.is_metered[wanted])

    @property
    def pass_the_gate(self) -> bool:
        is_crowd = privacy.admits_all(self.kwh, days=WINDOW_DAYS)
        return is_crowd and privacy.hides_the_metered(self.is_metered)


def suitable_questions() -> QuerySet[Question]:
    return modelled_questions().filter(kind__in=[Kind.CHOICE, Kind.YES_NO])


def picked_questions() -> list[Question]:
    return list(suitable_questions().filter(grouping__isnull=False).order_by("grouping__pk"))


@transaction.atomic
def pick(questions: Sequence[Question]) -> None:
    GroupingQuestion.objects.all().delete()
    for question in questions:
        GroupingQuestion.objects.create(question=question)


def revision() -> str:
    """It moves only every few answers, so that no single one shows in an average."""
    questions = picked_questions()
    answers = privacy.blurred_count(_answers_to(questions).count())
    return repr([answers, *((each.key, each.changed_at) for each in questions)])


def sorting_of(homes: list[int]) -> Sorting:
    questions = picked_questions()
    cells = _answers_to(questions).values_list("household", "question", "value")
    return Sorting(questions, answer_matrix(pd.Index(homes), questions, cells).to_numpy())


def figures(
    sorting: Sorting, last_day: date, kwh: Floats, is_metered: Flags
) -> Iterator[GroupFigures]:
    if everyone := privacy.Group.admit(kwh, days=WINDOW_DAYS):
        homes = _Homes(kwh, sorting.answers, is_metered).only(kwh <= everyone.kwh[-1])
        for path, group in _divide(homes):
            yield GroupFigures(
                last_day=last_day,
                answers=list(map(_stored, sorting.questions, path)),
                homes=privacy.blurred_count(len(group)),
                average=round(float(group.mean())),
            )


def placing_of(household: Household, standing: Standing, comparison: Comparison) -> Placing:
    if not (questions := _picked_for(comparison.pk, comparison.created_at)):
        return Placing(None, None, is_too_rare=False)
    given = dict(
        answers_of(household).filter(question__in=questions).values_list("question", "value")
    )
    shown = group_figures(comparison, standing.window.last_day)
    alike, path, answers = None, [], []
    for question in questions:
        if (value := given.get(question.pk)) is None:
            return Placing(alike, None if question.pk in given else question, is_too_rare=False)
        path.append(_stored(question, value))
        answers.append((question, values.write(question, value)))
        if (group := next((each for each in shown if each.answers == path), None)) is None:
            return Placing(alike, None, is_too_rare=True)
        alike = Alike(
            [*answers], group.homes, group.average, Difference.of(standing.kwh, group.average)
        )
    return Placing(alike, None, is_too_rare=False)


def described(group: GroupFigures, questions: Sequence[Question]) -> list[str]:
    """Its answers in words, or none if the questions have changed since."""
    words = [
        label
        for question, answer in zip(questions, group.answers, strict=False)
        for value, label in values.buttons(question).items()
        if _stored(question, value) == answer
    ]
    return words if len(words) == len(group.answers) else []


@lru_cache(maxsize=2)
def _picked_for(comparison: int, created_at: datetime) -> list[Question]:
    """Any change to them brings another comparison, so pages read them once for each."""
    return picked_questions()


def _answers_to(questions: Sequence[Question]) -> QuerySet[Answer]:
    return Answer.objects.filter(question__in=questions, state=State.ANSWERED)


def _stored(question: Question, value: float) -> list[str]:
    """An option goes by its text, which stays when the options are put in another order."""
    return [question.key, question.options[int(value)] if question.options else str(int(value))]


def _divide(homes: _Homes, depth: int = 0) -> Iterator[tuple[list[float], Floats]]:
    """Subtracting the groups from the whole gives the rest, so that must pass the gate too."""
    if depth == homes.answers.shape[1]:
        return
    answer = homes.answers[:, depth]
    given, counts = np.unique(answer[~np.isnan(answer)], return_counts=True)
    largest_first = given[(-counts).argsort(kind="stable")].tolist()
    shown = [value for value in largest_first if homes.only(answer == value).pass_the_gate]
    while shown and (rest := ~np.isin(answer, shown)).any() and not homes.only(rest).pass_the_gate:
        shown.pop()
    for value in shown:
        group = homes.only(answer == value)
        yield [value], group.kwh
        for path, kwh in _divide(group, depth + 1):
            yield [value, *path], kwh
