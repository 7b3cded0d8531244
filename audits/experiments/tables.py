"""An experiment's results, laid out and labelled for the analyst's page."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from audits.experiments.options import ATTRIBUTES
from modeling.methods.feedback.results import Conjoint, Estimate, Gap, Memory

MEASURES = {
    "right": _("Right answers, of 3"),
    "dont_know": _("“I don't know”, of 3"),
    "understanding": _("Understanding, 1 to 6"),
    "effort": _("Effort, 1 to 7"),
    "reading_seconds": _("Reading time, log seconds"),
    "answer_seconds": _("Answer time, log seconds"),
}
GAPS = {
    Gap.CONFOUNDED: _("Some levels were too rarely shown to tell them from others."),
    Gap.SEPARATED: _("Some options were always or never chosen, so odds ratios are missing."),
    Gap.NO_SPREAD: _("The choices are too few or too alike for some intervals."),
}


def of_conjoint(conjoint: Conjoint) -> dict[str, Any]:
    """Return each attribute's rows, and the reasons for any figures that are missing."""
    attributes = []
    for attribute, (title, labels) in ATTRIBUTES.items():
        has_winner = len(conjoint.leaders(attribute)) == 1
        rows = [
            {
                "label": labels[level.name],
                "points": _in_points(level.effect),
                "odds_ratio": level.odds_ratio,
                "is_preferred": has_winner and level.is_leading,
            }
            for level in conjoint.levels
            if level.attribute == attribute
        ]
        attributes.append((title, rows))
    found = {level.gap for level in conjoint.levels}
    return {"attributes": attributes, "gaps": [GAPS[gap] for gap in GAPS if gap in found]}


def of_memory(memory: Memory) -> list[tuple[Any, Any]]:
    """Return each measure's title and regression, with what people got right first."""
    regressions = {each.measure: each for each in memory.regressions}
    return [(title, regressions[measure]) for measure, title in MEASURES.items()]


def _in_points(chance: Estimate | None) -> Estimate | None:
    if chance is None:
        return None
    low, high = (None if end is None else 100 * end for end in (chance.low, chance.high))
    return Estimate(100 * chance.value, low=low, high=high)
