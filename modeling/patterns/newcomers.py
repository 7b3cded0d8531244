"""Guessing with the stored forests, for homes whose readings came or changed since the refit."""

from itertools import groupby
from operator import attrgetter

import numpy as np
from django.db import transaction
from django.db.models import QuerySet

from common.progress import Progress, equal_parts
from households.models import Household
from households.queries import locked_study
from modeling.fits.queries import usage_revision
from modeling.methods.patterns.results import Prediction
from modeling.models import Pattern, StoredForests
from modeling.patterns import guesses, stored_forests
from modeling.patterns.queries import shown_patterns, without_their_forests
from modeling.patterns.training_data import Curves, read_curves, window


def waiting_patterns() -> QuerySet[Pattern]:
    """Return the patterns for which some home may lack a guess that needs no refit."""
    ready = shown_patterns().filter(has_guesses=True).exclude(pk__in=without_their_forests())
    return ready.exclude(usage_revision=usage_revision()) if ready.exists() else ready.none()


def guess(progress: Progress) -> None:
    """Give each home a guess that has none, or only one from other readings."""
    stored_forests.discard_unusable()
    revision = usage_revision()  # first, so that what arrives meanwhile brings another round
    patterns, (households, _newest) = list(waiting_patterns().order_by("last_day")), window()
    reports = iter(equal_parts(progress, len(patterns)))
    for last_day, same_weeks in groupby(patterns, attrgetter("last_day")):
        curves = read_curves(households, last_day, lambda share: None)
        for pattern in same_weeks:
            _catch_up(pattern, curves, revision, next(reports))


def _catch_up(pattern: Pattern, curves: Curves, revision: str, progress: Progress) -> None:
    forests = StoredForests.objects.filter(pattern=pattern).first()
    if forests is None and pattern.skill.beats_chance:  # a refit is due, or has just replaced it
        return
    outdated = set(guesses.outdated(pattern.guesses.filter(network_last_day=None), curves))
    served = {
        home for pk, home in pattern.guesses.values_list("pk", "household") if pk not in outdated
    }
    waiting = curves.typical_days.keys() - served
    predictions = _predictions(forests, curves, waiting, progress) if forests and waiting else []
    with transaction.atomic():
        locked_study()  # a refit or a network may be storing its guesses
        unchanged = Pattern.objects.filter(
            pk=pattern.pk, has_guesses=True, usage_revision=pattern.usage_revision
        )
        if unchanged.update(usage_revision=revision):
            guesses.delete(list(outdated))
            waiting -= set(pattern.guesses.values_list("household", flat=True))
            rows = guesses.rows(curves, predictions)
            guesses.store(pattern, (row for row in rows if row.household_id in waiting))


def _predictions(
    forests: StoredForests, curves: Curves, waiting: set[int], progress: Progress
) -> list[Prediction]:
    is_waiting = np.isin(curves.households, list(waiting))
    weeks = curves.up_to(forests.largest_day).only(np.flatnonzero(is_waiting))
    if not weeks.home.size:
        return []
    from modeling.methods.patterns.guessing import Guesser  # shap costs seconds and 250 MB

    names = stored_forests.lasting_names(Household.objects.all())
    taught = {name: place for place, name in enumerate(forests.homes)}
    places = np.array([taught.get(names.get(household), -1) for household in curves.households])
    return Guesser.unpack(bytes(forests.arrays)).guesses(weeks, places, progress)
