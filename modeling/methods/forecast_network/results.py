"""What a test of the network found. It is stored, so keep the names and give new fields a default.

It holds shares only: no amount of energy, and nothing about one home or one day of it.
"""

from dataclasses import dataclass
from enum import StrEnum

from modeling.methods.forecast.results import Method, Score

WINDOW = 14  # days


class Feature(StrEnum):
    """The columns of a window, in order."""

    KWH = "kwh"
    TEMPERATURE = "temperature"
    RADIATION = "radiation"
    GAP = "gap"
    WEEK_SIN = "week_sin"
    WEEK_COS = "week_cos"
    YEAR_SIN = "year_sin"
    YEAR_COS = "year_cos"


class Explainer(StrEnum):
    LIME = "lime"
    SHAP = "shap"
    INTEGRATED_GRADIENTS = "integrated_gradients"
    SALIENCY = "saliency"
    RANDOM = "random"


@dataclass(frozen=True)
class Explanation:
    """What one explainer says of many held-out forecasts, and how good that is.

    Attributes
    ----------
    faithfulness
        How many times further the forecast moves for one of its top cells than for any cell.
    continuity
        The share of the attributions that stays under small noise in the window.
    remainder
        How far the attributions are from adding up, as a share of what they have to explain. None
        for an explainer that makes no such claim.
    table
        Days × features, oldest first: what a value above the usual adds to the forecast, as a share
        of the home's level. A cell that cannot be told from zero is zero. Empty for `RANDOM`.
    """

    explainer: Explainer
    faithfulness: float
    continuity: float
    remainder: float | None
    table: list[list[float]]


@dataclass(frozen=True)
class Difference:
    """The network's error less another method's, with a 95% interval."""

    method: Method
    error: float
    low: float
    high: float


@dataclass(frozen=True)
class Assessment:
    """How the network fared at one target.

    Attributes
    ----------
    backtest
        The model and the plain rules, on the same homes and days.
    error, coverage
        The network's, as in an `Accuracy`.
    own_forecasts
        How many of those forecasts the network made. The model stood in for the others.
    explained
        How many forecasts are behind the explanations.
    """

    backtest: Score
    error: float
    coverage: float
    own_forecasts: int
    differences: list[Difference]
    explained: int
    explanations: list[Explanation]
