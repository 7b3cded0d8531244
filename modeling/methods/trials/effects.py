"""Each arm against the control: a regression of log usage on the arms and on earlier usage."""

from dataclasses import replace
from typing import Any

import numpy as np
from statsmodels.regression.linear_model import WLS

from modeling.methods.survey import Flags, Floats, Indices
from modeling.methods.trials.outcomes import Outcomes
from modeling.methods.trials.results import CONTROL, Effect

# Below this share of the median, a home is empty, and its logarithm would be an outlier.
FLOOR = 0.05
# Without earlier usage, a home's outcome varies about eight times as much.
WEIGHT_WITHOUT_BASELINE = 1 / 8
FEWEST_FOR_A_TERM = 5
FEWEST_BASELINES = 3


def effects(outcomes: Outcomes, arms: Indices, *, fewest: int) -> dict[int, Effect]:
    """For each arm that, like the control, has the `fewest` homes with an outcome."""
    is_known = ~np.isnan(outcomes.during)
    sizes = np.bincount(arms[is_known], minlength=1)
    compared = [int(arm) for arm in np.flatnonzero(sizes >= fewest) if arm != CONTROL]
    if sizes[CONTROL] < fewest or not compared:
        return {}
    homes = is_known & np.isin(arms, [CONTROL, *compared])
    if not can_adjust(outcomes.only(homes), arms):
        outcomes = replace(outcomes, before=np.full(len(arms), np.nan))
    fit = regress(outcomes, homes, [arms == arm for arm in compared])
    percents = 100 * np.expm1(np.c_[fit.params, fit.conf_int()])
    return {
        arm: Effect(effect, low, high, float(np.nan_to_num(p, nan=1)), int(sizes[arm]))
        for arm, (effect, low, high), p in zip(
            compared, percents.tolist(), fit.pvalues, strict=False
        )
    }


def can_adjust(outcomes: Outcomes, arms: Indices) -> bool:
    """If an arm has no earlier usage, its effect cannot be told from its homes' level."""
    is_known = ~np.isnan(outcomes.during)
    with_baseline = np.bincount(arms[is_known], ~np.isnan(outcomes.before[is_known]))
    return bool((with_baseline[np.unique(arms[is_known])] >= FEWEST_BASELINES).all())


def regress(outcomes: Outcomes, homes: Flags, treated: list[Flags]) -> Any:
    """The arms' terms come first. Its errors hold however unequal the homes' variances are."""
    has_baseline = ~np.isnan(outcomes.before[homes])
    terms = [*(each[homes] for each in treated), np.ones(homes.sum())]
    if has_baseline.sum() >= len(terms) + FEWEST_FOR_A_TERM:
        before, lately = (_logs(each[homes]) for each in (outcomes.before, outcomes.lately))
        terms += [np.nan_to_num(each - np.nanmean(each)) for each in (before, lately - before)]
    if min(has_baseline.sum(), (~has_baseline).sum()) >= FEWEST_FOR_A_TERM:
        terms.append(has_baseline)
    varying = [term for term in terms if abs(term).max() > 1e-9]
    weights = np.where(has_baseline, 1, WEIGHT_WITHOUT_BASELINE)
    model = WLS(_logs(outcomes.during[homes]), np.column_stack(varying), weights)
    return model.fit(cov_type="HC3", use_t=True)


def _logs(kwh: Floats) -> Floats:
    return np.log(np.maximum(kwh, FLOOR * np.nanmedian(kwh) + 1e-9))
