"""Similar homes: fixed sets, by the answers to a few questions that the operator picks.

The first question divides all homes, the second divides each of those sets, and so on. A household
is compared with the narrowest of its sets that passed the privacy gate.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache

import numpy as np
import pandas as pd
from django.db import transaction
from django.db.models import Min, QuerySet
from django.db.models.functions import Coalesce

from audits.comparison.queries import group_figures
from audits.comparison.standing import Difference
from audits.models import Comparison, GroupFigures, GroupingQuestion, Span
from common import privacy_gate
from common.arrays import Flags, Floats
from common.formatting import active_language
from common.period import Period
from common.set_history import Selector
from households.models import Household
from modeling.fits.publishing import option_name, released_answers
from modeling.fits.queries import answer_matrix
from questions import values
from questions.models import Answer, Kind, Question, State
from questions.queries import answers_of, modelled_questions


@dataclass(frozen=True)
class Split:
    """The picked questions, with the answers to them that may be used to divide the homes."""

    questions: list[Question]
    answers: Floats  # homes × questions
    selector: Selector

    def as_text(self) -> str:
        """Return a text that changes whenever the sets of similar homes may."""
        options = [_stored(each, v) for each in self.questions for v in values.buttons(each)]
        given = np.column_stack([self.selector.places, self.answers])
        return f"{options} {given[~np.isnan(self.answers).all(axis=1)].tolist()}"


@dataclass(frozen=True)
class SimilarHomes:
    answers: list[tuple[Question, str]]  # who they are
    homes: int  # rounded down
    average: float
    difference: Difference
    shows_heating: bool | None = None  # in place of answers, for a posted report


@dataclass(frozen=True)
class Placement:
    """A household's similar homes, or why it has none or only a wide set."""

    similar: SimilarHomes | None
    unanswered: Question | None  # the one that would narrow it
    is_too_rare: bool  # it has answered, but too few homes answered likewise


def suitable_questions() -> QuerySet[Question]:
    return modelled_questions().filter(kind__in=[Kind.CHOICE, Kind.YES_NO])


def picked_questions() -> list[Question]:
    """Return the picked questions in order, with a merged one's place going to the other."""
    place = Coalesce(Min("grouping__pk"), Min("absorbed__duplicate__grouping__pk"))
    return list(suitable_questions().alias(place=place).filter(place__gt=0).order_by("place"))


@transaction.atomic
def pick(questions: Sequence[Question]) -> None:
    """Make these the questions that divide the homes, in this order."""
    GroupingQuestion.objects.all().delete()
    for question in questions:
        GroupingQuestion.objects.create(question=question)


def revision() -> str:
    """Return a text that changes with the picked questions, and with every few answers to them.

    A single new answer would have to wait for others anyway.
    """
    questions = picked_questions()
    answers = privacy_gate.blurred_count(_answers_to(questions).count())
    return repr([answers, *((each.key, each.changed_at, each.translations) for each in questions)])


def split_of(households: list[int], is_in: Flags, selector: Selector) -> Split:
    questions = picked_questions()
    cells = _answers_to(questions).values_list("household", "question", "value")
    given = answer_matrix(pd.Index(households), questions, cells)
    given.loc[~is_in] = np.nan
    return Split(questions, released_answers(given, questions, selector).to_numpy(), selector)


def figures(
    split: Split, span: Span, period: Period, kwh: Floats, homes: Flags
) -> Iterator[GroupFigures]:
    """Yield the figures of the sets into which these homes divide, as far as the gate allows."""
    for path, members in _divide(split, _when(span, period), len(period), kwh, homes, []):
        yield GroupFigures(
            span=span,
            last_day=period.last_day,
            answers=path,
            homes=privacy_gate.blurred_count(int(members.sum())),
            average=round(float(kwh[members].mean())),
        )


def subjects(span: Span, period: Period) -> list[str]:
    """Return the `subject_of` the figures by which the gate remembers a span's sets."""
    return [f"group {_when(span, period)}", f"rest {_when(span, period)}"]


def subject_of(figure: str) -> str:
    """Return a figure's name without the answers that its homes share."""
    return figure.partition(" [")[0]


def placement_of(
    household: Household, kwh: float, comparison: Comparison, span: Span, last_day: date
) -> Placement:
    """Find the narrowest set of similar homes that has figures for the span of these kWh."""
    if not (questions := _picked_for(comparison.pk, comparison.created_at)):
        return Placement(None, None, is_too_rare=False)
    own = answers_of(household).filter(question__in=questions)
    given = dict(own.values_list("question", "value"))
    shown = group_figures(comparison, span, last_day)
    similar, path, answers = None, [], []
    for question in questions:
        if (value := given.get(question.pk)) is None:
            can_ask = question.pk not in given and active_language() in question.wordings
            return Placement(similar, question if can_ask else None, is_too_rare=False)
        path.append(_stored(question, value))
        answers.append((question, values.write(question, value)))
        if (row := next((each for each in shown if each.answers == path), None)) is None:
            return Placement(similar, None, is_too_rare=True)
        difference = Difference.of(kwh, row.average)
        similar = SimilarHomes([*answers], row.homes, row.average, difference)
    return Placement(similar, None, is_too_rare=False)


def in_words(row: GroupFigures, questions: Sequence[Question]) -> list[str]:
    """Return the answers that these homes share, or [] if the questions have changed since."""
    words = [
        label
        for question, answer in zip(questions, row.answers, strict=False)
        for value, label in values.buttons(question).items()
        if _stored(question, value) == answer
    ]
    return words if len(words) == len(row.answers) else []


@lru_cache(maxsize=2)
def _picked_for(comparison: int, created_at: datetime) -> list[Question]:
    """Return the picked questions, read once a comparison: any change to them brings a new one."""
    return picked_questions()


def _answers_to(questions: Sequence[Question]) -> QuerySet[Answer]:
    return Answer.objects.filter(question__in=questions, state=State.ANSWERED)


def _stored(question: Question, value: float) -> list[str]:
    return [question.key, option_name(question, value)]


def _when(span: Span, period: Period) -> str:
    return f"{period.last_day}" if span == Span.WINDOW else f"{span} {period.last_day}"


def _divide(
    split: Split, when: str, days: int, kwh: Floats, homes: Flags, path: list[list[str]]
) -> Iterator[tuple[list[list[str]], Flags]]:
    """Yield the answers and members of each narrower set that passes the privacy gate."""
    if len(path) == len(split.questions):
        return
    question, answer = split.questions[len(path)], split.answers[:, len(path)]
    parts, paths = {}, {}
    for value in values.buttons(question):
        narrower = [*path, _stored(question, value)]
        figure = f"group {when} {narrower}"
        parts[figure], paths[figure] = answer == value, narrower
    rest = f"rest {when} {path} {question.key}"
    shown = privacy_gate.pass_gate_in_parts(parts, rest, kwh, homes, split.selector, days=days)
    for figure, members in shown.items():
        yield paths[figure], members
        yield from _divide(split, when, days, kwh, members, paths[figure])
