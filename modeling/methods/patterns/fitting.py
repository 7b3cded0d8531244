"""From weeks and answers to scores, explanations and guesses."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from common.progress import Progress, equal_parts, part_of
from modeling.methods.patterns.explainers import EXPLAINERS
from modeling.methods.patterns.features import features
from modeling.methods.patterns.folds import CrossFit, sample_by_class
from modeling.methods.patterns.forest import Forests
from modeling.methods.patterns.quality import assess_all
from modeling.methods.patterns.results import PatternFit, Prediction, Skill
from modeling.methods.patterns.salience import high_hours
from modeling.methods.patterns.skill import is_sure, skill_of
from modeling.methods.patterns.weeks import Weeks

FIRST_TREES = 30
TREES = 150
MIN_AUC_TO_GROW = 0.58  # Most questions leave no trace in a curve, and stop here.
MAX_ASSESSED_PER_CLASS = 50
LIVED_IN_KWH = 1  # a day
FLAT_KWH = 0.005


def fit_patterns(
    weeks: Weeks,
    answers: pd.DataFrame,
    *,
    guess: Collection[str] = (),
    seed: int = 0,
    progress: Progress = lambda share: None,
) -> Iterator[PatternFit]:
    """Test whether load curves predict each yes/no answer, and explain those that they do.

    Parameters
    ----------
    weeks
        The homes' hourly usage, from `Weeks.of`.
    answers
        A row for each home that `Weeks.of` was given, in that order, and a column of 1, 0 or NaN
        for each question. Each needs at least five homes with weeks on either side.
    guess
        The columns for which single homes get predictions.
    seed
        Seeds the folds, the forests and the explainers.
    progress
        Called with the share of the work that is done, from 0 to 1.

    Yields
    ------
    PatternFit
        One for each column, in order. Each is computed only when it is asked for.
    """
    week_features, tried = features(weeks.kwh), len(answers.columns)
    for key, report in zip(answers.columns, equal_parts(progress, tried), strict=True):
        report(0)
        fit = Forests.plant(weeks, week_features, answers[key].to_numpy(float), seed)
        # The matrices are small, and idle threads would spin on a core that pages need.
        with threadpool_limits(1, "blas"):
            found = _fit(fit, tried, seed, report, with_guesses=key in guess)
        yield found


def train_and_score(fit: Forests, *, questions_tried: int) -> Skill:
    """Train the forests and return their out-of-fold skill, stopping early if the AUC is low."""
    homes = fit.answered
    for trees in (FIRST_TREES, TREES):
        fit.grow(trees)
        says_yes, scores = fit.answers[homes] == 1, fit.scores(homes)[homes]
        skill = skill_of(says_yes, scores, questions_tried=questions_tried)
        if skill.auc < MIN_AUC_TO_GROW:
            break
    return skill


def _fit(
    fit: Forests, tried: int, seed: int, progress: Progress, *, with_guesses: bool
) -> PatternFit:
    skill = train_and_score(fit, questions_tried=tried)
    if not skill.beats_chance:
        return PatternFit(skill, [], [])
    sample = sample_by_class(fit.answered, fit.answers, MAX_ASSESSED_PER_CLASS, seed)
    qualities = assess_all(fit, sample, seed, part_of(progress, 0.2, 0.6))
    guesses = guesses_of(fit, qualities[0].explainer, seed, part_of(progress, 0.6, 1))
    return PatternFit(skill, qualities, list(guesses) if with_guesses else [])


def guesses_of(
    fit: CrossFit, explainer: str, seed: int, progress: Progress
) -> Iterator[Prediction]:
    """Yield an explained prediction for each home of which the model is sure enough."""
    homes, days = fit.weeks.homes, fit.weeks.typical_days()
    scores = fit.scores(homes)
    # An empty home has no hours to point at. Nor has a flat curve, made up from a total.
    has_shape = (days.sum(axis=1) >= LIVED_IN_KWH) & (np.ptp(days, axis=1) > FLAT_KWH)
    sure = homes[has_shape & is_sure(scores, fit.answers)[homes]]
    high_if_no, high_if_yes = (
        high_hours(days, days[fit.answers[homes] == other]) for other in (1, 0)
    )
    for done, (fold, weeks) in enumerate(fit.out_of_fold(sure)):
        progress(done / len(fit.folds))
        by_week = EXPLAINERS[explainer](fold, weeks.kwh, np.random.default_rng(seed))
        for home, hours in zip(weeks.homes, weeks.by_home(by_week.sum(axis=1)), strict=True):
            score = float(scores[home])
            is_high = (high_if_yes if score >= 0.5 else high_if_no)[homes.searchsorted(home)]
            yield Prediction(
                int(home), score >= 0.5, round(score, 4), hours.round(5).tolist(), is_high.tolist()
            )
