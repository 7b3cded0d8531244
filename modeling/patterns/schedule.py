"""When the daily patterns are refitted."""

from datetime import datetime, timedelta

from modeling.models import PatternRun
from modeling.queries import digest, usage_revision
from questions.models import AnswerEvent
from questions.queries import guessable_questions, yes_no_questions

SHORTEST_REST = timedelta(seconds=20)
# As multiples of the last fit's time. A home with new readings is waiting for its guess.
REST_BEFORE_READINGS = 0.5
REST_BEFORE_ANSWERS = 4


def revision() -> str:
    """Changes whenever a yes/no question, or an answer to one, does."""
    asked = yes_no_questions().order_by("pk")
    answers = AnswerEvent.objects.filter(question__in=asked).order_by("pk").values("pk").last()
    return digest(map(str, [list(asked.values_list("pk", flat=True)), answers]))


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
    has_new_readings = run.usage_revision != usage_revision()
    times = REST_BEFORE_READINGS if has_new_readings else REST_BEFORE_ANSWERS
    rest = max(SHORTEST_REST, times * (run.finished_at - run.started_at))
    return now >= run.finished_at + rest and (has_new_readings or run.revision != revision())
