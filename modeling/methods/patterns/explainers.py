"""SHAP and LIME. Each gives weeks × days × hours: how far that hour moved the vote toward yes."""

from collections.abc import Callable

import numpy as np
from sklearn.linear_model import Ridge

from common.arrays import Floats
from modeling.methods.patterns.features import Matrix
from modeling.methods.patterns.folds import Fold
from modeling.methods.patterns.weeks import DAYS, HOURS, MAX_WEEKS, Curves

Explainer = Callable[[Fold, Curves, np.random.Generator], Floats]

WEEKS_AT_ONCE = 100
LIME_SAMPLES = 300
LIME_KERNEL_WIDTH = 0.25


def by_shap(fold: Fold, kwh: Curves, rng: np.random.Generator) -> Floats:
    """Attribute by the kind of SHAP that suits the model."""
    return _in_batches(lambda batch: fold.shap_values(batch, rng), kwh)


def by_lime(fold: Fold, kwh: Curves, rng: np.random.Generator) -> Floats:
    """Attribute by LIME: set random hours to the baseline, and fit a ridge to the votes."""

    def explain(batch: Curves) -> Floats:
        is_kept = _masks(rng)
        distance = 1 - np.sqrt(is_kept.mean(axis=1))  # the cosine distance to the week itself
        kernel = np.exp(-0.5 * (distance / LIME_KERNEL_WIDTH) ** 2)
        return Ridge().fit(is_kept, fold.votes_without(batch, is_kept).T, kernel).coef_

    return _in_batches(explain, kwh)


EXPLAINERS: dict[str, Explainer] = {"shap": by_shap, "lime": by_lime}


def _masks(rng: np.random.Generator) -> Matrix:
    """Draw the hours that each LIME sample keeps.

    An hour tends to go on several days at once, or no average over days would move much.
    """
    chance = rng.beta(1.5, 0.5, (LIME_SAMPLES, 1, HOURS))
    is_kept = rng.random((LIME_SAMPLES, DAYS, HOURS)) < chance
    return is_kept.reshape(LIME_SAMPLES, -1).astype(np.float32)


def _in_batches(explain: Callable[[Curves], Floats], kwh: Curves) -> Floats:
    """Explain in batches without two weeks of one home, which would share LIME's noise."""
    count = max(MAX_WEEKS, len(kwh) // WEEKS_AT_ONCE)
    found = np.zeros(kwh.shape)
    for first in range(min(count, len(kwh))):
        found[first::count] = explain(kwh[first::count]).reshape(-1, DAYS, HOURS)
    return np.where(np.isnan(kwh), 0, found)
