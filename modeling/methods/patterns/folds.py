"""Cross-validation by home. No home is ever judged by a model that saw one of its weeks."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import pairwise_distances_argmin
from sklearn.model_selection import StratifiedKFold

from common.arrays import Floats, Indices
from modeling.methods.patterns.features import Matrix
from modeling.methods.patterns.weeks import Curves, Weeks

FOLDS = 5
MAX_TRAINING_HOMES_PER_CLASS = 1000  # bounds the cost, whatever the size of the study


@dataclass(frozen=True)
class Fold(ABC):
    """A model, and the homes that it may score."""

    held_out: Indices  # also the homes that gave no answer, and are most like these

    @abstractmethod
    def votes(self, kwh: Curves) -> Floats:
        """Return each week's probability of yes."""

    @abstractmethod
    def votes_without(self, kwh: Curves, is_kept: Matrix) -> Floats:
        """Return weeks × samples of votes, with the hours not kept set to the average home's."""

    @abstractmethod
    def shap_values(self, kwh: Curves, rng: np.random.Generator) -> Floats:
        """Return weeks × the week's hours: how far each moved the vote toward yes."""


@dataclass(frozen=True)
class CrossFit:
    """One question's models, one for each fold."""

    weeks: Weeks
    answers: Floats  # by home: 1, 0 or NaN
    folds: Sequence[Fold]

    @property
    def answered(self) -> Indices:
        homes = self.weeks.homes
        return homes[~np.isnan(self.answers[homes])]

    def scores(self, homes: Indices) -> Floats:
        """Return each of these homes' mean out-of-fold vote, and NaN for all other homes."""
        scores = np.full(len(self.answers), np.nan)
        for fold, weeks in self.out_of_fold(homes):
            scores[weeks.homes] = weeks.by_home(fold.votes(weeks.kwh))
        return scores

    def out_of_fold(self, homes: Indices) -> Iterator[tuple[Fold, Weeks]]:
        """Yield each fold with the weeks of those of these homes that it holds out."""
        for fold in self.folds:
            if (theirs := np.intersect1d(fold.held_out, homes)).size:
                yield fold, self.weeks.only(theirs)


def split(weeks: Weeks, answers: Floats, seed: int) -> Iterator[tuple[Weeks, Indices]]:
    """Yield each stratified fold's training weeks and held-out homes."""
    homes, days = weeks.homes, weeks.typical_days()
    is_silent = np.isnan(answers[homes])
    nearest = homes[~is_silent][most_alike(days, days[~is_silent])]
    for train, test in answered_folds(homes, answers, seed):
        yield weeks.only(train), np.r_[test, homes[is_silent & np.isin(nearest, test)]]


def answered_folds(homes: Indices, answers: Floats, seed: int) -> Iterator[tuple[Indices, Indices]]:
    """Yield each stratified fold's training and held-out homes, among those that answered."""
    answered = homes[~np.isnan(answers[homes])]
    splits = StratifiedKFold(FOLDS, shuffle=True, random_state=seed)
    for train, test in splits.split(answered, answers[answered]):
        sample = sample_by_class(answered[train], answers, MAX_TRAINING_HOMES_PER_CLASS, seed)
        yield sample, answered[test]


def most_alike(days: Floats, answered_days: Floats) -> Indices:
    """Return the place of the home that answered with which each other home is held out.

    A model remembers the homes that it saw, so a copy of one's readings would be told its answer.
    """
    return pairwise_distances_argmin(days, answered_days)


def sample_by_class(homes: Indices, answers: Floats, most: int, seed: int) -> Indices:
    """Draw up to `most` homes that said no, and as many that said yes."""
    homes = np.random.default_rng(seed).permutation(homes)
    return np.concatenate([homes[answers[homes] == answer][:most] for answer in (0, 1)])


def labels_and_weights(home: Indices, answers: Floats) -> tuple[Indices, Floats]:
    """Return each row's answer and weight. Each home counts once, and each answer half."""
    says_yes = answers[home].astype(np.intp)
    weight = 1 / np.bincount(home)[home]
    weight /= np.bincount(says_yes, weight)[says_yes]
    return says_yes, weight * len(weight) / 2
