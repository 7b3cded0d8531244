"""Cross-validated neural networks on the weekly curves themselves. It needs the extra `neural`."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import torch
from captum.attr import IntegratedGradients
from torch import Tensor, nn

from common.arrays import Floats
from common.progress import Progress, equal_parts
from modeling.methods.networks import classifiers
from modeling.methods.networks.training import train
from modeling.methods.patterns.features import FLOOR_KWH, Matrix
from modeling.methods.patterns.folds import FOLDS, CrossFit, Fold, labels_and_weights, split
from modeling.methods.patterns.results import Model, Training
from modeling.methods.patterns.weeks import DAYS, HOURS, Curves, Weeks

CHANNELS = 4
BATCH_SIZE = 64
CNN_EPOCHS = 20
LEARNING_RATES = {Model.CNN: 0.01, Model.INCEPTION_TIME: 0.003}
MAX_TRAINING_WEEKS = 1500  # bounds the cost, whatever the size of the study
SHAP_BASELINES, SHAP_STEPS = 6, 10


class Ensemble(nn.Module):
    """The mean of some networks' probabilities."""

    def __init__(self, members: list[nn.Module]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, series: Tensor) -> Tensor:
        return torch.stack([member(series).sigmoid() for member in self.members]).mean(dim=0)


@dataclass(frozen=True)
class NetworkFold(Fold):
    train: Weeks
    network: Ensemble

    def votes(self, kwh: Curves) -> Floats:
        return self._predict(channels(kwh))

    def votes_without(self, kwh: Curves, is_kept: Matrix) -> Floats:
        average, share = self.background.mean(dim=0), torch.from_numpy(is_kept)[:, None]
        return np.array([self._predict(average.lerp(week, share)) for week in channels(kwh)])

    def shap_values(self, kwh: Curves, rng: np.random.Generator) -> Floats:
        """Attribute by expected gradients, which is SHAP's estimator for a network.

        Each path from a training week is integrated by quadrature. Captum's `GradientShap` would
        sample one point of it, from a generator that cannot be seeded apart from all others.
        """
        explainer, weeks = IntegratedGradients(self.network), []
        for week in channels(kwh):
            drawn = self.background[rng.choice(len(self.background), SHAP_BASELINES)]
            paths = explainer.attribute(
                week.expand_as(drawn), drawn, n_steps=SHAP_STEPS, internal_batch_size=2 * len(drawn)
            )
            weeks.append(paths.mean(dim=0).sum(dim=0).numpy())
        return np.array(weeks, float)

    @cached_property
    def background(self) -> Tensor:
        return channels(self.train.kwh)

    def _predict(self, series: Tensor) -> Floats:
        return torch.cat([self.network(each) for each in series.split(BATCH_SIZE)]).double().numpy()


def channels(kwh: Curves) -> Tensor:
    """Return weeks × channels × hours: log use, use against the week's mean, and the clock.

    A missing day is the mean of the week's other days.
    """
    hours = np.where(np.isnan(kwh), np.nanmean(kwh, axis=1, keepdims=True), kwh)
    hours = hours.reshape(-1, DAYS * HOURS)
    relative = hours / (hours.mean(axis=1, keepdims=True) + FLOOR_KWH) - 1
    angle = np.broadcast_to(2 * np.pi * np.arange(DAYS * HOURS) / HOURS, hours.shape)
    stacked = np.stack([np.log(hours + FLOOR_KWH), relative, np.sin(angle), np.cos(angle)], axis=1)
    return torch.from_numpy(stacked).float()


def train_networks(
    model: Model, weeks: Weeks, answers: Floats, training: Training, progress: Progress
) -> CrossFit:
    """Train one kind of network on the folds that the forests get from the same seed."""
    is_cnn = model == Model.CNN
    build = partial(classifiers.cnn if is_cnn else classifiers.inception_time, CHANNELS)
    size, epochs = (1, CNN_EPOCHS) if is_cnn else (training.ensemble_size, training.epochs)
    folds, reports = [], iter(equal_parts(progress, FOLDS * size))
    for known, held_out in split(weeks, answers, training.seed):
        sample = _at_most(known, MAX_TRAINING_WEEKS, training.seed)
        targets = (
            torch.from_numpy(each).float() for each in labels_and_weights(sample.home, answers)
        )
        tensors = [channels(sample.kwh), *targets]
        members = [
            train(
                build,
                nn.functional.binary_cross_entropy_with_logits,
                tensors,
                epochs=epochs,
                batch_size=BATCH_SIZE,
                learning_rate=LEARNING_RATES[model],
                seed=training.seed + member,
                progress=next(reports),
            )
            for member in range(size)
        ]
        folds.append(NetworkFold(held_out, sample, Ensemble(members)))
    return CrossFit(weeks, answers, folds)


def _at_most(weeks: Weeks, most: int, seed: int) -> Weeks:
    drawn = np.sort(np.random.default_rng(seed).permutation(len(weeks.home))[:most])
    return Weeks(weeks.kwh[drawn], weeks.home[drawn])
