"""Evaluating the utility's meters, whether or not a participant lives at them."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from itertools import compress
from typing import Self

import numpy as np

from common.arrays import Flags
from common.period import Period
from common.progress import Progress, part_of
from common.set_history import SetHistory
from meters.models import Meter, Occupancy
from meters.queries import erasures, rulings_on
from meters.usage.occupancy_periods import OccupancyPeriod
from meters.usage.plausibility import is_too_large
from meters.usage.storage import PublishedReadings
from modeling.methods.baseline.trend import Trend
from modeling.methods.savings import placebo
from modeling.methods.savings.results import BASELINE_DAYS, Evaluation
from modeling.savings.evaluating import Candidates, Case, evaluate_cases
from modeling.savings.readings import Occupancies, Reader, stay_around
from modeling.savings.results import MAX_REPORTING_DAYS
from weather.queries import daily_weather


@dataclass(frozen=True)
class ListEvaluation:
    """The listed meters, by primary key. Each is in one of the first four."""

    evaluations: dict[int, Evaluation]
    after_end: set[int]
    barred: set[int]  # its household has withdrawn or was erased
    too_long_ago: set[int]
    implausible: set[int]  # these have figures, which no total may hold

    @property
    def counted(self) -> dict[int, Evaluation]:
        """Return the evaluations that a total may hold."""
        items = self.evaluations.items()
        return {pk: each for pk, each in items if each.saving and pk not in self.implausible}


def evaluate_meters(
    changes: Mapping[int, date],
    end: date,
    progress: Progress,
    may_compare: Callable[[list[int]], Flags] | None = None,
) -> ListEvaluation:
    """Evaluate each meter from its day to `end`, against the meters that `may_compare` flags."""
    meters = Meter.objects.filter(owner=None).order_by("pk").values_list("pk", flat=True)
    history, weather = _MeterHistory.read(), daily_weather()
    homes = {pk: history.stay(pk, changes.get(pk, end - timedelta(1))) for pk in meters}
    homes = {pk: occupancies for pk, occupancies in homes.items() if occupancies}
    # Whether barred or not, or a count of these would tell an analyst who has withdrawn.
    after_end = {pk for pk, day in changes.items() if day >= end}
    barred = changes.keys() - homes.keys() - after_end
    too_long_ago = {pk for pk, day in changes.items() if (end - day).days > MAX_REPORTING_DAYS}
    wanted = {pk: changes[pk] for pk in changes.keys() - after_end - barred - too_long_ago}

    reader = Reader.of(homes.values(), PublishedReadings.of())
    first = min([end, *wanted.values()]) - timedelta(BASELINE_DAYS)
    candidates = Candidates.read(homes, changes, Period(first, end), reader)
    progress(0.3)
    if may_compare:
        allowed = may_compare(candidates.homes)
        candidates = Candidates(list(compress(candidates.homes, allowed)), candidates.days[allowed])
    candidates = candidates.through_gate(rulings_on(candidates.homes), SetHistory())
    group = candidates.fit(weather)
    unlisted = candidates.days[~np.isin(candidates.homes, list(changes))]

    @cache
    def correction_in(month: Period) -> Trend | None:
        """Run one placebo for all of a month's changes, from the first of them."""
        day = min(each for each in wanted.values() if each >= month.start)
        return placebo.correction(unlisted, Period(day, end), weather, group) if group else None

    cases = [Case(pk, homes[pk], Period(day, end)) for pk, day in wanted.items()]
    found = evaluate_cases(
        cases,
        reader,
        weather,
        group,
        part_of(progress, 0.4, 1),
        correction_for=lambda day: correction_in(Period.month_of(day)),
    )
    evaluations = {pk: each for (pk, _day), each in found.items()}
    implausible = _implausible(evaluations)
    return ListEvaluation(evaluations, after_end, barred, too_long_ago - barred, implausible)


@dataclass(frozen=True)
class _MeterHistory:
    """Each meter's known moves, and its periods that nothing may use."""

    moves: defaultdict[int, list[date]]
    barred: defaultdict[int, list[Period]]

    @classmethod
    def read(cls) -> Self:
        history = cls(defaultdict(list), defaultdict(list))
        lived_at = Occupancy.objects.values_list("meter", "start", "end", "household__consented_at")
        for meter, start, end, consented_at in lived_at:
            history._note(meter, start, end, is_barred=consented_at is None)
        for meter, start, end in erasures().values_list("meter", "start", "end"):
            # An erasure without days marks a surveyed home, whose days were never known.
            history._note(meter, None if start == end else start, end, is_barred=True)
        for meter, day in Meter.objects.exclude(moved_in=None).values_list("pk", "moved_in"):
            history.moves[meter] += filter(None, [day])
        return history

    def stay(self, meter: int, day: date) -> Occupancies:
        """Return the days of whoever lived at the meter on that day, or none if they are barred."""
        stay = stay_around(day, self.moves[meter])
        if any(each.overlaps(stay.start, stay.last_day) for each in self.barred[meter]):
            return []
        return [OccupancyPeriod(meter, meter, stay.start, stay.end)]

    def _note(self, meter: int, start: date | None, end: date | None, *, is_barred: bool) -> None:
        period = Period(start or date.min, end or date.max)
        if period.start < period.end:
            self.moves[meter] += filter(None, [start, end])
            self.barred[meter] += [period] * is_barred


def _implausible(evaluations: Mapping[int, Evaluation]) -> set[int]:
    """Return the meters that an operator has excluded, or that are too large to be a home's."""
    kwh_a_day = {
        pk: max(each.saving.kwh, each.saving.expected_kwh) / len(each.period)
        for pk, each in evaluations.items()
        if each.saving
    }
    rulings = rulings_on(list(kwh_a_day))
    is_doubted = is_too_large(np.array(list(kwh_a_day.values()))) & ~rulings.included
    return {
        pk for pk, is_out in zip(kwh_a_day, is_doubted | rulings.excluded, strict=True) if is_out
    }
