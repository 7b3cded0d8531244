"""Detecting careless answering, as distinct from honest answering that is quick or monotonous."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from django.db.models import Count, Max, QuerySet

from households.queries import participants
from questions import values
from questions.models import Answer, AnswerEvent, Conduct, Kind, Showing, Source, State
from questions.queries import open_questions

TOO_FAST_SECONDS = 1
MIN_TOO_FAST = 8
MIN_TOO_FAST_SHARE = 0.25
MIN_RUN = 10
RUN_BY_CHANCE = 0.005

BATCH = 200


class Tap(NamedTuple):
    button: int  # counted from the first
    share: float  # of the other homes that gave the same answer


def too_fast(seconds: Sequence[float]) -> int:
    """Count the answers given too soon to have read the question. A few slips count as 0."""
    hasty = sum(each < TOO_FAST_SECONDS for each in seconds)
    return hasty if hasty >= max(MIN_TOO_FAST, MIN_TOO_FAST_SHARE * len(seconds)) else 0


def same_button(taps: Sequence[Tap]) -> int:
    """Return the longest run on one button that others' answers make unlikely, or 0.

    Length alone would flag honest households: most have no hot tub, no pool and no sauna.
    """
    runs = [list(run) for _, run in groupby(taps, key=lambda tap: tap.button)]
    unlikely = [
        len(run)
        for run in runs
        if len(run) >= MIN_RUN and len(taps) * math.prod(tap.share for tap in run) < RUN_BY_CHANCE
    ]
    return max(unlikely, default=0)


def flagged() -> QuerySet[Conduct]:
    """Return the conduct of the participants who show either sign of carelessness."""
    of_participants = Conduct.objects.filter(household__in=participants())
    return of_participants.exclude(too_fast=0, same_button=0)


def unchecked() -> QuerySet[AnswerEvent]:
    """Return the portal's answer events that came after the last check."""
    checked = Conduct.objects.aggregate(last=Max("last_event", default=0))["last"]
    return AnswerEvent.objects.filter(pk__gt=checked, source=Source.PORTAL)


def check_next_batch() -> None:
    """Update the conduct of the next batch of households that have answered since the last check.

    They go in the order of their last events, so that the highest one checked is a watermark.
    """
    active = unchecked().values_list("household").annotate(last=Max("pk")).order_by("last")
    last_events = dict(active[:BATCH])
    taps, seconds = _taps(list(last_events)), _seconds(list(last_events))
    given = Answer.objects.filter(household__in=last_events, source=Source.PORTAL)
    answers = dict(given.values_list("household").annotate(Count("value")))
    Conduct.objects.bulk_create(
        (
            Conduct(
                household_id=household,
                last_event=last,
                answers=answers.get(household, 0),
                too_fast=too_fast(seconds[household]),
                same_button=same_button(taps[household]),
            )
            for household, last in last_events.items()
        ),
        update_conflicts=True,
        unique_fields=["household"],
        update_fields=["last_event", "answers", "too_fast", "same_button"],
    )


def _seconds(households: list[int]) -> defaultdict[int, list[float]]:
    """Return how long each household took over each of its answers."""
    timed = Showing.objects.filter(household__in=households, state=State.ANSWERED)
    seconds = defaultdict(list)
    for household, shown, responded in timed.values_list("household", "shown_at", "responded_at"):
        if responded:
            seconds[household].append((responded - shown).total_seconds())
    return seconds


def _taps(households: list[int]) -> defaultdict[int, list[Tap]]:
    """Return each household's answers to questions with buttons, oldest first."""
    tapped = open_questions().exclude(kind=Kind.NUMBER).in_bulk()
    buttons = {pk: list(values.buttons(question)) for pk, question in tapped.items()}
    given = Answer.objects.filter(question__in=tapped, state=State.ANSWERED)
    same_answers: dict[tuple[int, float | None], int] = {}
    answered: Counter[int] = Counter()
    for question, value, count in given.values_list("question", "value").annotate(n=Count("*")):
        same_answers[question, value] = count
        answered[question] += count

    taps = defaultdict(list)
    own = given.filter(household__in=households, source=Source.PORTAL).order_by("given_at", "pk")
    for household, question, value in own.values_list("household", "question", "value"):
        # Without its own answer, and with one imagined home on each button.
        share = same_answers.get((question, value), 1) / (
            answered[question] - 1 + len(buttons[question])
        )
        taps[household].append(Tap(buttons[question].index(int(value or 0)), share))
    return taps
