"""Summing up an explainer: its table, and its faithfulness and continuity."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from captum.attr import FeatureAblation
from torch import Tensor

from common.arrays import Floats, Indices
from modeling.methods.baseline.days import ratio
from modeling.methods.forecast_network.explainers import CELLS, Forward, attribute
from modeling.methods.forecast_network.results import Explainer, Explanation

TOP_CELLS = 5
NOISE_SD = 0.05  # of the scaled windows
# Saliency is a slope, and a random attribution is nothing at all.
SHARE_OUT = {Explainer.LIME, Explainer.SHAP, Explainer.INTEGRATED_GRADIENTS}
STANDARD_ERRORS = 2


class Cases(NamedTuple):
    """A network, and scaled windows that it was not trained on."""

    forward: Forward
    windows: Tensor


class _Measured(NamedTuple):
    """Arrays with a row for each window."""

    windows: Floats
    attributions: Floats
    if_noisy: Floats
    moves: Floats  # of the forecast, when one cell is set to the usual
    departure: Floats  # of the forecast from that of the usual window


def explain(explainer: Explainer, cases: Sequence[Cases], seed: int) -> Explanation:
    parts = (_measure(explainer, *each, seed + 2 * place) for place, each in enumerate(cases))
    found = _Measured(*map(np.concatenate, zip(*parts, strict=True)))
    shares_out = explainer in SHARE_OUT
    # A high day and a low day would cancel out, so each counts in the direction of its value.
    upward = found.attributions * (np.sign(found.windows) if shares_out else found.windows != 0)
    return Explanation(
        explainer,
        round(faithfulness(found.attributions, found.moves), 3),
        round(continuity(found.attributions, found.if_noisy), 3),
        round(remainder(found.attributions, found.departure), 4) if shares_out else None,
        [] if explainer == Explainer.RANDOM else clear_means(upward).round(5).tolist(),
    )


def top_cells(attributions: Floats, count: int) -> Indices:
    """Return windows × the flat places of the largest attributions, whatever their sign."""
    return (-abs(attributions)).reshape(len(attributions), -1).argsort(kind="stable")[:, :count]


def faithfulness(attributions: Floats, moves: Floats) -> float:
    """Return how many times further a top cell moves the forecast than the average cell does."""
    moves = abs(moves).reshape(len(moves), -1)
    by_top = np.take_along_axis(moves, top_cells(attributions, TOP_CELLS), axis=1)
    return _share(by_top.mean(), moves.mean())


def continuity(attributions: Floats, if_noisy: Floats) -> float:
    """Return 1 if the two are the same, and 0 if they have nothing in common."""
    return 1 - _share(abs(attributions - if_noisy).sum(), (abs(attributions) + abs(if_noisy)).sum())


def remainder(attributions: Floats, departure: Floats) -> float:
    """Return the share of the forecasts' departures by which the attributions' sums miss them."""
    return _share(abs(attributions.sum(axis=(1, 2)) - departure).sum(), abs(departure).sum())


def clear_means(values: Floats) -> Floats:
    """Return the means over the first axis, with 0 for those that may be chance."""
    means, errors = values.mean(axis=0), values.std(axis=0, ddof=1) / np.sqrt(len(values))
    return np.where(abs(means) > STANDARD_ERRORS * errors, means, 0)


def _measure(explainer: Explainer, forward: Forward, windows: Tensor, seed: int) -> _Measured:
    noise = torch.randn(windows.shape, generator=torch.Generator().manual_seed(seed))
    # A cell that is exactly usual is a feature that the study lacks, or a day without a gap.
    noisy = windows + NOISE_SD * noise * (windows != 0)
    return _Measured(
        windows.numpy(),
        attribute(explainer, forward, windows, seed),
        # With new draws, or an explainer that ignores the window would be perfectly continuous.
        attribute(explainer, forward, noisy, seed + 1),
        FeatureAblation(forward).attribute(windows, perturbations_per_eval=CELLS).numpy(),
        (forward(windows) - forward(torch.zeros_like(windows))).numpy(),
    )


def _share(part: float, whole: float) -> float:
    return float(np.nan_to_num(ratio(part, whole)))
