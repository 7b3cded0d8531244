"""Scoring earlier forecasts, and deciding whether the model or a plain rule serves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Self

import numpy as np

from common.arrays import Flags, Floats, Indices
from common.privacy_gate import is_crowd
from modeling.methods.baseline.days import ratio
from modeling.methods.forecast.ranges import MIN_PERIODS, Range
from modeling.methods.forecast.results import Accuracy, Method, Score, StartErrors, Target, Verdict

METHODS = list(Method)  # the model is first
MIN_FORECASTS = 20  # for homes that are no crowd
DIGITS = 3
ROUNDING = 1e-9


@dataclass(frozen=True)
class Outcomes:
    """The forecasts of one target that began on one day, and what then happened.

    `kwh` is methods × homes, and `ranges` has each method's range as it stood on that day.
    `known_on` is the ordinal of the day on which each truth was read, which a bill delays.
    `refined` counts the model's forecasts that a refiner made.
    """

    start: date
    days: int
    homes: Indices
    truth: Floats
    known_on: Indices
    kwh: Floats
    spread: Floats
    ranges: list[Range]
    knew_season: Flags | bool = True
    refined: int = 0

    def of_known_seasons(self) -> Self:
        """Keep the forecasts whose spread was not widened for an unknown season."""
        keep = np.broadcast_to(self.knew_season, self.homes.shape)
        names = "homes", "truth", "known_on", "kwh", "spread"
        kept = {name: getattr(self, name)[..., keep] for name in names}
        return replace(self, **kept, knew_season=True)

    def is_over(self, day: date) -> bool:
        return (day - self.start).days >= self.days

    def misses(self, day: date) -> Floats:
        """Return by how many spreads each truth that was known on that morning was higher."""
        return ratio(self.truth - self.kwh, self.spread)[:, self.known_on <= day.toordinal()]

    @property
    def errors(self) -> Floats:
        return abs(self.truth - self.kwh).sum(axis=1)

    @property
    def knew_last_year(self) -> bool:
        """Say whether last year's rule did anything but fall back on the four weeks."""
        kwh = dict(zip(METHODS, self.kwh, strict=True))
        return not np.array_equal(kwh[Method.LAST_YEAR], kwh[Method.FOUR_WEEKS])

    @property
    def inside(self) -> Indices:
        below, above = np.array(self.ranges).T[..., None] * self.spread + ROUNDING
        return ((self.kwh - below <= self.truth) & (self.truth <= self.kwh + above)).sum(axis=1)


def score(target: Target, outcomes: Sequence[Outcomes]) -> Score | None:
    """Sum up a target's outcomes, unless they hold no energy to measure an error against."""
    outcomes = [each for each in outcomes if each.homes.size]
    if not (truth := sum(each.truth.sum() for each in outcomes)):
        return None
    errors = np.array([each.errors for each in outcomes])
    homes = np.concatenate([each.homes for each in outcomes])
    overall = errors.sum(axis=0) / truth
    coverage = np.sum([each.inside for each in outcomes], axis=0) / len(homes)
    accuracies = [
        Accuracy(method, _rounded(overall[place]), _rounded(coverage[place]))
        for place, method in enumerate(METHODS)
    ]
    ranked = 1 + overall[1:].round(9).argsort(kind="stable")
    if not any(each.knew_last_year for each in outcomes):
        ranked = ranked[ranked != METHODS.index(Method.LAST_YEAR)]
    # Against the mean truth, since a dark day's export may be next to nothing.
    starts = [
        StartErrors(each.start, *map(_rounded, pair / len(each.homes) / (truth / len(homes))))
        for each, pair in zip(outcomes, errors[:, [0, ranked[0]]], strict=True)
        if is_crowd(len(each.homes))
    ]
    model, rules = accuracies[0], [accuracies[place] for place in ranked]
    is_enough = is_crowd(len(set(homes))) or (
        separate_periods(outcomes) >= MIN_PERIODS and len(homes) >= MIN_FORECASTS
    )
    verdict = _verdict(model, rules[0], is_enough=is_enough)
    return Score(target, len(set(homes)), len(homes), model, rules, verdict, starts)


def separate_periods(outcomes: Sequence[Outcomes]) -> int:
    """Count the periods that do not overlap, since those that do share their weather."""
    periods, free_from = 0, date.min
    for each in outcomes:
        if each.homes.size and each.start >= free_from:
            periods, free_from = periods + 1, each.start + timedelta(each.days)
    return periods


def _verdict(model: Accuracy, rule: Accuracy, *, is_enough: bool) -> Verdict:
    """Compare the errors as the page shows them."""
    if model.error < rule.error:
        return Verdict.MODEL_BETTER
    return Verdict.RULE_BETTER if is_enough and rule.error < model.error else Verdict.TOO_CLOSE


def _rounded(share: float) -> float:
    return round(float(share), DIGITS)
