"""The network: its layers, its training, and its forecasts of one day after another."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from common.arrays import Floats
from modeling.methods.forecast.projection import YEAR
from modeling.methods.forecast_network.results import WINDOW, Feature
from modeling.methods.forecast_network.windows import (
    HIGHEST,
    KWH,
    RADIATION,
    TEMPERATURE,
    YEAR_COS,
    YEAR_SIN,
    Metered,
    conditions,
    relative,
)
from modeling.methods.networks.training import train
from weather.daily import DailyWeather

FILTERS, KERNEL, DROPOUT = 16, 3, 0.2
MIN_EXAMPLES, MAX_EXAMPLES = 14, 50_000
EPOCHS, BATCH_SIZE, LEARNING_RATE = 8, 256, 0.003
HALF_LIVES = [0.5, 1, 2, 3, 5]  # days
HEAVIEST = 5  # times the median home's weight
MEDIAN, MEAN = 0, 1  # the outputs


@dataclass(frozen=True)
class Scaling:
    """Brings windows to one scale, on which 0 is the usual: the explainers' baseline.

    A network cannot be trusted beyond what it has seen, so each feature is held within the bounds
    of the training. One that never varied there, such as absent weather, is then always 0.
    """

    low: Floats
    high: Floats
    usual: Floats
    unit: Floats

    @classmethod
    def of(cls, windows: Floats, *, has_year: bool) -> Self:
        rows, weather = windows.reshape(-1, len(Feature)), [TEMPERATURE, RADIATION]
        low, high = rows.min(axis=0), rows.max(axis=0)
        low[KWH], high[KWH] = -1, HIGHEST - 1
        if not has_year:  # it would learn the weeks that it saw as a trend
            low[[YEAR_SIN, YEAR_COS]] = high[[YEAR_SIN, YEAR_COS]] = 0
        usual, unit = np.zeros(len(Feature)), np.ones(len(Feature))
        usual[weather] = rows[:, weather].mean(axis=0, dtype=float)
        spread = rows[:, [KWH, *weather]].std(axis=0, dtype=float)
        unit[[KWH, *weather]] = np.maximum(spread, 0.01)
        return cls(low, high, usual, unit)

    def __call__(self, windows: Floats) -> Tensor:
        scaled = (np.clip(windows, self.low, self.high) - self.usual) / self.unit
        return torch.from_numpy(scaled).float()


class Layers(nn.Module):
    """Two convolutions along the days, beside a straight line from the window to the output.

    Untrained, it gives a fading mean of the kWh, so a study with little to learn from stays near
    that. GELU is smooth, which keeps the gradient explainers steady.
    """

    def __init__(self, kwh_unit: float, fading: Floats) -> None:
        super().__init__()
        self.kwh_unit = kwh_unit
        head = nn.Linear(FILTERS * (WINDOW - 2 * (KERNEL - 1)), 2)
        nn.init.zeros_(head.weight)
        nn.init.zeros_(head.bias)
        self.convolutions = nn.Sequential(
            nn.Conv1d(len(Feature), FILTERS, KERNEL),
            nn.GELU(),
            nn.Conv1d(FILTERS, FILTERS, KERNEL),
            nn.GELU(),
            nn.Flatten(),
            nn.Dropout(DROPOUT),
            head,
        )
        self.line = nn.Parameter(torch.tensor(fading).float()[:, None].repeat(1, 2))

    def forward(self, windows: Tensor) -> Tensor:
        """Return the next day's median and mean, as shares above the level."""
        bends = self.convolutions(windows.transpose(1, 2))
        return self.kwh_unit * (windows[..., KWH] @ self.line + bends)


@dataclass(frozen=True)
class Network:
    scaling: Scaling
    layers: nn.Module

    @classmethod
    def fit(cls, metered: Metered, weather: DailyWeather, seed: int) -> Self | None:
        """Train one network for all these homes, unless they have too few days."""
        homes, ends = metered.sample(MAX_EXAMPLES, seed)
        if len(homes) < MIN_EXAMPLES:
            return None
        windows, level = metered.windows(homes, ends, conditions(weather, metered.period))
        scaling = Scaling.of(windows, has_year=int(np.ptp(ends)) + WINDOW >= YEAR)
        truth = relative(metered.kwh[homes, ends], level)
        # Errors count in kWh, or empty homes' wild ratios would rule. No giant may rule instead.
        weight = np.minimum(level / np.median(level), HEAVIEST)
        layers = train(
            lambda: Layers(float(scaling.unit[KWH]), best_fading(windows[..., KWH], truth, weight)),
            _loss,
            [scaling(windows), *torch.tensor(np.array([truth, weight])).float()],
            epochs=EPOCHS,
            batch_size=BATCH_SIZE,
            learning_rate=LEARNING_RATE,
            seed=seed,
        )
        return cls(scaling, layers)

    def next_day(self, scaled: Tensor) -> Tensor:
        """Return the forecast that the explainers explain."""
        return self.layers(scaled)[:, MEDIAN]

    def roll(self, windows: Floats, coming: Floats) -> Floats:
        """Return homes × the coming days, as multiples of the level, each forecast from the last.

        `coming` is homes × days × the shared features. A single day is best told by its median.
        Medians do not add up to a total, so the later days, and what is fed back, are means.
        """
        days, found = np.concatenate([windows, coming], axis=1), []
        for ahead in range(coming.shape[1]):
            outputs = self.layers(self.scaling(days[:, ahead : ahead + WINDOW])).numpy()
            days[:, ahead + WINDOW, KWH] = outputs[:, MEAN]
            found.append(outputs[:, MEAN if ahead else MEDIAN])
        return np.maximum(1 + np.column_stack(found), 0)


def best_fading(kwh: Floats, truth: Floats, weight: Floats) -> Floats:
    """Return the days' weights in the fading mean that misses least. Heating has a short memory."""
    fading = 0.5 ** (np.arange(WINDOW)[::-1, None] / np.array(HALF_LIVES))
    fading /= fading.sum(axis=0)
    return fading[:, np.argmin(weight @ abs(kwh @ fading - truth[:, None]))]


def _loss(outputs: Tensor, truth: Tensor, weight: Tensor) -> Tensor:
    misses = outputs - truth[:, None]
    return (weight * (abs(misses[:, MEDIAN]) + misses[:, MEAN] ** 2)).mean()
