"""Whether some homes use what all meters do, within what chance would give."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from common import privacy_gate
from common.arrays import Flags, Floats
from common.set_history import Selector

DRAWS = 2000
# Stricter than the usual 5%, since several samples are looked at, and again every day.
FALSE_ALARMS = 0.01
MOST_LEFT_OUT = 0.1  # of the meters. The rest would no longer stand for all of them
ALL = "all"


@dataclass(frozen=True)
class Usage:
    """What some meters used, rounded so that it may be shown."""

    meters: int  # rounded down
    mean_kwh: float

    @classmethod
    def of(cls, kwh: Floats) -> Self:
        mean = privacy_gate.blurred_kwh(float(kwh.mean()))
        return cls(privacy_gate.blurred_count(len(kwh)), mean)


@dataclass(frozen=True)
class Sample:
    """Some of the meters. The percentages are differences from the mean of all."""

    usage: Usage
    percent: int
    # As many meters, drawn at random, nearly always lie between these.
    chance_low: int
    chance_high: int

    @property
    def differs(self) -> bool:
        return not self.chance_low <= self.percent <= self.chance_high


@dataclass(frozen=True)
class Representativeness:
    """Samples beside all meters. Whatever the privacy gate withholds is None."""

    everyone: Usage | None
    samples: dict[str, Sample | None]


def compare(
    kwh: Floats, samples: Mapping[str, Flags], selector: Selector, *, days: int, seed: int = 0
) -> Representativeness:
    """Set each sample beside all meters. `kwh` is NaN for a meter that does not count.

    Each sample is a part of the one before it. Their names are those of the selector's figures.
    """
    found: dict[str, Sample | None] = dict.fromkeys(samples)
    everyone = privacy_gate.pass_gate(ALL, kwh, selector, days=days)
    if everyone is None or not kwh[everyone].any():
        return Representativeness(None, found)
    shown, narrowest = {ALL: everyone}, everyone
    for name, wanted in samples.items():
        homes = selector.propose(name, wanted & narrowest)
        # Subtracting it from any wider figure gives a remainder, which is as good as shown.
        rests = {f"{wider} without {name}": held & ~homes for wider, held in shown.items()}
        revealed = {name: homes} | {figure: rest for figure, rest in rests.items() if rest.any()}
        if all(
            privacy_gate.admits_all(kwh[held], days=days) and selector.is_safe(figure, held)
            for figure, held in revealed.items()
        ):
            for figure, held in revealed.items():
                selector.remember(figure, held)
            shown[name] = narrowest = homes
            found[name] = against_chance(kwh[homes], kwh[everyone], seed=seed)
    return Representativeness(Usage.of(kwh[everyone]), found)


def hide_outsiders(kwh: Floats, takes_part: Flags, selector: Selector, *, days: int) -> Floats:
    """Return `kwh` with gaps for the other meters that all meters less an export would reveal."""
    # One that has joined since stays in this set: it is in the export, so it reveals nobody.
    outside = np.where(takes_part & ~selector.newest("outsiders"), np.nan, kwh)
    passed = privacy_gate.pass_gate("outsiders", outside, selector, days=days)
    kept = takes_part
    if passed is not None and privacy_gate.admits_all(kwh[passed & ~takes_part], days=days):
        kept = takes_part | passed
    stands_for_all = np.isfinite(kwh[~kept]).sum() <= MOST_LEFT_OUT * np.isfinite(kwh).sum()
    return np.where(kept & stands_for_all, kwh, np.nan)


def against_chance(sample: Floats, everyone: Floats, *, seed: int = 0) -> Sample:
    """Set a sample's mean beside those of random samples of its size.

    They are drawn, because usage is too skewed for a normal curve to describe a small sample.
    """
    rng, ascending = np.random.default_rng(seed), np.sort(everyone)
    drawn = [rng.choice(ascending, len(sample), replace=False).mean() for _ in range(DRAWS)]
    ends = np.quantile(drawn, [FALSE_ALARMS / 2, 1 - FALSE_ALARMS / 2])
    own, low, high = (100 * (np.r_[sample.mean(), ends] / everyone.mean() - 1)).round(6).tolist()
    return Sample(Usage.of(sample), round(own), math.floor(low), math.ceil(high))
