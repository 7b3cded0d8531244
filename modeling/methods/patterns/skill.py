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
    null_error = ERROR_INFLATION * np.sqrt((yes + no + 1) / (12 * yes * no))
    p = min(1.0, questions_tried * float(stats.norm.sf((auc - 0.5) / null_error)))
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


def is_sure(scores: Floats, answers: Floats) -> Flags:
    """Say for each home whether its calibrated score is right at least three times in four.

    The calibration is Platt's, on the homes that answered. The models weigh both answers alike, so
    a common answer alone never makes a guess.
    """
    logits = special.logit(np.nan_to_num(scores, nan=0.5).clip(0.01, 0.99))[:, None]
    known = ~np.isnan(scores + answers)
    chance_of_yes = (
        LogisticRegression().fit(logits[known], answers[known]).predict_proba(logits)[:, 1]
    )
    is_sure_of_yes = (scores >= 0.5) & (chance_of_yes >= MIN_CONFIDENCE)
    return is_sure_of_yes | ((scores < 0.5) & (1 - chance_of_yes >= MIN_CONFIDENCE))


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
