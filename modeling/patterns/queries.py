"""Reading the stored daily patterns."""

from dataclasses import asdict
from typing import Any

from django.db.models import Max, QuerySet

from households.admission.queries import admitted
from modeling.fits.queries import digest
from modeling.methods.patterns.results import Quality
from modeling.models import Guess, Pattern, PatternRun, ShownGuess
from questions.models import AnswerEvent
from questions.queries import count_per_question, guessable_questions, yes_no_questions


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


def without_their_forests() -> QuerySet[Pattern]:
    """Return the shown patterns whose forests would guess, had they not been discarded."""
    return shown_patterns().filter(scores__beats_chance=True, forests=None)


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
    newest = [rows.objects.aggregate(Max("pk")) for rows in (Pattern, PatternRun, Guess)]
    return digest(map(str, [newest, guessable_keys()]))
