"""Cross-validated random forests on each week's features."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import shap
from sklearn.ensemble import RandomForestClassifier

from common.arrays import Floats
from modeling.methods.patterns.features import CENTRES, Matrix, deviations, features, measures
from modeling.methods.patterns.folds import CrossFit, Fold, labels_and_weights, split
from modeling.methods.patterns.weeks import Curves, Weeks

# These bound a forest's cost, to grow and to explain, whatever the size of the study.
MAX_WEEKS_FOR_A_TREE = 1500
MAX_LEAVES = 48
WEEKS_FOR_THE_BASELINE = 1000


@dataclass(frozen=True)
class ForestFold(Fold):
    forest: RandomForestClassifier

    def votes(self, kwh: Curves) -> Floats:
        return self.forest.predict_proba(features(kwh))[:, 1]

    def votes_without(self, kwh: Curves, is_kept: Matrix) -> Floats:
        replaced = (1 - is_kept) @ deviations(kwh, self.baseline).transpose(0, 2, 1)
        neighbours = (features(kwh)[:, None] - replaced).reshape(len(kwh) * len(is_kept), -1)
        return self.forest.predict_proba(neighbours)[:, 1].reshape(len(kwh), -1)

    def shap_values(self, kwh: Curves, rng: np.random.Generator) -> Floats:
        """Attribute by TreeSHAP, sharing a feature's value among the hours that made it unusual."""
        values = self._explainer.shap_values(features(kwh), check_additivity=True)[..., 1]
        added = deviations(kwh, self.baseline)
        pushes = np.maximum(added * np.sign(added.sum(axis=-1, keepdims=True)), 0)
        is_usual = ~pushes.any(axis=-1, keepdims=True)
        pushes += is_usual * CENTRES * ~np.isnan(kwh).reshape(len(kwh), 1, -1)
        return np.einsum("wf,wfh->wh", values / pushes.sum(axis=-1), pushes)

    @cached_property
    def baseline(self) -> Matrix:
        """Return each measure's mean in each hour of the week, among the training homes."""
        step = -(-len(self.train.kwh) // WEEKS_FOR_THE_BASELINE)
        measured = np.ma.masked_invalid(measures(self.train.kwh[::step]))
        return measured.mean(axis=0).filled(measured.mean(axis=(0, 2))[:, None]).astype(np.float32)

    @cached_property
    def _explainer(self) -> shap.TreeExplainer:
        return shap.TreeExplainer(self.forest)


@dataclass(frozen=True)
class Forests(CrossFit):
    """One question's forests, one for each fold."""

    folds: Sequence[ForestFold]
    week_features: Matrix

    @classmethod
    def plant(cls, weeks: Weeks, week_features: Matrix, answers: Floats, seed: int) -> Self:
        """Split the homes into folds. The forests have no trees yet."""
        folds = [ForestFold(*each, _forest(seed)) for each in split(weeks, answers, seed)]
        return cls(weeks, answers, folds, week_features)

    def grow(self, trees: int) -> None:
        """Train each forest up to this many trees. Steps give the same trees as one go."""
        for fold in self.folds:
            says_yes, weight = labels_and_weights(fold.train, self.answers)
            theirs = self.week_features[np.isin(self.weeks.home, fold.train.homes)]
            size = min(len(says_yes), MAX_WEEKS_FOR_A_TREE)
            fold.forest.set_params(n_estimators=trees, max_samples=size, n_jobs=-1)
            fold.forest.fit(theirs, says_yes, weight)
            # Threads would add up the trees' votes in any order, and so change the last digits.
            fold.forest.set_params(n_jobs=1)


def _forest(seed: int) -> RandomForestClassifier:
    return RandomForestClassifier(
        min_samples_leaf=3, max_leaf_nodes=MAX_LEAVES, warm_start=True, random_state=seed
    )
