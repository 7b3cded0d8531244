"""Starter questions in a survey's files, which may have their answers without describing them."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from copy import copy
from datetime import datetime

import pandas as pd
from django.db.models import Max

from common.arrays import Floats
from questions import values
from questions.models import AnswerEvent, Decision, Question, Status
from questions.moderation import operations as moderation
from questions.moderation.wording import is_typo_fix
from questions.queries import is_frozen
from questions.starters.catalogue import BY_KEY, KEYS, SEED
from questions.starters.operations import turn_on
from questions.starters.queries import StarterState, is_starter, listing


def describes(draft: Question) -> bool:
    """Say whether a file's question is the starter of its key, in whatever words and order."""
    if (starter := BY_KEY.get(draft.key)) is None:
        return False
    options = {option.casefold() for option in starter.options}
    return (
        (draft.kind, draft.version) == (starter.kind, 1)
        and starter.counts_in(draft.unit)
        and all(option.casefold() in options for option in draft.options)
    )


def keeps_its_wording(stored: Question, draft: Question) -> bool:
    """Say whether a starter stays worded as homes have answered it, whatever the file says.

    A wording that an earlier file gave it is instead frozen, like any imported question's.
    """
    if is_typo_fix(stored.text, draft.text) or not is_frozen(stored):
        return False
    reworded = stored.decisions.filter(changes__has_key="text").order_by("pk").last()
    return not (reworded and reworded.by_import)


def give_up(stored: Question, draft: Question, now: datetime) -> None:
    """Let a file's own question have a starter's key. Raises MeaningChanged if that is frozen."""
    own = copy(draft)
    own.pk = stored.pk
    origin = stored.origin if stored.key == SEED else draft.origin
    moderation.redefine(own, by=None, now=now, origin=origin)
    if (stored.status, draft.status) == (Status.RETIRED, Status.APPROVED):
        moderation.reopen(stored, by=None, now=now)


def make_way_for(exported: list[str]) -> None:
    """Remove an untouched study's starters, unless the exported study began with them too.

    Those that it has come back with their rows. The same questions, in the same order, then give
    the same numbers.
    """
    own = list(Question.objects.order_by("pk").values_list("key", flat=True))
    is_untouched = not (AnswerEvent.objects.exists() or Decision.objects.exists())
    if is_untouched and own != exported[: len(own)]:
        Question.objects.filter(key__in=KEYS).exclude(key=SEED).delete()


def is_misfit(known: Question | None, draft: Question, given: Floats) -> bool:
    """Say whether a survey tool's column has a starter's key, but answers that do not fit it."""
    if known is None or not is_starter(known):
        return False
    return not (describes(draft) and all(values.in_range(known, each) for each in given))


@contextmanager
def turned_on_by(
    answers: pd.DataFrame, *, unless: Collection[str], now: datetime
) -> Iterator[pd.DataFrame]:
    """Yield the answers to store, and turn on the starters that get some.

    A dropped one needs an answer that is new, so that the same old file undoes no decision.
    """
    states = {each.question.key: each.state for each in listing() if each.question.key in answers}
    offered = [key for key, state in states.items() if state == StarterState.OFFERED]
    empty = [key for key in offered if answers[key].isna().all()]
    for key in offered:
        if key not in empty:
            turn_on(key, by=None, now=now)
    newest = AnswerEvent.objects.aggregate(pk=Max("pk", default=0))["pk"]

    yield answers.drop(columns=empty)

    arrived = AnswerEvent.objects.filter(pk__gt=newest)
    for key, state in states.items():
        is_due = state == StarterState.DROPPED and key not in unless
        if is_due and arrived.filter(question__key=key).exists():
            turn_on(key, by=None, now=now)
