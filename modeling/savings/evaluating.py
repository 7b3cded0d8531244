"""Running the method on stored readings: the comparison group once, then each day's changes."""

import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from common import privacy_gate
from common.period import YEAR_DAYS, Period
from common.progress import Progress
from common.set_history import SetHistory
from meters.usage.plausibility import Rulings
from meters.usage.queries import METERS_IN_A_QUERY
from modeling.baselines.operations import days_that_count
from modeling.methods.baseline.days import Days, mean
from modeling.methods.baseline.trend import Trend
from modeling.methods.savings.comparison import ComparisonGroup
from modeling.methods.savings.evaluation import evaluate
from modeling.methods.savings.results import BASELINE_DAYS, Evaluation
from modeling.savings.readings import Occupancies, Reader, within
from weather.daily import DailyWeather

# More would add nothing: these pin what homes did to half a percent.
HOMES_TO_COMPARE = 1500


class Case(NamedTuple):
    """A home's change. Its occupancies hold only the days that may count."""

    home: int
    occupancies: Occupancies
    reporting: Period


class Candidates(NamedTuple):
    """The homes that may be in the comparison group, each with its days before any change."""

    homes: list[int]
    days: Days

    @classmethod
    def read(
        cls,
        homes: Mapping[int, Occupancies],
        changes: Mapping[int, date],
        period: Period,
        reader: Reader,
    ) -> "Candidates":
        """Read those without panels, or in a city a sample of them."""
        has_panels = reader.net_metering.during(period, list(homes))
        usual = [pk for pk, left_out in zip(homes, has_panels, strict=True) if not left_out]
        before = {
            pk: within(homes[pk], Period(date.min, changes.get(pk, date.max)))
            for pk in _sample(usual, changes)
        }
        return cls(sorted(before), reader.days(before, period))

    def through_gate(self, rulings: Rulings, history: SetHistory) -> "Candidates":
        """Return the plausible homes that pass the privacy gate, on the days that they pass it."""
        kwh_a_day = mean(self.days.kwh)
        wanted = np.where(rulings.admit(kwh_a_day), kwh_a_day, np.nan)
        passed = privacy_gate.pass_gate("homes", wanted, history.among(self.homes), days=1)
        if passed is None:
            return Candidates([], self.days[:0])
        homes, days = np.array(self.homes)[passed].tolist(), self.days[passed]
        return Candidates(homes, days.only(days_that_count(days, homes, history)))

    def fit(self, weather: DailyWeather) -> ComparisonGroup | None:
        with threadpool_limits(1):
            return ComparisonGroup.fit(self.days, weather)


def evaluate_cases(
    cases: Sequence[Case],
    reader: Reader,
    weather: DailyWeather,
    group: ComparisonGroup | None,
    progress: Progress,
    *,
    correction_for: Callable[[date], Trend | None] = lambda day: None,
    with_steps: bool = False,
) -> dict[tuple[int, date], Evaluation]:
    """Return each case's evaluation, by its home and day."""
    found: dict[tuple[int, date], Evaluation] = {}
    with threadpool_limits(1):
        for day, batch in _by_day(cases):
            ids, ends = [each.home for each in batch], [each.reporting.end for each in batch]
            # Read apart, so that a bill across the day counts on neither side.
            sides = Period(date.min, day), Period(day, date.max)
            homes = {
                case.home: [each for side in sides for each in within(case.occupancies, side)]
                for case in batch
            }
            days = reader.days(homes, Period(day - timedelta(BASELINE_DAYS), max(day, *ends)))
            # Panels that come with the change must not alter what was expected without it.
            had_panels = reader.net_metering.during(Period(day - timedelta(YEAR_DAYS), day), ids)
            results = evaluate(
                days,
                day,
                ends,
                weather,
                group,
                had_panels,
                correction=correction_for(day),
                with_steps=with_steps,
            )
            found |= {(pk, day): each for pk, each in zip(ids, results, strict=True)}
            progress(len(found) / len(cases))
    return found


def _by_day(cases: Sequence[Case]) -> Iterator[tuple[date, list[Case]]]:
    by_day = defaultdict(list)
    for case in sorted(cases, key=lambda each: each.home):
        by_day[case.reporting.start].append(case)
    for day, theirs in by_day.items():
        for first in range(0, len(theirs), METERS_IN_A_QUERY):
            yield day, theirs[first : first + METERS_IN_A_QUERY]


def _sample(homes: list[int], changed: Collection[int]) -> list[int]:
    """Thin changed and unchanged homes alike. A hash keeps the same ones from day to day."""
    step = math.ceil(sum(pk not in changed for pk in homes) / HOMES_TO_COMPARE) or 1
    drawn = [pk for pk in homes if zlib.crc32(str(pk).encode()) % step == 0]
    return sorted(drawn, key=changed.__contains__)[: 2 * HOMES_TO_COMPARE]
