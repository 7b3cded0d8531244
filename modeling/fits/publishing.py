"""Choosing the homes and answers behind what households are shown, five at a time."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from django.db.models import Count, Exists, F, OuterRef
from django.utils import timezone

from common.set_history import Selector, SetHistory
from households.models import Household
from meters.models import Erasure, Meter, Occupancy
from modeling.models import Publication
from questions import values
from questions.models import Kind, Question

Result = TypeVar("Result")


@dataclass
class _OccupancyHistory(SetHistory):
    """A history that knows a household by its first occupancy, unless it knew it before that.

    When a letter's code is used, one household takes the place of another, with the same
    readings. Counted as two changes, that would let fewer than five real ones through.
    """

    names: dict[int, str] = field(default_factory=dict)

    def among(self, homes: Iterable[Any]) -> Selector:
        homes, known = list(homes), set(self.homes)
        if set(homes) - known - self.names.keys():  # one came after the names were read
            self.names |= occupancy_names()
        return super().among(pk if pk in known else self.names.get(pk, pk) for pk in homes)


def occupancy_names() -> dict[int, str]:
    """Name each household's first occupancy by its meter, and by its start after another's."""
    forerunners = Occupancy.objects.filter(meter=OuterRef("meter"), pk__lt=OuterRef("pk"))
    is_later = Exists(forerunners) | Exists(Erasure.objects.filter(meter=OuterRef("meter")))
    newest_first = Occupancy.objects.annotate(is_later=is_later).order_by("-pk")
    rows = newest_first.values_list("household", "meter", "start", "is_later")
    return {pk: f"{meter}:{start if later and start else ''}" for pk, meter, start, later in rows}


def meter_names() -> dict[int, str]:
    """Name each of the utility's meters. An erasure renames one, so that its past is forgotten."""
    meters = Meter.objects.filter(owner=None).order_by("pk").values_list("pk")
    return {pk: f"meter {pk}:{erasures}" for pk, erasures in meters.annotate(Count("erasures"))}


def with_history(
    kind: str, prepare: Callable[[SetHistory], Result], names: dict[int, str] | None = None
) -> Result:
    """Call `prepare` with a publication's history, and store the sets that it has added.

    If its data was read beforehand, pass the `occupancy_names` from before that.
    It starts again if another process got there first. A lock would hold up SQLite's writers.
    """
    while True:
        stored, _is_new = Publication.objects.get_or_create(kind=kind)
        today = timezone.localdate()
        history = _OccupancyHistory.unpack(stored.homes, bytes(stored.sets), today=today)
        history.names = dict(names or occupancy_names())
        result = prepare(history)
        history.keep_only(_known_homes())
        unchanged = Publication.objects.filter(kind=kind, version=stored.version)
        if unchanged.update(homes=history.homes, sets=history.pack(), version=F("version") + 1):
            return result


def forget_erased_homes() -> None:
    """Drop erased homes from every history, since a set such as "answered yes" is personal."""
    known = _known_homes()
    for kind, homes in Publication.objects.values_list("kind", "homes"):
        if not known.issuperset(filter(None, homes)):
            with_history(kind, lambda history: None)


def released_answers(
    answers: pd.DataFrame, questions: Sequence[Question], selector: Selector
) -> pd.DataFrame:
    """Return the answers with a gap for each one that still waits for others.

    Each option waits by itself, or the one rare "yes" among five new answers would show.
    """
    matrix = answers.to_numpy(dtype=float, copy=True)
    for question, given in zip(questions, matrix.T, strict=True):
        if question.kind in (Kind.YES_NO, Kind.CHOICE):
            sets = {option_name(question, each): given == each for each in values.buttons(question)}
        else:
            sets = {"": ~np.isnan(given)}
        for option, wanted in sets.items():
            given[wanted & ~selector.select(f"answer {question.key} {option}", wanted)] = np.nan
    return pd.DataFrame(matrix, answers.index, answers.columns)


def option_name(question: Question, value: float) -> str:
    """Return an option's text, which stays when the options are put in another order."""
    return question.options[int(value)] if question.options else str(int(value))


def _known_homes() -> set[int | str]:
    # After a link by mistake, the right household will bring the same readings again.
    vacant = Meter.objects.filter(owner=None, occupancies=None, erasures=None)
    return {
        *Household.objects.values_list("pk", flat=True),
        *occupancy_names().values(),
        *meter_names().values(),
        *(f"{meter}:" for meter in vacant.values_list("pk", flat=True)),
    }
