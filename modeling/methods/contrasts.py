"""A supported question as anyone can read it: two groups of homes, and what each uses."""

from dataclasses import dataclass

import numpy as np

from households import privacy
from meters.usage import OUTCOME_DAYS
from modeling.methods.model import AuditModel, Term
from modeling.methods.survey import Flags, Floats, Survey


@dataclass(frozen=True)
class Contrast:
    """The homes that chose an option, or answered at least so much, against the others."""

    question: str
    answer: float
    others_answer: float | None  # if they all gave the same one
    kwh: float
    others_kwh: float
    homes: int  # in both groups, rounded down


def contrasts(survey: Survey, model: AuditModel) -> list[Contrast]:
    """One for each supported question that passes the privacy gate, the widest gap first."""
    drawn = [_contrast(survey, term) for term in model.terms if term.supported_sign]
    widest: dict[str, Contrast] = {}
    for each in sorted(filter(None, drawn), key=lambda each: -abs(each.kwh - each.others_kwh)):
        widest.setdefault(each.question, each)
    return list(widest.values())


def _contrast(survey: Survey, term: Term) -> Contrast | None:
    values = survey.answers[term.question].to_numpy(float)
    values, usage = values[~np.isnan(values)], survey.usage[~np.isnan(values)]
    answer = _evenest_cut(values) if term.option is None else float(term.option)
    inside: Flags = values >= answer if term.option is None else values == answer
    group, others = (
        privacy.Group.admit(usage[homes], days=OUTCOME_DAYS) for homes in (inside, ~inside)
    )
    if group is None or others is None:
        return None
    kwh, others_kwh = _rounded(group.kwh.mean()), _rounded(others.kwh.mean())
    # The test goes by ranks. Means that say otherwise would show what was not found.
    if np.sign(kwh - others_kwh) != term.supported_sign:
        return None
    others_answer = float(values[~inside][0]) if np.ptp(values[~inside]) == 0 else None
    homes = privacy.blurred_count(len(usage))
    return Contrast(term.question, answer, others_answer, kwh, others_kwh, homes)


def _evenest_cut(values: Floats) -> float:
    """It depends on the answers alone, so it is not picked to flatter the gap."""
    levels, counts = np.unique(values, return_counts=True)
    below = counts.cumsum() - counts
    return float(levels[1 + np.abs(below[1:] - len(values) / 2).argmin()])


def _rounded(kwh: float) -> float:
    """Coarsely, or a change in an average would give away the home that caused it."""
    return float(round(kwh, -1 if kwh >= 100 else 0))
