"""What is kept of a fit: plain numbers."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

AS_FAITHFUL = 0.9  # of another's faithfulness

Interval = tuple[float, float]


@dataclass(frozen=True)
class Skill:
    """How well a model predicts an answer, from one out-of-fold score for each home.

    Attributes
    ----------
    yes_homes, no_homes
        The homes that gave each answer.
    auc, auc_low, auc_high
        The area under the ROC curve, with DeLong's 95% interval widened for cross-validation.
    accuracy
        The share of homes classed rightly at a threshold of 0.5.
    p
        The chance of an AUC this high, Bonferroni-corrected for the questions tried.
    beats_chance
        Whether the AUC is at least 0.65, and `p` under 0.01.
    """

    yes_homes: int
    no_homes: int
    auc: float
    auc_low: float
    auc_high: float
    accuracy: float
    p: float
    beats_chance: bool

    @property
    def homes(self) -> int:
        return self.yes_homes + self.no_homes

    @property
    def auc_interval(self) -> Interval:
        return self.auc_low, self.auc_high

    @property
    def commoner_answer(self) -> float:
        """Return the accuracy of always guessing the commoner answer."""
        return max(self.yes_homes, self.no_homes) / self.homes


@dataclass(frozen=True)
class Quality:
    """How good one explainer is, on a sample of the homes that answered.

    Attributes
    ----------
    explainer, homes
        "shap" or "lime", and the size of the sample.
    moved_by_top, moved_by_random
        The mean change in a home's score when its three most salient hours, or three random
        ones, are reflected about its mean.
    flipped_by_top, flipped_by_random
        The share of homes that are then classed the other way.
    stability
        The share of top hours that days of different weeks have in common.
    continuity
        From 0 to 1, how little the attributions change under 5% noise.
    table
        Days × hours: the mean attributions of homes that said yes, less those that said no.
    intervals
        The 95% intervals of `faithfulness`, `flipped_by_top`, `stability` and `continuity`.
    """

    explainer: str
    homes: int
    moved_by_top: float
    moved_by_random: float
    flipped_by_top: float
    flipped_by_random: float
    stability: float
    continuity: float
    table: list[list[float]]
    intervals: dict[str, Interval] = field(default_factory=dict)

    @property
    def faithfulness(self) -> float:
        """Return how many times further the salient hours move a score than random ones do."""
        return self.moved_by_top / max(self.moved_by_random, 1e-6)


@dataclass(frozen=True)
class Prediction:
    """The guess for one home.

    Attributes
    ----------
    home
        Its row in the answers.
    says_yes, score
        The guess, and the mean vote behind it, from 0 for no to 1 for yes.
    hours
        What each hour of the day added to the score.
    is_high
        For each hour, whether it uses more than the homes that gave the other answer.
    """

    home: int
    says_yes: bool
    score: float
    hours: list[float]
    is_high: list[bool]


class PatternFit(NamedTuple):
    """What `fit_patterns` found for one question.

    Attributes
    ----------
    skill
        How well the answer is predicted.
    qualities
        Each explainer's scores, with the one that is used first. Empty unless it beats chance.
    guesses
        One for each home of which the model is sure enough, if guesses were asked for.
    """

    skill: Skill
    qualities: list[Quality]
    guesses: list[Prediction]


class Model(StrEnum):
    FOREST = "forest"
    CNN = "cnn"
    INCEPTION_TIME = "inception_time"


@dataclass(frozen=True)
class Training:
    """InceptionTime's number of networks and epochs, and the seed of all models."""

    ensemble_size: int = 1
    epochs: int = 8
    seed: int = 0


@dataclass(frozen=True)
class ModelScores:
    """One model's part in a comparison.

    Attributes
    ----------
    skill, accuracy_interval
        How well it predicts the answer, and Wilson's 95% interval of its accuracy.
    gain_interval
        The 95% interval of its AUC less the forest's, on the same homes.
    qualities
        Each explainer's scores, with the better one first. Empty unless it beats chance.
    """

    skill: Skill
    accuracy_interval: Interval
    gain_interval: Interval
    qualities: list[Quality]

    @property
    def gain(self) -> float:
        return sum(self.gain_interval) / 2


@dataclass(frozen=True)
class Compared:
    """The models of one question, on the same folds."""

    weeks: int  # of the homes that answered
    models: dict[Model, ModelScores]

    def is_clearly_better(self, network: Model) -> bool:
        scores = self.models[network]
        return scores.skill.beats_chance and scores.gain_interval[0] > 0

    def is_as_faithful(self, network: Model) -> bool:
        """Say whether its explanation beats random hours, and by nearly as much as the forest's."""
        own, forest = (self.models[each].qualities for each in (network, Model.FOREST))
        to_match = AS_FAITHFUL * forest[0].faithfulness if forest else 0
        return (
            bool(own)
            and own[0].faithfulness >= to_match
            and own[0].intervals["faithfulness"][0] > 1
        )

    def may_serve(self, network: Model) -> bool:
        return self.is_clearly_better(network) and self.is_as_faithful(network)

    def may_go_on_serving(self, network: Model) -> bool:
        """Ask for less than `may_serve`, or chance would soon end any network's turn."""
        own, forest = (self.models[each].skill for each in (network, Model.FOREST))
        return own.beats_chance and own.auc >= forest.auc and self.is_as_faithful(network)
