"""Deciding when the daily patterns are refitted, and which of them."""

from datetime import datetime, time, timedelta

from django.db.models import Count, Max

from households.admission.queries import admitted
from households.queries import current_study
from jobs.registry import Rest
from meters.models import Import
from modeling.fits.queries import usage_revision
from modeling.models import PatternRun
from modeling.patterns import queries
from questions.models import AnswerEvent, State
from questions.queries import yes_no_questions

REST = Rest(times=2, at_least=timedelta(seconds=20))
NIGHT = time(3)
# The shares by which the homes or readings, or one question's answers, change before a refit.
ENOUGH_GROWTH = 0.1
ENOUGH_ANSWERS = 0.2
MIN_NEW_ANSWERS = 15


def is_due(*, now: datetime) -> bool:
    """Say whether a refit should start. It does at once if households are waiting for it."""
    run = PatternRun.objects.last()
    if run is None or _urgent(run):
        return True
    has_rested = now >= REST.ends(run.started_at, run.finished_at)
    return has_rested and outdated_questions(now=now) != set()


def outdated_questions(*, now: datetime) -> set[str] | None:
    """Return the keys of the questions to refit, or None for all of them."""
    run = PatternRun.objects.last()
    if run is None or _is_all_outdated(run, now):
        return None
    return _urgent(run) | {key for key, left in answers_to_go(run).items() if left <= 0}


def sizes() -> dict[str, float]:
    """Return the number of admitted homes, and the kWh that stand for the utility's readings."""
    published = Import.objects.filter(owner=None).exclude(published_at=None)
    kwh = published.values_list("report__import_kwh", flat=True)
    return {"homes": admitted().count(), "kwh": sum(filter(None, kwh))}


def last_answer() -> int:
    return AnswerEvent.objects.aggregate(last=Max("pk"))["last"] or 0


def enough_answers(homes: int) -> int:
    """Return how many new answers outdate a pattern that learned from this many homes."""
    return max(MIN_NEW_ANSWERS, round(ENOUGH_ANSWERS * homes))


def answers_to_go(run: PatternRun) -> dict[str, int]:
    """Return how many more answers each question now waits for, by its key."""
    new = AnswerEvent.objects.filter(pk__gt=run.last_answer, state=State.ANSWERED)
    given = dict(new.order_by().values_list("question").annotate(Count("pk")))
    return {
        key: run.answers_to_go.get(key, MIN_NEW_ANSWERS) - given.get(pk, 0)
        for pk, key in yes_no_questions().values_list("pk", "key")
    }


def _urgent(run: PatternRun) -> set[str]:
    """Return the keys of the questions that were allowed or stopped, or lost their forests."""
    lost = queries.without_their_forests().values_list("question__key", flat=True)
    return set(run.guessable).symmetric_difference(queries.guessable_keys()).union(lost)


def _is_all_outdated(run: PatternRun, now: datetime) -> bool:
    has_new_usage = run.usage_revision != usage_revision()
    if not has_new_usage and run.revision == queries.revision():
        return False
    if run.all_fitted_at is None or run.all_fitted_at < _last_night(now):
        return True
    return has_new_usage and any(
        abs(size - run.sizes[name]) > ENOUGH_GROWTH * run.sizes[name]
        for name, size in sizes().items()
    )


def _last_night(now: datetime) -> datetime:
    local = now.astimezone(current_study().zone)
    day = local.date() - timedelta(days=local.time() < NIGHT)
    return datetime.combine(day, NIGHT, local.tzinfo)
