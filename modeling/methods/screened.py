"""The default audit: the paper's stepwise AIC, over screened questions with their gaps filled."""

from dataclasses import dataclass, replace

import numpy as np
from statsmodels.regression.linear_model import OLS, RegressionResults

from modeling.methods.gaps import estimate_covariance, fill_gaps
from modeling.methods.model import AuditModel, Term
from modeling.methods.screening import MIN_ANSWERS, screen
from modeling.methods.stepwise import select_forward
from modeling.methods.survey import Floats, Survey, feature_matrix, is_plausible

USAGE_FENCE_IQRS = 4
MIN_CAP_MEDIANS = 2
WINSORISED_SHARE = 0.01
MAX_Z = 4
NONSENSE_SPANS = 20
# Before the data speak, a column that AIC passed over explains this share of the variance.
UNSELECTED_SHARE = 1 / 300


@dataclass(frozen=True)
class Scaling:
    low: Floats
    high: Floats
    centre: Floats
    scale: Floats


def tame(survey: Survey) -> Survey:
    """Leave out faulty meters and cap extreme ones, so that no single home steers the fit."""
    survey = survey.homes(np.flatnonzero(is_plausible(survey.usage)))
    lower, median, upper = np.percentile(survey.usage, [25, 50, 75])
    # Where homes are much alike, the fence alone would cut into real effects.
    cap = max(upper + USAGE_FENCE_IQRS * (upper - lower), MIN_CAP_MEDIANS * median)
    return replace(survey, usage=np.minimum(survey.usage, cap))


def fit(survey: Survey) -> AuditModel:
    """Expects a survey that has been through `tame`."""
    usage = survey.usage
    nothing_known = AuditModel(float(usage.mean()))
    features = survey.features(min_answers=MIN_ANSWERS)
    if not features or np.ptp(usage) == 0:
        return nothing_known
    values = _without_nonsense(feature_matrix(survey.answers, features))
    scaling = _robust_scaling(values)
    scores = (values.clip(scaling.low, scaling.high) - scaling.centre) / scaling.scale

    found = screen(scores, usage, [feature.question for feature in features])
    if not found.supported.size:
        return nothing_known
    columns = np.concatenate([found.supported, found.companions])
    covariance = estimate_covariance(scores[:, columns])
    filled = fill_gaps(scores[:, columns], covariance)
    root = np.sqrt(usage)
    selected, weights, margins = _weigh(
        filled - filled.mean(axis=0),
        root - root.mean(),
        signs=np.sign(found.correlation[columns]),
        supported=len(found.supported),
    )
    if not selected:
        return nothing_known

    order = selected + [place for place in range(len(columns)) if place not in selected]
    terms = tuple(
        Term(
            question=features[column].question,
            option=features[column].option,
            answers=int(np.count_nonzero(~np.isnan(values[:, column]))),
            centre=float(scaling.centre[column]),
            scale=float(scaling.scale[column]),
            low=float(scaling.low[column]),
            high=float(scaling.high[column]),
            weight=float(weights[place]),
            margin=float(margins[place]),
            selected=place in selected,
        )
        for place, column in zip(order, columns[order], strict=True)
    )
    totals = filled @ weights
    intercept = float(root.mean() - totals.mean())
    return AuditModel(
        intercept,
        terms,
        covariance=covariance[np.ix_(order, order)].tolist(),
        squared=True,
        offset=float(usage.mean() - np.mean(np.maximum(intercept + totals, 0) ** 2)),
    )


def _without_nonsense(values: Floats) -> Floats:
    """Make a gap of an answer like 1e9. Winsorised, it would still count as the highest one."""
    low, high = _winsor_bounds(values)
    reach = np.where(high > low, NONSENSE_SPANS * (high - low), np.inf)
    return np.where((values < low - reach) | (values > high + reach), np.nan, values)


def _winsor_bounds(values: Floats) -> tuple[Floats, Floats]:
    """At least one answer is trimmed at each end, and of yes and no never more."""
    ordered = np.sort(values, axis=0)
    answers = np.count_nonzero(~np.isnan(values), axis=0)
    two_valued = ((values == 0) | (values == 1) | np.isnan(values)).all(axis=0)
    trimmed = np.where(two_valued, 1, np.maximum(1, (answers * WINSORISED_SHARE).astype(int)))
    every = np.arange(values.shape[1])
    return ordered[trimmed, every], ordered[answers - 1 - trimmed, every]


def _robust_scaling(values: Floats) -> Scaling:
    """Winsorise, then clip z: dropping outliers instead would erase every rare "yes"."""
    low, high = _winsor_bounds(values)
    winsorised = values.clip(low, high)
    mean = np.nanmean(winsorised, axis=0)
    scale = np.where(high > low, np.nanstd(winsorised, axis=0), 1)
    low, high = np.maximum(low, mean - MAX_Z * scale), np.minimum(high, mean + MAX_Z * scale)
    return Scaling(low, high, np.nanmean(values.clip(low, high), axis=0), scale)


def _weigh(
    design: Floats, outcome: Floats, *, signs: Floats, supported: int
) -> tuple[list[int], Floats, Floats]:
    """Select among the first `supported` columns by AIC, then weigh all columns together.

    A weight that opposes its column's own correlation with usage would tell a home that its
    dryer saves energy, so that column goes and the selection is made again.
    """
    weights, margins = np.zeros((2, design.shape[1]))
    allowed = list(range(design.shape[1]))
    while True:
        candidates = [column for column in allowed if column < supported]
        selected = [candidates[i] for i in select_forward(design[:, candidates], outcome).columns]
        if not selected:
            return [], weights, margins
        columns = selected + [column for column in allowed if column not in selected]
        regression = _shrunk_regression(design[:, columns], outcome, selected=len(selected))
        opposed = np.array(columns)[regression.params * signs[columns] < 0]
        if not opposed.size:
            weights[columns] = regression.params
            margins[columns] = regression.conf_int()[:, 1] - regression.params
            return selected, weights, margins
        allowed = [column for column in allowed if column not in opposed]


def _shrunk_regression(design: Floats, outcome: Floats, *, selected: int) -> RegressionResults:
    """Ridge regression in which a selected column is shrunk only as far as it is uncertain.

    Leaving the others out altogether would let one changed answer swap terms and move estimates.
    """
    plain = OLS(outcome, design[:, :selected]).fit()
    prior_variance = np.full(design.shape[1], UNSELECTED_SHARE * outcome.var())
    prior_variance[:selected] = np.maximum(plain.params**2, prior_variance[:selected])
    penalty = np.diag(np.sqrt(plain.scale / prior_variance))
    return OLS(np.append(outcome, np.zeros(len(penalty))), np.vstack([design, penalty])).fit()
