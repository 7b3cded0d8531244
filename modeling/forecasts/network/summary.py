"""An assessment of the network in words and tables."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from modeling.forecasts.summary import METHODS, Section
from modeling.methods.forecast_network.results import (
    WINDOW,
    Assessment,
    Explainer,
    Explanation,
    Feature,
)
from modeling.patterns.heatmap import SHADES, Cell

EXPLAINERS = {
    Explainer.LIME: _("LIME"),
    Explainer.SHAP: _("SHAP"),
    Explainer.INTEGRATED_GRADIENTS: _("Integrated Gradients"),
    Explainer.SALIENCY: _("Saliency"),
    Explainer.RANDOM: _("Random"),
}
# A heading that is short enough for a phone, and what it stands for.
FEATURES = {
    Feature.KWH: (_("kWh"), _("The day's use or export")),
    Feature.TEMPERATURE: (_("°C"), _("Temperature")),
    Feature.RADIATION: (pgettext_lazy("sunshine", "Sun"), _("Radiation")),
    Feature.GAP: (_("Gap"), _("No reading that day")),
    Feature.WEEK_SIN: (_("Wk sin"), _("Sine of the weekday")),
    Feature.WEEK_COS: (_("Wk cos"), _("Cosine of the weekday")),
    Feature.YEAR_SIN: (_("Yr sin"), _("Sine of the time of year")),
    Feature.YEAR_COS: (_("Yr cos"), _("Cosine of the time of year")),
}


class Comparison(NamedTuple):
    """The network's error less another method's: its 95% interval, in points."""

    name: str
    low: float
    high: float


@dataclass(frozen=True)
class Table:
    """One explainer's scores, and its days × features."""

    explanation: Explanation

    @property
    def name(self) -> str:
        return str(EXPLAINERS[self.explanation.explainer])

    @property
    def rows(self) -> list[tuple[int, list[Cell]]]:
        """Return how many days back each row is, and its cells. The newest comes first."""
        points = (100 * np.array(self.explanation.table[::-1])).round(1)
        # By the root, or yesterday's kWh would leave every other cell blank.
        depth = np.ceil(SHADES * np.sqrt(abs(points) / (abs(points).max() or 1)))
        shades = (np.sign(points) * depth).astype(int).tolist()
        days = zip(range(1, WINDOW + 1), points.tolist(), shades, strict=True)
        return [(back, [*map(Cell, row, shade)]) for back, row, shade in days]


@dataclass(frozen=True)
class Report:
    """What the page says about the network for one target."""

    assessment: Assessment

    @property
    def section(self) -> Section:
        return Section(self.assessment.backtest, self.assessment)

    @property
    def comparisons(self) -> list[Comparison]:
        return [
            Comparison(str(METHODS[each.method]), 100 * each.low, 100 * each.high)
            for each in self.assessment.differences
        ]

    @property
    def tables(self) -> list[Table]:
        return [Table(each) for each in self.assessment.explanations]
