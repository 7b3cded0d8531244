"""A choice-based conjoint: what each level of each attribute does for an option's chances."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from common.arrays import Flags, Floats, Indices
from modeling.methods.feedback import regression
from modeling.methods.feedback.regression import SIGNIFICANCE, Fit
from modeling.methods.feedback.results import Conjoint, Estimate, Gap, Level

CONSTANT, NEITHER, FIRST_LEVEL = range(3)  # the design's columns
LARGEST_LOG_ODDS = 700  # that a float can hold the odds of


@dataclass(frozen=True)
class Choices:
    """A row for each option that was shown. In a row for "neither", every attribute is missing."""

    person: Indices
    chosen: Flags
    attributes: pd.DataFrame  # of categories, each attribute's reference first


def analyse(choices: Choices) -> Conjoint:
    """Return each level's average marginal component effect, and its effect-coded odds ratio.

    The effects come from a linear model of the real options, and the odds ratios from a logit of
    all rows with a dummy for "neither". At least one row must be a real option.
    """
    person, chosen = choices.person, choices.chosen.astype(float)
    design, columns = _design(choices.attributes)
    is_option = design[:, NEITHER] == 0
    chances = regression.linear(chosen[is_option], design[is_option], person[is_option])
    odds = regression.logistic(chosen, design, person)

    contrasts = np.eye(design.shape[1])
    levels: list[Level] = []
    for attribute, own in columns.items():
        seen_by = pd.Series(person).groupby(choices.attributes[attribute].array, observed=False)
        levels += _levels(attribute, seen_by.nunique(), contrasts[own], chances, odds)
    # Each level has a column, so the average option has an equal share of each attribute's.
    neither = contrasts[NEITHER] - sum(contrasts[own].mean(axis=0) for own in columns.values())
    return Conjoint(len(np.unique(person)), levels, _odds_ratio(odds.estimate(neither)))


def _design(attributes: pd.DataFrame) -> tuple[Floats, dict[str, slice]]:
    """Return a design with a dummy for every level, and the columns of each attribute."""
    ends = FIRST_LEVEL + np.cumsum([0, *(len(attributes[a].cat.categories) for a in attributes)])
    columns = {str(name): slice(*ends[n : n + 2]) for n, name in enumerate(attributes)}
    is_neither = attributes.isna().all(axis="columns").to_numpy()
    design = np.zeros((len(attributes), ends[-1]))
    design[:, CONSTANT], design[:, NEITHER] = 1, is_neither
    options = np.flatnonzero(~is_neither)
    for name, own in columns.items():
        design[options, own.start + attributes[name].cat.codes.to_numpy(np.intp)[options]] = 1
    return design, columns


def _levels(
    attribute: str, people: "pd.Series[int]", dummies: Floats, chances: Fit, odds: Fit
) -> Iterator[Level]:
    """Yield an attribute's levels. `people` says how many saw each."""
    if len(people) == 1:
        yield Level(attribute, str(people.index[0]), None, None, False, Gap.CONSTANT)
        return
    # A level that one person saw has no spread between people, so its error would look tiny.
    has_spread = people.to_numpy() > 1
    effects = [chances.estimate(dummy - dummies[0]) for dummy in dummies]
    best = int(np.argmax([each.value if each else -np.inf for each in effects]))
    for place, (name, effect) in enumerate(zip(people.index, effects, strict=True)):
        against_average = dummies[place] - dummies.mean(axis=0)
        odds_ratio = _odds_ratio(odds.estimate(against_average))
        if not has_spread[[0, place]].all():
            effect = effect and Estimate(effect.value)
        if not has_spread.all():
            odds_ratio = odds_ratio and Estimate(odds_ratio.value)
        lead = chances.estimate(dummies[best] - dummies[place])
        is_beaten = has_spread[[best, place]].all() and _is_significant(lead)
        gap = None
        if chances.estimate(against_average) is None:
            gap = Gap.CONFOUNDED
        elif odds_ratio is None:
            gap = Gap.SEPARATED
        elif odds_ratio.se is None:
            gap = Gap.NO_SPREAD
        yield Level(attribute, str(name), effect, odds_ratio, not is_beaten, gap)


def _is_significant(estimate: Estimate | None) -> bool:
    return estimate is not None and estimate.p is not None and estimate.p < SIGNIFICANCE


def _odds_ratio(log: Estimate | None) -> Estimate | None:
    if log is None:
        return None
    if log.low is None or log.high is None or log.high > LARGEST_LOG_ODDS:
        return Estimate(math.exp(log.value))
    return Estimate(math.exp(log.value), log.se, math.exp(log.low), math.exp(log.high), log.p)
