"""Reading the stored daily patterns, and deciding when they are refitted."""

from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Max, QuerySet

from households.admission.queries import admitted
from jobs.registry import Rest
from modeling.fits.queries import digest, usage_revision
from modeling.methods.patterns.results import Quality
from modeling.models import Pattern, PatternRun, ShownGuess
from questions.models import AnswerEvent
from questions.queries import count_per_question, guessable_questions, yes_no_questions

# A home with new readings is waiting for its guess.
REST_BEFORE_READINGS = Rest(times=0.5, at_least=timedelta(seconds=20))
REST_BEFORE_ANSWERS = Rest(times=4, at_least=timedelta(seconds=20))


def revision() -> str:
    """Return a digest that changes whenever a yes/no question, or an answer to one, does."""
    asked = yes_no_questions().order_by("pk")
    answers = AnswerEvent.objects.filter(question__in=asked).order_by("pk").values("pk").last()
    return digest(map(str, [list(asked.values_list("pk", flat=True)), answers]))


def guessable_keys() -> list[str]:
    return list(guessable_questions().order_by("pk").values_list("key", flat=True))


def has_untried_guessable() -> bool:
    """Say whether a moderator has allowed guesses about a question since the last refit."""
    run = PatternRun.objects.last()
    return bool(set(guessable_keys()).difference(run.guessable if run else []))


def is_due(*, now: datetime) -> bool:
    """Say whether a refit should start.

    It does at once for a moderator's decision. Answers never stop, so new data waits for a rest.
    """
    run = PatternRun.objects.last()
    if run is None or run.guessable != guessable_keys():
        return True
    has_new_readings = run.usage_revision != usage_revision()
    rest = REST_BEFORE_READINGS if has_new_readings else REST_BEFORE_ANSWERS
    has_rested = now >= rest.ends(run.started_at, run.finished_at)
    return has_rested and (has_new_readings or run.revision != revision())


def patterns() -> list[Pattern]:
    """Return the patterns, the best first, with counts of admitted households' reactions."""
    found = Pattern.objects.filter(question__in=yes_no_questions()).select_related(
        "question__network"
    )
    reactions = ShownGuess.objects.filter(household__in=admitted())
    counted = found.order_by("question").annotate(
        said_right=count_per_question(reactions.filter(is_right=True), "question"),
        said_wrong=count_per_question(reactions.filter(is_right=False), "question"),
    )
    return sorted(counted, key=lambda pattern: (not pattern.beats_chance, -pattern.skill.auc))


def shown_patterns() -> QuerySet[Pattern]:
    """Return the only patterns that a household may hear of."""
    return Pattern.objects.filter(question__in=guessable_questions(), beats_chance=True)


def summary(pattern: Pattern) -> dict[str, Any]:
    """Return a pattern's scores for the command, API and export. None is about one home."""
    return {
        "question": pattern.question.key,
        "households": pattern.skill.homes,
        **pattern.scores,
        "shown": pattern.is_shown,
        "last_day": pattern.last_day.isoformat(),
        "explainers": list(map(explainer_summary, pattern.qualities)),
    }


def explainer_summary(quality: Quality) -> dict[str, Any]:
    return asdict(quality) | {"faithfulness": quality.faithfulness}


def page_revision() -> str:
    """Return a digest that changes when an open page about patterns goes out of date."""
    newest = [rows.objects.aggregate(Max("pk")) for rows in (Pattern, PatternRun)]
    return digest(map(str, [newest, guessable_keys()]))
