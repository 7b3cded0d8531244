"""Storing each household's guess: a serving network's where it has one, or else the forest's."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta

from django.db.models import QuerySet

from households.queries import participants
from modeling.methods.patterns.results import Prediction
from modeling.models import Guess, Pattern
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
    taking_part = set(participants().values_list("pk", flat=True))
    newest = {each.household_id: each for each in guesses if each.household_id in taking_part}
    stored = pattern.guesses.values_list("pk", "household")
    delete([pk for pk, home in stored if home in newest or home not in taking_part])
    for guess in newest.values():
        guess.pk, guess.pattern = None, pattern
    Guess.objects.bulk_create(newest.values(), BATCH)


def outdated(guesses: QuerySet[Guess], curves: Curves) -> list[int]:
    """Return the primary keys of the guesses that were made from other readings than these."""
    days = curves.typical_days
    return [
        each.pk
        for each in guesses.only("pattern", "household", "typical_day")
        if each.household_id not in days or not each.is_about(days[each.household_id])
    ]


def delete(pks: Sequence[int]) -> None:
    for first in range(0, len(pks), BATCH):
        Guess.objects.filter(pk__in=pks[first : first + BATCH]).delete()


def drop_outdated(newest: Curves) -> None:
    """Delete the networks' guesses that are old, or whose readings have since been changed."""
    by_network().filter(network_last_day__lt=newest.last_day - MOST_DAYS_BEHIND).delete()
    for day in by_network().dates("network_last_day", "day"):
        is_newest = day == newest.last_day
        curves = newest if is_newest else read_curves(newest.households, day, lambda share: None)
        delete(outdated(by_network().filter(network_last_day=day), curves))


def return_to_forest(question: Question) -> None:
    """Delete a network's guesses about a question, so that its homes get the forest's."""
    deleted, _kinds = by_network().filter(pattern__question=question).delete()
    if deleted:
        pattern = Pattern.objects.get(question=question)
        pattern.beats_chance = pattern.skill.beats_chance
        pattern.has_guesses &= pattern.beats_chance
        pattern.usage_revision = ""
        pattern.save(update_fields=["beats_chance", "has_guesses", "usage_revision"])
        if not pattern.has_guesses:
            pattern.guesses.all().delete()
