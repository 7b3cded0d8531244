"""Before a trial: who gets which arm, and the smallest effect that it could detect."""

import math
from collections.abc import Sequence

import numpy as np
from statsmodels.stats.power import TTestIndPower

from households.privacy import MIN_HOMES
from modeling.methods.groups.results import UNGROUPED
from modeling.methods.survey import Floats, Indices
from modeling.methods.trials.effects import regress
from modeling.methods.trials.outcomes import Outcomes
from modeling.methods.trials.results import Outlook

ALPHA, POWER = 0.05, 0.8
USUAL_SAVING = 0.02  # of home energy reports


def assign(before: Floats, groups: Indices, arms: int, seed: Sequence[int]) -> Indices:
    """Line the homes up by group and earlier usage, and shuffle the arms within each block."""
    rng = np.random.default_rng(seed)
    line = np.lexsort([rng.random(len(before)), np.nan_to_num(before, nan=-1), groups])
    blocks = rng.permuted(np.tile(np.arange(arms), (math.ceil(len(line) / arms), 1)), axis=1)
    return blocks.ravel()[: len(line)][line.argsort()]


def outlook(rehearsal: Outcomes, groups: Indices, arms: int) -> Outlook:
    """From a past period like the trial's: how much usage varied that earlier usage left open."""
    known = ~np.isnan(rehearsal.during)
    homes, in_an_arm = len(known), known.sum() / arms
    if in_an_arm < MIN_HOMES:
        return Outlook(homes, int(known.sum()))
    fit = regress(rehearsal, known, [])
    spread = math.sqrt(max(fit.ssr / fit.df_resid / fit.model.weights.mean(), 1e-12))
    sizes = np.unique(groups[known & (groups != UNGROUPED)], return_counts=True)[1]
    in_a_cell = np.median(sizes) / arms if sizes.size else 0
    corrected = ALPHA / ((len(sizes) + 1) * (arms - 1))
    unit = _detectable(1, 1000, ALPHA) * math.sqrt(1000)
    return Outlook(
        homes,
        int(known.sum()),
        _saving(_detectable(spread, in_an_arm, ALPHA)),
        _saving(_detectable(spread, in_a_cell, corrected)) if in_a_cell >= MIN_HOMES else None,
        arms * max(MIN_HOMES, math.ceil((unit * spread / math.log1p(-USUAL_SAVING)) ** 2)),
    )


def _detectable(spread: float, in_an_arm: float, alpha: float) -> float:
    return spread * float(TTestIndPower().solve_power(nobs1=in_an_arm, alpha=alpha, power=POWER))


def _saving(logarithm: float) -> float:
    return -100 * math.expm1(-logarithm)
