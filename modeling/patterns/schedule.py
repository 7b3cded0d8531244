"""When the daily patterns are refitted."""

import hashlib
from datetime import datetime, timedelta

from django.db.models import Count, Max

from modeling.models import PatternRun
from modeling.queries import usage_revision
from questions.models import AnswerEvent
from questions.queries import guessable_questions, yes_no_questions

SHORTEST_REST = timedelta(seconds=20)
# As multiples of the last fit's time. A home with new readings is waiting for its guess.
REST_BEFORE_READINGS = 0.5
REST_BEFORE_ANSWERS = 4


def revision() -> str:
    """Changes whenever anything that the patterns learn from does."""
    asked = yes_no_questions().order_by("pk")
    answers = AnswerEvent.objects.filter(question__in=asked).aggregate(Count("pk"), Max("pk"))
    state = [usage_revision(), list(asked.values_list("pk", flat=True)), answers]
    return hashlib.sha256(repr(state).encode()).hexdigest()


def guessable_keys() -> list[str]:
    return list(guessable_questions().order_by("pk").values_list("key", flat=True))


def has_untried_guessable() -> bool:
    run = PatternRun.objects.last()
    return bool(set(guessable_keys()).difference(run.guessable if run else []))


def is_due(*, now: datetime) -> bool:
    """At once for a moderator's decision. Answers never stop, so new data waits for a rest."""
    run = PatternRun.objects.last()
    if run is None or run.guessable != guessable_keys():
        return True
    times = REST_BEFORE_ANSWERS if run.usage_revision == usage_revision() else REST_BEFORE_READINGS
    rest = max(SHORTEST_REST, times * (run.finished_at - run.started_at))
    return now >= run.finished_at + rest and run.revision != revision()
