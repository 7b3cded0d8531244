"""A quick look at a question: a few random trees on each home's average week."""

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

from common.arrays import Floats, Indices
from modeling.methods.patterns.features import Matrix
from modeling.methods.patterns.folds import answered_folds, labels_and_weights

TREES = 30
MIN_HOMES_IN_A_LEAF = 3


def sketch(homes: Indices, described: Matrix, answers: Floats, seed: int) -> Floats:
    """Return an out-of-fold score for each home that answered, and NaN for all others.

    `described` has a row for each of `homes`. The folds are those of the full forests.
    """
    scores, rng = np.full(len(answers), np.nan), np.random.RandomState(seed)
    for train, test in answered_folds(homes, answers, seed):
        known, unseen = (described[homes.searchsorted(each)] for each in (train, test))
        says_yes, weight = labels_and_weights(train, answers)
        scores[test] = 0
        # A scikit-learn forest spends several times longer on checking such trees than on growing.
        with config_context(skip_parameter_validation=True):
            for _ in range(TREES):
                tree = _tree(rng).fit(known, says_yes, weight, check_input=False)
                scores[test] += tree.tree_.predict(unseen)[:, 1] / TREES
    return scores


def _tree(rng: np.random.RandomState) -> DecisionTreeClassifier:
    return DecisionTreeClassifier(
        splitter="random",
        max_features="sqrt",
        min_samples_leaf=MIN_HOMES_IN_A_LEAF,
        random_state=rng,
    )
