"""The explainers and their scores, on functions whose workings are known."""

import numpy as np
import pytest

from modeling.methods.forecast_network.results import Explainer

pytestmark = pytest.mark.usefixtures("neural")

WEIGHTS = {(13, 0): 0.5, (7, 1): -0.3, (2, 2): 0.2}


def straight(windows):
    return 1 + sum(weight * windows[:, day, column] for (day, column), weight in WEIGHTS.items())


def bent(windows):
    return straight(windows) ** 3 + windows[:, 0, 3] * windows[:, 1, 4].sin()


def explained(explainer, forward, count):
    import torch

    from modeling.methods.forecast_network.quality import Cases, explain

    windows = torch.randn(count, 14, 8, generator=torch.Generator().manual_seed(7))
    return explain(explainer, [Cases(forward, windows)], seed=0), windows.numpy()


@pytest.mark.parametrize("explainer", [Explainer.SHAP, Explainer.INTEGRATED_GRADIENTS])
def test_those_that_should_add_up_do(explainer):
    assert explained(explainer, bent, 4)[0].remainder == 0


def test_lime_does_not_add_up_on_a_bent_function():
    assert explained(Explainer.LIME, bent, 4)[0].remainder > 0.05


def test_too_few_steps_show_as_a_remainder(monkeypatch):
    monkeypatch.setattr("modeling.methods.forecast_network.explainers.STEPS", 1)
    assert explained(Explainer.INTEGRATED_GRADIENTS, bent, 4)[0].remainder > 0.05


@pytest.mark.parametrize("explainer", list(Explainer)[:4])
def test_each_explainer_finds_three_known_cells(explainer):
    found, windows = explained(explainer, straight, 8)

    expected = np.zeros((14, 8))
    for cell, weight in WEIGHTS.items():
        expected[cell] = weight
    if explainer != Explainer.SALIENCY:  # the others say how much, and not how steeply
        expected *= abs(windows).mean(axis=0)
    assert np.array(found.table) == pytest.approx(expected, abs=0.01)
    assert found.faithfulness == pytest.approx(112 / 5, abs=0.05)  # its five cells hold everything
    assert found.continuity > 0.9


def test_a_random_attribution_scores_as_chance_does():
    found, _windows = explained(Explainer.RANDOM, lambda windows: windows.sum(dim=(1, 2)), 200)

    assert found.faithfulness == pytest.approx(1, abs=0.06)
    assert found.continuity == pytest.approx(1 - 0.5**0.5, abs=0.01)
    assert (found.table, found.remainder) == ([], None)


def test_a_mean_that_may_be_chance_is_zero():
    from modeling.methods.forecast_network.quality import clear_means

    assert clear_means(np.array([[1, 5, -1], [2, -3, -2], [3, 4, -3]])).tolist() == [2, 0, -2]
