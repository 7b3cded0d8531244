"""Whether a model beats chance, and for which homes it is sure enough to guess."""

import numpy as np
from scipy import special, stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from common.arrays import Flags, Floats
from modeling.methods.patterns.results import Interval, Skill

MIN_AUC = 0.65
ALPHA = 0.01
# The folds learn from each other's homes, so a cross-validated AUC strays further by chance
# than the Mann-Whitney statistic does: 1.4 times as far, on shuffled answers.
ERROR_INFLATION = 1.5
MIN_CONFIDENCE = 0.75


def skill_of(says_yes: Flags, scores: Floats, *, questions_tried: int) -> Skill:
    """Score out-of-fold predictions by their AUC, and test it against chance."""
    yes, no = int(says_yes.sum()), int((~says_yes).sum())
    auc = float(roc_auc_score(says_yes, scores))
    p = min(1.0, questions_tried * float(stats.norm.sf((auc - 0.5) / _null_error(yes, no))))
    margin = _margin(_placements(says_yes, scores))
    return Skill(
        yes,
        no,
        auc,
        auc_low=max(0.0, auc - margin),
        auc_high=min(1.0, auc + margin),
        accuracy=float(np.mean((scores >= 0.5) == says_yes)),
        p=p,
        beats_chance=auc >= MIN_AUC and p < ALPHA,
    )


def auc_to_beat_chance(skill: Skill, *, questions_tried: int) -> float:
    """Return the least AUC that would beat chance on these homes. With few, it is above 1."""
    errors = float(stats.norm.isf(ALPHA / questions_tried))
    return max(MIN_AUC, 0.5 + errors * _null_error(skill.yes_homes, skill.no_homes))


def gain_interval(says_yes: Flags, scores: Floats, others: Floats) -> Interval:
    """Return the 95% interval of one model's AUC less another's, by DeLong's paired test."""
    pairs = zip(_placements(says_yes, scores), _placements(says_yes, others), strict=True)
    differences = [own - other for own, other in pairs]
    gain, margin = float(differences[0].mean()), _margin(differences)
    return gain - margin, gain + margin


def share_interval(share: float, homes: int) -> Interval:
    """Return Wilson's 95% interval."""
    low, high = stats.binomtest(round(share * homes), homes).proportion_ci(method="wilson")
    return float(low), float(high)


def calibration_of(says_yes: Flags, scores: Floats) -> Floats:
    """Return the slope and intercept of Platt's calibration, on the homes that answered."""
    fit = LogisticRegression().fit(_logits(scores)[:, None], says_yes)
    return np.r_[fit.coef_[0], fit.intercept_]


def is_sure(scores: Floats, calibration: Floats) -> Flags:
    """Say for each score whether, once calibrated, it is right at least three times in four.

    The models weigh both answers alike, so a common answer alone never makes a guess.
    """
    chance_of_yes = special.expit(np.polyval(calibration, _logits(scores)))
    is_sure_of_yes = (scores >= 0.5) & (chance_of_yes >= MIN_CONFIDENCE)
    return is_sure_of_yes | ((scores < 0.5) & (1 - chance_of_yes >= MIN_CONFIDENCE))


def _logits(scores: Floats) -> Floats:
    return special.logit(scores.clip(0.01, 0.99))


def _null_error(yes: int, no: int) -> float:
    return float(ERROR_INFLATION * np.sqrt((yes + no + 1) / (12 * yes * no)))


def _placements(says_yes: Flags, scores: Floats) -> list[Floats]:
    """Return, for the yes and the no homes, the share of the other side that each is above."""
    ranks = stats.rankdata(scores)
    return [
        (ranks[side] - stats.rankdata(scores[side])) / (~side).sum()
        for side in (says_yes, ~says_yes)
    ]


def _margin(placements: list[Floats]) -> float:
    """Return half of the 95% interval of an AUC, from DeLong's standard error."""
    variance = sum(np.var(side, ddof=1) / len(side) for side in placements)
    return float(1.96 * ERROR_INFLATION * np.sqrt(variance))
