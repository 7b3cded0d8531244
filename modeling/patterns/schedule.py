"""When the daily patterns are refitted."""

import hashlib
from datetime import datetime, timedelta

from django.db.models import Count, Max

from modeling.models import PatternRun
from modeling.queries import usage_revision
from questions.models import AnswerEvent
from questions.queries import guessable_questions, yes_no_questions

SHORTEST_REST = timedelta(seconds=20)
REST_FOR_EACH_SECOND = 4


def revision() -> str:
    """Changes whenever anything that the patterns learn from does."""
    asked = yes_no_questions().order_by("pk")
    answers = AnswerEvent.objects.filter(question__in=asked).aggregate(Count("pk"), Max("pk"))
    state = [usage_revision(), list(asked.values_list("pk", flat=True)), answers]
    return hashlib.sha256(repr(state).encode()).hexdigest()


def guessable_keys() -> list[str]:
    return list(guessable_questions().order_by("pk").values_list("key", flat=True))


def is_due(*, now: datetime) -> bool:
    """At once for a moderator's decision. Answers never stop, so new data waits for a rest."""
    run = PatternRun.objects.last()
    if run is None or run.guessable != guessable_keys():
        return True
    rest = max(SHORTEST_REST, REST_FOR_EACH_SECOND * (run.finished_at - run.started_at))
    return now >= run.finished_at + rest and run.revision != revision()
