"""From what each hour added to a guess, to the one or two stretches that a home is shown."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modeling.methods.patterns.weeks import HOURS

HALF_HOURS = 2 * HOURS
MOST_HOURS = 6


@dataclass(frozen=True)
class Stretch:
    """In half hours since midnight. It may run on into the next day."""

    start: int
    end: int

    @property
    def half_hours(self) -> list[int]:
        return [place % HALF_HOURS for place in range(self.start, self.end)]

    @property
    def from_clock(self) -> str:
        return clock(self.start)

    @property
    def to_clock(self) -> str:
        return clock(self.end)


def clock(half_hour: int) -> str:
    return f"{half_hour // 2 % HOURS:02}:{half_hour % 2 * 30:02}"


def telling_stretches(
    hours: Sequence[float], says_yes: bool, kwh: NDArray[np.float64]
) -> list[Stretch]:
    """In order of time. `kwh` is the home's typical day, by the half hour."""
    weight = np.array(hours) * (1 if says_yes else -1)
    strongest = (-weight).argsort(kind="stable")[:MOST_HOURS]
    telling = {int(hour) for hour in strongest if weight[hour] >= weight.max() / 2 > 0}
    runs = [_run_from(hour, telling) for hour in telling if (hour - 1) % HOURS not in telling]
    totals = {run: weight.take(run, mode="wrap").sum() for run in runs}
    best = sorted(runs, key=lambda run: (-totals[run], run.start))[:2]
    kept = [run for run in best if totals[run] >= totals[best[0]] / 2]
    stretches = [_trimmed(Stretch(2 * run.start, 2 * run.stop), kwh) for run in kept]
    return sorted(stretches, key=lambda stretch: stretch.start)


def _run_from(first: int, telling: set[int]) -> range:
    return range(first, next(end for end in range(first, 2 * HOURS) if end % HOURS not in telling))


def _trimmed(stretch: Stretch, kwh: NDArray[np.float64]) -> Stretch:
    """A peak loses an outer half hour in which it has not yet risen halfway, or has fallen."""
    within, usual = kwh[stretch.half_hours], np.median(kwh)
    if within.max() < 2 * usual:
        return stretch
    is_low = within < (usual + within.max()) / 2
    return Stretch(
        stretch.start + int(is_low[0] and within[0] < within[1]),
        stretch.end - int(is_low[-1] and within[-1] < within[-2]),
    )
