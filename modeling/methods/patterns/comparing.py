"""The forest beside the neural networks, on the same folds. It needs the extra `neural`."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from common.arrays import Floats
from common.progress import Progress, part_of
from modeling.methods.patterns.fitting import Attempt, Learner
from modeling.methods.patterns.folds import CrossFit, sample_by_class
from modeling.methods.patterns.guessing import Answered, guesses_of
from modeling.methods.patterns.networks import train_networks
from modeling.methods.patterns.quality import assess_all
from modeling.methods.patterns.results import Compared, Model, ModelScores, Prediction, Training
from modeling.methods.patterns.skill import gain_interval, share_interval, skill_of
from modeling.methods.patterns.weeks import MIN_WEEKS, Weeks

NETWORKS = (Model.CNN, Model.INCEPTION_TIME)
# The paper's 50 homes. Explaining one week takes InceptionTime as long as training on a hundred.
ASSESSED_PER_CLASS = 25
# Where each model's work begins and ends, in shares of the whole.
SHARES = {Model.FOREST: (0, 0.02), Model.CNN: (0.02, 0.06), Model.INCEPTION_TIME: (0.06, 1)}
TRAINING_SHARE = 0.6


@dataclass(frozen=True)
class Comparison:
    """A question's scores, with the trained models that beat chance."""

    scores: Compared
    fits: dict[Model, CrossFit]

    def guesses(self, model: Model, seed: int, progress: Progress) -> list[Prediction]:
        """Return the guesses of a model that beats chance, by its better explainer."""
        explainer = self.scores.models[model].qualities[0].explainer
        fit = self.fits[model]
        return list(guesses_of(fit, Answered.of(fit), explainer, seed, progress))


def compare(
    weeks: Weeks,
    answers: Floats,
    training: Training,
    *,
    networks: Collection[Model] = NETWORKS,
    questions_tried: int = 1,
    forest: Attempt | None = None,
    progress: Progress = lambda share: None,
) -> Comparison:
    """Train the forest and the networks on one question, and score them and their explainers.

    Parameters
    ----------
    weeks
        The homes' hourly usage, from `Weeks.of`.
    answers
        1, 0 or NaN for each home that `Weeks.of` was given.
    training
        InceptionTime's size and epochs, and the seed.
    networks
        Which to train beside the forest.
    questions_tried
        How many questions the test against chance corrects for.
    forest
        The forest's attempt on the same weeks, answers and seed, if it has been made.
    progress
        Called with the share of the work that is done, from 0 to 1.
    """
    forest = forest or Learner(weeks, questions_tried, training.seed).attempt(answers)
    homes, fits, models = np.flatnonzero(~np.isnan(forest.scores)), dict[Model, CrossFit](), {}
    says_yes, by_forest = answers[homes] == 1, forest.scores[homes]
    assessed = sample_by_class(homes, answers, ASSESSED_PER_CLASS, training.seed)
    for model in (Model.FOREST, *networks):
        report = part_of(progress, *SHARES[model])
        fit: CrossFit | None = forest.forests
        if model != Model.FOREST:
            fit = train_networks(
                model, weeks, answers, training, part_of(report, 0, TRAINING_SHARE)
            )
        scores = fit.scores(homes)[homes] if fit else by_forest
        skill, qualities = skill_of(says_yes, scores, questions_tried=questions_tried), []
        if fit and skill.beats_chance:
            fits[model] = fit
            recent = replace(fit, weeks=weeks.newest(MIN_WEEKS))
            qualities = assess_all(
                recent, assessed, training.seed, part_of(report, TRAINING_SHARE, 1)
            )
        accuracy = share_interval(skill.accuracy, skill.homes)
        gain = gain_interval(says_yes, scores, by_forest)
        models[model] = ModelScores(skill, accuracy, gain, qualities)
    return Comparison(Compared(len(weeks.only(homes).home), models), fits)
