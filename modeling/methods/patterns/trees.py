"""A grown forest as plain numbers, which can be stored, vote and be explained."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import shap
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from common.arrays import Floats
from modeling.methods.patterns.features import Matrix

NODE = np.dtype(
    [
        ("left", "<i2"),  # -1 in a leaf
        ("right", "<i2"),
        ("feature", "<i2"),
        ("threshold", "<f8"),
        ("yes", "<f8"),  # the share of its weight that said so
        ("weight", "<f8"),  # 0 where a tree has fewer nodes than the largest
    ]
)


@dataclass(frozen=True)
class Trees:
    nodes: NDArray[np.void]  # trees × nodes

    @classmethod
    def of(cls, grown: Sequence[DecisionTreeClassifier]) -> Self:
        trees = [each.tree_ for each in grown]
        nodes = np.zeros((len(trees), max(tree.node_count for tree in trees)), NODE)
        for row, tree in zip(nodes, trees, strict=True):
            splits = [tree.children_left, tree.children_right, tree.feature, tree.threshold]
            columns = [*splits, tree.value[:, 0, 1], tree.weighted_n_node_samples]
            row[: tree.node_count] = np.rec.fromarrays(columns, NODE)
        return cls(nodes)

    def votes(self, features: Matrix) -> Floats:
        """Return each row's probability of yes."""
        return self._explainer.model.predict(features)

    def shap_values(self, features: Matrix) -> Floats:
        """Return rows × features: how far each moved the vote toward yes, by TreeSHAP."""
        return self._explainer.shap_values(features, check_additivity=True)

    @cached_property
    def _explainer(self) -> shap.TreeExplainer:
        trees = [
            {
                "children_left": tree["left"],
                "children_right": tree["right"],
                "children_default": tree["left"],
                "features": tree["feature"],
                "thresholds": tree["threshold"].copy(),
                "values": tree["yes"][:, None] / len(self.nodes),
                "node_sample_weight": tree["weight"].copy(),
            }
            for tree in (row[row["weight"] > 0] for row in self.nodes)
        ]
        return shap.TreeExplainer({"trees": trees, "input_dtype": np.float32})
