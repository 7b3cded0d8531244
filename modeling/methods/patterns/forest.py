"""Cross-validated random forests on each week's features."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from common.arrays import Floats
from modeling.methods.patterns.features import CENTRES, Matrix, deviations, features, measures
from modeling.methods.patterns.folds import CrossFit, Fold, labels_and_weights, split
from modeling.methods.patterns.trees import Trees
from modeling.methods.patterns.weeks import Curves, Weeks

FIRST_TREES, TREES = 30, 150
# These bound a forest's cost, to grow and to explain, whatever the size of the study.
MAX_WEEKS_FOR_A_TREE = 1500
MAX_LEAVES = 48
WEEKS_FOR_THE_BASELINE = 1000


@dataclass(frozen=True)
class ForestFold(Fold):
    trees: Trees
    baseline: Matrix  # each measure's mean in each hour of the week, among the training homes

    def votes(self, kwh: Curves) -> Floats:
        return self.trees.votes(features(kwh))

    def votes_without(self, kwh: Curves, is_kept: Matrix) -> Floats:
        replaced = (1 - is_kept) @ deviations(kwh, self.baseline).transpose(0, 2, 1)
        neighbours = (features(kwh)[:, None] - replaced).reshape(len(kwh) * len(is_kept), -1)
        return self.trees.votes(neighbours).reshape(len(kwh), -1)

    def shap_values(self, kwh: Curves, rng: np.random.Generator) -> Floats:
        """Attribute by TreeSHAP, sharing a feature's value among the hours that made it unusual."""
        values = self.trees.shap_values(features(kwh))
        added = deviations(kwh, self.baseline)
        pushes = np.maximum(added * np.sign(added.sum(axis=-1, keepdims=True)), 0)
        is_usual = ~pushes.any(axis=-1, keepdims=True)
        pushes += is_usual * CENTRES * ~np.isnan(kwh).reshape(len(kwh), 1, -1)
        return np.einsum("wf,wfh->wh", values / pushes.sum(axis=-1), pushes)


@dataclass(frozen=True)
class Forests(CrossFit):
    """One question's forests, one for each fold."""

    folds: Sequence[ForestFold]

    @classmethod
    def growing(
        cls, weeks: Weeks, week_features: Matrix, answers: Floats, seed: int
    ) -> Iterator[Self]:
        """Yield the forests with their first trees, and then with all."""
        planted = [
            (train, held_out, _baseline(train.kwh), _forest(seed))
            for train, held_out in split(weeks, answers, seed)
        ]
        for trees in (FIRST_TREES, TREES):
            folds = []
            for train, held_out, baseline, forest in planted:
                theirs = week_features[np.isin(weeks.home, train.homes)]
                size = min(len(theirs), MAX_WEEKS_FOR_A_TREE)
                forest.set_params(n_estimators=trees, max_samples=size)
                forest.fit(theirs, *labels_and_weights(train.home, answers))
                folds.append(ForestFold(held_out, Trees.of(forest.estimators_), baseline))
            yield cls(weeks, answers, folds)


def _forest(seed: int) -> RandomForestClassifier:
    return RandomForestClassifier(
        min_samples_leaf=3, max_leaf_nodes=MAX_LEAVES, warm_start=True, n_jobs=-1, random_state=seed
    )


def _baseline(kwh: Curves) -> Matrix:
    step = -(-len(kwh) // WEEKS_FOR_THE_BASELINE)
    measured = np.ma.masked_invalid(measures(kwh[::step]))
    return measured.mean(axis=0).filled(measured.mean(axis=(0, 2))[:, None]).astype(np.float32)
