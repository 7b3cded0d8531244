"""Scoring an explainer: faithfulness, stability and continuity."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from common.arrays import Flags, Floats, Indices
from common.progress import Progress, equal_parts
from modeling.methods.patterns.explainers import EXPLAINERS
from modeling.methods.patterns.folds import CrossFit, Fold
from modeling.methods.patterns.results import AS_FAITHFUL, Interval, Quality
from modeling.methods.patterns.skill import share_interval
from modeling.methods.patterns.weeks import Curves, Weeks

TOP_HOURS = 3
RANDOM_DRAWS = 10
NOISE_SD = 0.05
RESAMPLES = 1000


def assess_all(fit: CrossFit, homes: Indices, seed: int, progress: Progress) -> list[Quality]:
    """Score each explainer on these homes, and return the better one first."""
    parts = zip(EXPLAINERS, equal_parts(progress, len(EXPLAINERS)), strict=True)
    return best_first([assess(name, fit, homes, seed, report) for name, report in parts])


def assess(explainer: str, fit: CrossFit, homes: Indices, seed: int, progress: Progress) -> Quality:
    """Score an explainer on these homes, each with the model that holds it out."""
    found = []
    for done, (fold, weeks) in enumerate(fit.out_of_fold(homes)):
        progress(done / len(fit.folds))
        found.append(_measure(explainer, fold, weeks, seed))
    measured, tables = zip(*found, strict=True)
    by_home, table = pd.concat(measured), np.vstack(tables)
    says_yes = fit.answers[by_home.index] == 1
    return Quality(
        explainer,
        len(by_home),
        **{str(name): float(mean) for name, mean in by_home.mean().items()},
        table=(table[says_yes].mean(axis=0) - table[~says_yes].mean(axis=0)).round(6).tolist(),
        intervals=_intervals(by_home, seed),
    )


def best_first(qualities: Sequence[Quality]) -> list[Quality]:
    """Sort explainers by faithfulness, and by stability and continuity in a close race.

    Steadiness is no virtue in a wrong explanation.
    """
    enough = AS_FAITHFUL * max(each.faithfulness for each in qualities)
    return sorted(
        qualities,
        key=lambda each: (each.faithfulness >= enough, each.stability + each.continuity),
        reverse=True,
    )


def mirrored(weeks: Weeks, hours: Flags) -> Curves:
    """Return the weeks with each home's chosen hours reflected about its mean, down to zero."""
    place = weeks.homes.searchsorted(weeks.home)
    mean = weeks.typical_days().mean(axis=1)[place, None, None]
    kwh = np.where(hours[place, None], np.maximum(2 * mean - weeks.kwh, 0), weeks.kwh)
    return kwh.astype(np.float32)


def stability(toward_its_class: Floats, has_day: Flags) -> float:
    """Return the share of top hours that two days have in common, which is 1/8 by chance.

    The days are from different weeks, since those of one week share a single prediction.
    """
    tops = (_top(toward_its_class) * has_day[..., None]).sum(axis=1)  # weeks × hours
    days = has_day.sum(axis=1)
    shared = (tops.sum(axis=0) ** 2).sum() - (tops**2).sum()
    return float(shared / (days.sum() ** 2 - (days**2).sum()) / TOP_HOURS)


def _measure(explainer: str, fold: Fold, weeks: Weeks, seed: int) -> tuple[pd.DataFrame, Floats]:
    """Return each home's quality scores, and its attributions by day and hour."""
    explain, rng = EXPLAINERS[explainer], np.random.default_rng([seed, *weeks.homes[:1]])
    noisy = weeks.kwh * rng.lognormal(0, NOISE_SD, weeks.kwh.shape).astype(np.float32)
    by_week, if_noisy = (
        explain(fold, kwh, np.random.default_rng(seed)) for kwh in (weeks.kwh, noisy)
    )
    hours, noisy_hours = (weeks.by_home(each.sum(axis=1)) for each in (by_week, if_noisy))

    score = weeks.by_home(fold.votes(weeks.kwh))
    side = np.where(score >= 0.5, 1, -1)
    choices = _top(np.vstack([[side[:, None] * hours], rng.random((RANDOM_DRAWS, *hours.shape))]))
    votes = fold.votes(np.vstack([mirrored(weeks, chosen) for chosen in choices]))
    moved = weeks.by_home(votes.reshape(len(choices), -1).T).T
    top, random = moved[0], moved[1:]

    has_day = ~np.isnan(weeks.kwh[..., 0])
    size = (abs(hours) + abs(noisy_hours)).sum(axis=1)
    scores = {
        "moved_by_top": abs(top - score),
        "moved_by_random": abs(random - score).mean(axis=0),
        "flipped_by_top": (top >= 0.5) != (score >= 0.5),
        "flipped_by_random": ((random >= 0.5) != (score >= 0.5)).mean(axis=0),
        "stability": [
            stability(way * by_week[weeks.home == home], has_day[weeks.home == home])
            for home, way in zip(weeks.homes, side, strict=True)
        ],
        "continuity": 1 - abs(hours - noisy_hours).sum(axis=1) / np.maximum(size, 1e-12),
    }
    return pd.DataFrame(scores, weeks.homes), weeks.by_home(by_week)


def _intervals(by_home: pd.DataFrame, seed: int) -> dict[str, Interval]:
    """Return each score's 95% interval, from resampling the homes."""
    drawn = np.random.default_rng(seed).integers(len(by_home), size=(RESAMPLES, len(by_home)))
    means = pd.DataFrame(by_home.to_numpy(float)[drawn].mean(axis=1), columns=by_home.columns)
    means["faithfulness"] = means.moved_by_top / means.moved_by_random.clip(lower=1e-6)
    ends = means[["faithfulness", "stability", "continuity"]].quantile([0.025, 0.975])
    flipped = share_interval(by_home.flipped_by_top.mean(), len(by_home))
    return {str(name): (low, high) for name, (low, high) in ends.items()} | {
        "flipped_by_top": flipped
    }


def _top(by_hour: Floats) -> Flags:
    return (-by_hour).argsort(axis=-1, kind="stable").argsort(axis=-1) < TOP_HOURS
