"""Captum's four explainers, and a random attribution to hold them against.

Each says what every cell of some scaled windows does, against a window of zeros: a home at its
level, in the usual weather, at no particular time.
"""

from collections.abc import Callable

import numpy as np
import torch
from captum._utils.models.linear_model import SkLearnRidge
from captum.attr import IntegratedGradients, Lime, Saliency, ShapleyValueSampling
from torch import Tensor

from common.arrays import Floats
from modeling.methods.forecast_network.results import WINDOW, Explainer, Feature

Forward = Callable[[Tensor], Tensor]

CELLS = WINDOW * len(Feature)
LIME_SAMPLES, PERMUTATIONS, STEPS = 500, 25, 50


def attribute(explainer: Explainer, forward: Forward, windows: Tensor, seed: int) -> Floats:
    """Return windows × days × features."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return np.asarray(EXPLAINERS[explainer](forward, windows).detach(), float)


def _lime(forward: Forward, windows: Tensor) -> Tensor:
    # Captum's default, a lasso, would drop every cell that moves the forecast by under 4%.
    lime = Lime(forward, SkLearnRidge(alpha=1))
    settings = {"n_samples": LIME_SAMPLES, "perturbations_per_eval": LIME_SAMPLES}
    return torch.cat([lime.attribute(window, **settings) for window in windows.split(1)])


def _shap(forward: Forward, windows: Tensor) -> Tensor:
    shapley = ShapleyValueSampling(forward)
    return shapley.attribute(windows, n_samples=PERMUTATIONS, perturbations_per_eval=CELLS)


def _integrated_gradients(forward: Forward, windows: Tensor) -> Tensor:
    return IntegratedGradients(forward).attribute(windows, n_steps=STEPS)


def _saliency(forward: Forward, windows: Tensor) -> Tensor:
    return Saliency(forward).attribute(windows.clone().requires_grad_(), abs=False)


def _random(forward: Forward, windows: Tensor) -> Tensor:
    return torch.randn_like(windows)


EXPLAINERS = {
    Explainer.LIME: _lime,
    Explainer.SHAP: _shap,
    Explainer.INTEGRATED_GRADIENTS: _integrated_gradients,
    Explainer.SALIENCY: _saliency,
    Explainer.RANDOM: _random,
}
