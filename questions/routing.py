"""Choosing a household's next question, and logging every showing with its chance."""

from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
from django.db.models import Q, QuerySet

from households.models import Household, Study
from households.queries import current_study
from questions import queries
from questions.chances import RECENT_ANSWERS, draw
from questions.likeness.closeness import NEAR_TWIN
from questions.models import Likeness, Merge, Question, Showing, Source, State

SITTING = timedelta(hours=1)
ROUND = 10
# As a published weight, so far above any other that drawing by weight takes it first.
PINNED_WEIGHT = 1e15


class Candidate(NamedTuple):
    pk: int
    priority: float
    is_pinned: bool


class Round(NamedTuple):
    """Questions come in rounds, with a place to stop after each."""

    done: int
    length: int


class Next(NamedTuple):
    question: Question | None
    held_back: list[int]  # without a question: near-twins that are still to be asked


def next_question(
    household: Household, *, now: datetime, rng: np.random.Generator | None = None
) -> Next:
    """It stays the same until the household responds, so a reload is not another draw."""
    by_evidence = current_study().routing == Study.Routing.EVIDENCE
    unseen = queries.unseen_questions(household).order_by("pk")
    rows = [Candidate(*row) for row in unseen.values_list(*Candidate._fields)]
    twins = _twins_of_recent_answers(household, now) if by_evidence else set()
    offered = [row for row in rows if row.pk not in twins]
    if not offered:
        return Next(None, [row.pk for row in rows])

    pinned = np.array([row.is_pinned for row in offered])
    only_pinned = bool(pinned.any())
    allowed = {row.pk for row in offered if row.is_pinned == only_pinned}
    on_screen = _awaiting_response(household, now).exclude(basis=Showing.Basis.CHOSEN)
    waiting = on_screen.order_by("-pk").values_list("question", flat=True)
    chosen = next((pk for pk in waiting if pk in allowed), None)
    if chosen is None:
        weights = np.array([row.priority if by_evidence else 1 for row in offered], dtype=float)
        place, chance = draw(weights, pinned, rng or np.random.default_rng())
        basis = Showing.Basis.EVIDENCE if by_evidence else Showing.Basis.EVEN
        chosen = offered[place].pk
        _log(household, chosen, Showing.Basis.PINNED if only_pinned else basis, chance, now)
    return Next(Question.objects.get(pk=chosen), [])


def note_chosen(household: Household, question: Question, *, now: datetime) -> None:
    """The household opened this question itself."""
    if not _awaiting_response(household, now).filter(question=question).exists():
        _log(household, question.pk, Showing.Basis.CHOSEN, 1, now)


def note_response(household: Household, question: Question, state: State, *, now: datetime) -> None:
    shown = _awaiting_response(household, now).filter(question=question)
    shown.update(state=state, responded_at=now)


def current_round(household: Household) -> Round:
    met = queries.answers_of(household).filter(source=Source.PORTAL)
    done = met.exclude(question__in=Merge.objects.values("duplicate")).count() % ROUND
    left = queries.unseen_questions(household).values_list("pk")[: ROUND - done]
    return Round(done, done + len(left))


def priorities() -> dict[str, float]:
    """Weights proportional to each open question's chance of being asked."""
    by_evidence = current_study().routing == Study.Routing.EVIDENCE
    rows = queries.open_questions().order_by("pk").values_list("key", "priority", "is_pinned")
    return {
        key: PINNED_WEIGHT if is_pinned else priority if by_evidence else 1.0
        for key, priority, is_pinned in rows
    }


def _twins_of_recent_answers(household: Household, now: datetime) -> set[int]:
    recent = queries.answers_of(household).filter(source=Source.PORTAL, given_at__gt=now - SITTING)
    twins = Likeness.objects.filter(
        Q(basis=Likeness.Basis.ANSWERS) | Q(closeness__gte=NEAR_TWIN),
        question__in=recent.order_by("-given_at", "-pk").values("question")[:RECENT_ANSWERS],
    )
    return set(twins.values_list("other", flat=True))


def _awaiting_response(household: Household, now: datetime) -> QuerySet[Showing]:
    return Showing.objects.filter(
        household=household, shown_at__gt=now - SITTING, responded_at=None
    )


def _log(household: Household, question: int, basis: str, chance: float, now: datetime) -> None:
    Showing.objects.create(
        household=household, question_id=question, basis=basis, probability=chance, shown_at=now
    )
