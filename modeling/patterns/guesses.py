"""Storing each household's guess: a serving network's where it has one, or else the forest's."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from django.db.models import QuerySet

from households.queries import participants
from modeling.methods.patterns.results import Prediction
from modeling.models import Guess, Pattern, PatternRun
from modeling.patterns.training_data import Curves, read_curves
from questions.models import Question

BATCH = 500
MOST_DAYS_BEHIND = timedelta(days=28)


def by_network() -> QuerySet[Guess]:
    return Guess.objects.exclude(network_last_day=None)


def rows(
    curves: Curves, predictions: Iterable[Prediction], network_last_day: date | None = None
) -> Iterator[Guess]:
    """Yield a row for each household, also without a guess, so that none is left waiting."""
    sure = {curves.households[each.home]: each for each in predictions}
    for household, day in curves.typical_days.items():
        row = Guess(
            household_id=household,
            typical_day=day.round(4).tolist(),
            network_last_day=network_last_day,
        )
        if guess := sure.get(household):
            row.says_yes, row.score = guess.says_yes, guess.score
            row.hours, row.is_high = guess.hours, guess.is_high
        yield row


def store(pattern: Pattern, guesses: Iterable[Guess]) -> None:
    """Add these guesses to a pattern. A household's last one replaces its others."""
    newest = {each.household_id: each for each in [*pattern.guesses.all(), *guesses]}
    kept = [newest[pk] for pk in participants().values_list("pk", flat=True) if pk in newest]
    pattern.guesses.all().delete()
    for guess in kept:
        guess.pk, guess.pattern = None, pattern
    Guess.objects.bulk_create(kept, BATCH)


def drop_outdated(newest: Curves) -> None:
    """Delete the networks' guesses that are old, or whose readings have since been changed."""
    by_network().filter(network_last_day__lt=newest.last_day - MOST_DAYS_BEHIND).delete()
    for day in by_network().dates("network_last_day", "day"):
        theirs = by_network().filter(network_last_day=day).only("household", "typical_day")
        is_newest = day == newest.last_day
        curves = newest if is_newest else read_curves(newest.households, day, lambda share: None)
        days = curves.typical_days
        changed = [
            each.pk
            for each in theirs
            if each.household_id not in days or not each.is_about(days[each.household_id])
        ]
        for first in range(0, len(changed), BATCH):
            Guess.objects.filter(pk__in=changed[first : first + BATCH]).delete()


def return_to_forest(question: Question) -> None:
    """Delete a network's guesses about a question, and have the forest make its own at once."""
    deleted, _kinds = by_network().filter(pattern__question=question).delete()
    if deleted:
        pattern = Pattern.objects.get(question=question)
        pattern.beats_chance = pattern.skill.beats_chance
        pattern.save(update_fields=["beats_chance"])
        PatternRun.objects.update(guessable=[])
