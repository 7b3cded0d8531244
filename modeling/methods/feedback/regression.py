"""Linear and logistic regressions with errors clustered by person, which say what they cannot tell.

Each figure is a contrast: a weighted sum of coefficients. Where columns repeat each other, some
contrasts have no single value, and the others are the same whichever column is left out.
"""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg, special
from statsmodels.discrete.discrete_model import Logit
from statsmodels.regression.linear_model import OLS

from common.arrays import Floats, Indices
from modeling.methods.feedback.results import Estimate

SIGNIFICANCE = 0.05
NEGLIGIBLE = 1e-8
# Each step takes a separated row's chance about e times closer to 0 or 1, so past NEGLIGIBLE.
NEWTON_STEPS = 25


@dataclass(frozen=True)
class Fit:
    """A fitted regression."""

    coefficients: Floats
    covariance: Floats
    null_space: Floats  # the directions in which the data says nothing, as columns
    people: int

    def estimate(self, contrast: Floats) -> Estimate | None:
        """Return a contrast with its t interval, or None if the data does not determine it."""
        if not np.allclose(contrast @ self.null_space, 0, atol=1e-6):
            return None
        value = float(contrast @ self.coefficients)
        se = math.sqrt(max(float(contrast @ self.covariance @ contrast), 0))
        if se < NEGLIGIBLE:
            return Estimate(value)
        margin = se * float(special.stdtrit(self.people - 1, 1 - SIGNIFICANCE / 2))
        p = 2 * float(special.stdtr(self.people - 1, -abs(value) / se))
        return Estimate(value, se, value - margin, value + margin, p)


def linear(outcome: Floats, design: Floats, person: Indices) -> Fit:
    """Fit by least squares."""
    columns, null_space = _independent_columns(design)
    model = OLS(outcome, design[:, columns], hasconst=True)
    return _fit(model.fit(method="qr", **_clustered(person)), columns, null_space, person)


def logistic(outcome: Floats, design: Floats, person: Indices) -> Fit:
    """Fit by maximum likelihood, without any rows whose outcome the model can tell for certain.

    Such separated rows send some coefficients to infinity, and say nothing of the others.
    """
    while len(outcome):
        columns, null_space = _independent_columns(design)
        model = Logit(outcome, design[:, columns], hasconst=True, check_rank=False)
        try:
            with warnings.catch_warnings(action="ignore"):  # of separation, which is seen to below
                found = model.fit(
                    maxiter=NEWTON_STEPS, ridge_factor=0, disp=False, **_clustered(person)
                )
                is_open = np.abs(outcome - found.predict()) > NEGLIGIBLE
        except np.linalg.LinAlgError:
            break
        if is_open.all():
            if not found.mle_retvals["converged"]:
                break
            return _fit(found, columns, null_space, person)
        outcome, design, person = outcome[is_open], design[is_open], person[is_open]
    size = design.shape[1]
    return Fit(np.zeros(size), np.zeros((size, size)), np.eye(size), people=0)


def _independent_columns(design: Floats) -> tuple[Indices, Floats]:
    """Return as many columns as do not repeat each other, and the design's null space."""
    gram = design.T @ design
    null_space = linalg.null_space(gram, rcond=1e-11)
    *_, pivots = linalg.qr(gram, pivoting=True)
    return np.sort(pivots[: len(gram) - null_space.shape[1]]), null_space


def _clustered(person: Indices) -> dict[str, Any]:
    return {"cov_type": "cluster", "cov_kwds": {"groups": person, "use_correction": False}}


def _fit(found: Any, columns: Indices, null_space: Floats, person: Indices) -> Fit:
    size, people = len(null_space), len(np.unique(person))
    coefficients, covariance = np.zeros(size), np.zeros((size, size))
    coefficients[columns] = found.params
    if people > 1:
        # The correction of R's `survey`, and so of `cregg`. statsmodels' own has a further factor.
        covariance[np.ix_(columns, columns)] = found.cov_params() * people / (people - 1)
    return Fit(coefficients, covariance, null_space, people)
