"""Two networks that turn channels × hours into the log odds of a yes."""

import torch
from torch import Tensor, nn

FILTERS = 32
DEPTH = 6
MODULES_IN_A_BLOCK = 3
KERNELS = (39, 19, 9)  # a longest of 40, its half and its quarter, made odd to keep the length


class Mean(nn.Module):
    """Global average pooling."""

    def forward(self, series: Tensor) -> Tensor:
        return series.mean(dim=-1)


def cnn(channels: int) -> nn.Module:
    return nn.Sequential(
        _normalised(channels, FILTERS, 5),
        nn.ReLU(),
        _normalised(FILTERS, 2 * FILTERS, 5),
        nn.ReLU(),
        _head(2 * FILTERS),
    )


def inception_time(channels: int) -> nn.Module:
    """Return one network of Ismail Fawaz et al.'s ensemble, with bottlenecks and residuals."""
    width = InceptionModule.WIDTH
    inputs = [channels] + [width] * (DEPTH // MODULES_IN_A_BLOCK - 1)
    return nn.Sequential(*map(ResidualBlock, inputs), _head(width))


class InceptionModule(nn.Module):
    """Convolutions of three lengths behind a bottleneck, beside one of the running maximum."""

    WIDTH = (len(KERNELS) + 1) * FILTERS

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.bottleneck = _convolution(channels, FILTERS, 1)
        self.convolutions = nn.ModuleList(_convolution(FILTERS, FILTERS, each) for each in KERNELS)
        self.pooled = nn.Sequential(
            nn.MaxPool1d(3, stride=1, padding=1), _convolution(channels, FILTERS, 1)
        )
        self.activation = nn.Sequential(nn.BatchNorm1d(self.WIDTH), nn.ReLU())

    def forward(self, series: Tensor) -> Tensor:
        narrow = self.bottleneck(series)
        branches = [*(convolve(narrow) for convolve in self.convolutions), self.pooled(series)]
        return self.activation(torch.cat(branches, dim=1))


class ResidualBlock(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        inputs = [channels] + [InceptionModule.WIDTH] * (MODULES_IN_A_BLOCK - 1)
        self.inceptions = nn.Sequential(*map(InceptionModule, inputs))
        self.shortcut = _normalised(channels, InceptionModule.WIDTH, 1)

    def forward(self, series: Tensor) -> Tensor:
        return torch.relu(self.inceptions(series) + self.shortcut(series))


def _convolution(channels: int, filters: int, kernel: int) -> nn.Module:
    return nn.Conv1d(channels, filters, kernel, padding=kernel // 2, bias=False)


def _normalised(channels: int, filters: int, kernel: int) -> nn.Module:
    return nn.Sequential(_convolution(channels, filters, kernel), nn.BatchNorm1d(filters))


def _head(channels: int) -> nn.Module:
    return nn.Sequential(Mean(), nn.Linear(channels, 1), nn.Flatten(0))
