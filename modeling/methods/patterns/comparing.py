"""The forest beside the neural networks, on the same folds. It needs the extra `neural`."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from common.arrays import Floats
from common.progress import Progress, part_of
from modeling.methods.patterns.features import features
from modeling.methods.patterns.fitting import guesses_of, train_and_score
from modeling.methods.patterns.folds import CrossFit, sample_by_class
from modeling.methods.patterns.forest import Forests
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
    """A question's scores, with the trained models."""

    scores: Compared
    fits: dict[Model, CrossFit]

    def guesses(self, model: Model, seed: int, progress: Progress) -> list[Prediction]:
        """Return the guesses of a model that beats chance, by its better explainer."""
        explainer = self.scores.models[model].qualities[0].explainer
        return list(guesses_of(self.fits[model], explainer, seed, progress))


def compare(
    weeks: Weeks,
    answers: Floats,
    training: Training,
    *,
    networks: Collection[Model] = NETWORKS,
    questions_tried: int = 1,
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
    progress
        Called with the share of the work that is done, from 0 to 1.
    """
    forests = Forests.plant(weeks, features(weeks.kwh), answers, training.seed)
    train_and_score(forests, questions_tried=questions_tried)
    homes, fits, models = forests.answered, dict[Model, CrossFit](), {}
    says_yes, by_forest = answers[homes] == 1, forests.scores(homes)[homes]
    assessed = sample_by_class(homes, answers, ASSESSED_PER_CLASS, training.seed)
    for model in (Model.FOREST, *networks):
        report = part_of(progress, *SHARES[model])
        fit: CrossFit = forests
        if model != Model.FOREST:
            fit = train_networks(
                model, weeks, answers, training, part_of(report, 0, TRAINING_SHARE)
            )
        scores = fit.scores(homes)[homes]
        skill, qualities = skill_of(says_yes, scores, questions_tried=questions_tried), []
        if skill.beats_chance:
            recent = replace(fit, weeks=weeks.newest(MIN_WEEKS))
            qualities = assess_all(
                recent, assessed, training.seed, part_of(report, TRAINING_SHARE, 1)
            )
        accuracy = share_interval(skill.accuracy, skill.homes)
        gain = gain_interval(says_yes, scores, by_forest)
        fits[model], models[model] = fit, ModelScores(skill, accuracy, gain, qualities)
    return Comparison(Compared(len(weeks.only(homes).home), models), fits)
