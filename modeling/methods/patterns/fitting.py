"""From weeks and answers to scores, explanations and guesses."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from common.arrays import Floats
from common.progress import Progress, equal_parts, part_of
from modeling.methods.patterns.features import Matrix, features
from modeling.methods.patterns.folds import sample_by_class
from modeling.methods.patterns.forest import Forests
from modeling.methods.patterns.guessing import Answered, guesses_of
from modeling.methods.patterns.quality import assess_all
from modeling.methods.patterns.results import PatternFit, Skill
from modeling.methods.patterns.sketch import sketch
from modeling.methods.patterns.skill import auc_to_beat_chance, skill_of
from modeling.methods.patterns.weeks import Weeks

# Most questions leave no trace in a curve. One is given up unless its sketch, and then its first
# trees, get these shares of the way from a coin's AUC to the one that beats chance.
PROMISING = (0.3, 0.6)
MAX_ASSESSED_PER_CLASS = 50


@dataclass(frozen=True)
class Attempt:
    """How well one question's answers were predicted."""

    skill: Skill
    scores: Floats  # by home, out of fold; NaN for one that gave no answer
    forests: Forests | None  # None if it was given up after the sketch


@dataclass(frozen=True)
class Learner:
    """The weeks and settings that all questions of a study are fitted with."""

    weeks: Weeks
    questions_tried: int = 1  # which the test against chance corrects for
    seed: int = 0

    def attempt(self, answers: Floats) -> Attempt:
        """Try ever larger models on a question, for as long as they are promising."""
        attempts = self._attempts(answers)
        for share in PROMISING:
            attempt = next(attempts)
            needed = auc_to_beat_chance(attempt.skill, questions_tried=self.questions_tried)
            if attempt.skill.auc < 0.5 + share * (min(needed, 1) - 0.5):
                return attempt
        return next(attempts)

    def explain(self, attempt: Attempt, progress: Progress, *, with_guesses: bool) -> PatternFit:
        """Score the explainers of a model that beats chance, and guess with the better one."""
        skill, fit = attempt.skill, attempt.forests
        if fit is None or not skill.beats_chance:
            return PatternFit(skill, [], [])
        sample = sample_by_class(fit.answered, fit.answers, MAX_ASSESSED_PER_CLASS, self.seed)
        # The matrices are small, and idle threads would spin on a core that pages need.
        with threadpool_limits(1, "blas"):
            qualities = assess_all(fit, sample, self.seed, part_of(progress, 0.2, 0.6))
            if not with_guesses:
                return PatternFit(skill, qualities, [])
            explainer, report = qualities[0].explainer, part_of(progress, 0.6, 1)
            guesses = guesses_of(fit, Answered.of(fit), explainer, self.seed, report)
            return PatternFit(skill, qualities, list(guesses))

    def _attempts(self, answers: Floats) -> Iterator[Attempt]:
        sketched = sketch(self.weeks.homes, self._home_features, answers, self.seed)
        yield self._scored(answers, sketched, None)
        for forests in Forests.growing(self.weeks, self._week_features, answers, self.seed):
            yield self._scored(answers, forests.scores(forests.answered), forests)

    def _scored(self, answers: Floats, scores: Floats, forests: Forests | None) -> Attempt:
        known = ~np.isnan(scores)
        skill = skill_of(answers[known] == 1, scores[known], questions_tried=self.questions_tried)
        return Attempt(skill, scores, forests)

    @cached_property
    def _week_features(self) -> Matrix:
        return features(self.weeks.kwh)

    @cached_property
    def _home_features(self) -> Matrix:
        return self.weeks.by_home(self._week_features).astype(np.float32, order="C")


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
    learner = Learner(weeks, len(answers.columns), seed)
    for key, report in zip(answers, equal_parts(progress, len(answers.columns)), strict=True):
        report(0)
        attempt = learner.attempt(answers[key].to_numpy(float))
        yield learner.explain(attempt, report, with_guesses=key in guess)
