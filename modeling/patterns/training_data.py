"""Reading the households' weekly curves, and the answers that a model may learn from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median_low

import numpy as np
import pandas as pd
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.utils.functional import cached_property

import meters.queries
from common import privacy_gate
from common.arrays import Floats
from common.period import Period
from common.progress import Progress
from households.admission.queries import admitted
from households.queries import participants
from meters.usage import coverage
from meters.usage.curves import hourly_usage
from meters.usage.plausibility import MAX_TIMES_MEDIAN
from meters.usage.queries import in_batches
from modeling.fits.queries import answer_matrix
from modeling.methods.patterns.weeks import DAYS_READ, HOURS, Weeks
from modeling.models import ShownGuess
from questions.models import Answer, AnswerEvent, Question, Source, State


@dataclass(frozen=True)
class Curves:
    """The weeks of the households with readings by the hour, numbered by their place here."""

    households: Sequence[int]
    last_day: date
    weeks: Weeks

    @cached_property
    def training(self) -> Weeks:
        """Return the weeks that models may train on: the plausible ones of admitted households.

        Other households have no say in what is plausible.
        """
        is_admitted = np.isin(self.households, list(admitted().values_list("pk", flat=True)))
        weeks = self.weeks.only(np.flatnonzero(is_admitted))
        period = Period.window_to(self.last_day, DAYS_READ)
        rulings = meters.queries.rulings([self.households[place] for place in weeks.homes], period)
        return weeks.only(weeks.homes[rulings.admit(weeks.typical_days().sum(axis=1))])

    @cached_property
    def scored(self) -> Weeks:
        """Return the weeks of the households that may get a guess, admitted or not."""
        return self.up_to(self.largest_day)

    @cached_property
    def largest_day(self) -> float:
        """Return the kWh a day above which a home that models do not train on gets no guess."""
        return float(MAX_TIMES_MEDIAN * np.median(self.training.typical_days().sum(axis=1)))

    def up_to(self, largest_day: float) -> Weeks:
        """Return the weeks of the training homes, and of the others that use no more than this."""
        alike = self.weeks.homes[self.weeks.typical_days().sum(axis=1) <= largest_day]
        return self.weeks.only(np.union1d(self.training.homes, alike))

    @cached_property
    def typical_days(self) -> dict[int, Floats]:
        """Return each household's load profile, as a model reads it."""
        households = (self.households[place] for place in self.weeks.homes)
        return dict(zip(households, self.weeks.typical_days(), strict=True))

    def answers_to(self, asked: Sequence[Question]) -> pd.DataFrame:
        """Return households × questions, for those with a crowd of training homes on each side."""
        answers = unprompted_answers(self.households, asked)
        answers.loc[~np.isin(range(len(answers)), self.training.homes)] = np.nan
        return answers[[key for key in answers if _has_both_sides(answers[key])]]


def newest_curves(progress: Progress) -> Curves | None:
    """Return the newest eight weeks, or None if no admitted home has readings by the hour."""
    households, last_day = window()
    return read_curves(households, last_day, progress) if last_day else None


def window() -> tuple[list[int], date | None]:
    """Return the households with readings by the hour, and the newest day of most admitted ones."""
    newest = coverage.newest_fine_days(participants())
    resident, anyone = (
        newest.keys() & households.values_list("pk", flat=True)
        for households in (coverage.residents(admitted()), admitted())
    )
    days = [newest[household] for household in resident or anyone]
    return sorted(newest), median_low(days) if days else None


def read_curves(households: Sequence[int], last_day: date, progress: Progress) -> Curves:
    period = Period.window_to(last_day, DAYS_READ)
    places = {household: place for place, household in enumerate(households)}
    hourly = np.full((len(households), len(period), HOURS), np.nan, np.float32)
    for batch in in_batches(households, period):
        found = hourly_usage(batch, period)
        for household, kwh in found.items():
            hourly[places[household]] = kwh
        if found:
            progress(places[max(found)] / len(households))
    return Curves(households, last_day, Weeks.of(hourly, period.start))


def prompted_answers(asked: Sequence[Question]) -> QuerySet[Answer]:
    """Return the answers first given after seeing a guess, with when that was as `shown_at`.

    Such an answer may be an echo of the guess, so no model trains on it.
    """
    same_cell = {"household": OuterRef("household"), "question": OuterRef("question")}
    shown = ShownGuess.objects.filter(**same_cell).values("first_shown_at")
    given = Answer.objects.filter(question__in=asked, state=State.ANSWERED)
    said_before = AnswerEvent.objects.filter(
        **same_cell, value=OuterRef("value"), given_at__lt=OuterRef("shown_at")
    )
    return given.annotate(shown_at=Subquery(shown)).filter(
        ~Exists(said_before), shown_at__isnull=False, source=Source.PORTAL
    )


def unprompted_answers(households: Sequence[int], asked: Sequence[Question]) -> pd.DataFrame:
    """Return households × questions, without the `prompted_answers`."""
    given = Answer.objects.filter(question__in=asked, state=State.ANSWERED)
    unprompted = given.exclude(pk__in=prompted_answers(asked).values("pk"))
    cells = unprompted.values_list("household", "question", "value").iterator(chunk_size=20_000)
    return answer_matrix(pd.Index(households), asked, cells)


def _has_both_sides(answers: "pd.Series[float]") -> bool:
    return all(privacy_gate.is_crowd(int((answers == side).sum())) for side in (0, 1))
