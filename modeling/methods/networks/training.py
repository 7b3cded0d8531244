"""Training a network from a seed."""

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from common.progress import Progress

WEIGHT_DECAY = 0.01


def train(
    build: Callable[[], nn.Module],
    loss: Callable[..., Tensor],
    tensors: Sequence[Tensor],
    *,
    epochs: int,
    batch_size: int,
    learning_rate: float,
    seed: int,
    progress: Progress = lambda share: None,
) -> nn.Module:
    """Return a new network, trained by AdamW on a one-cycle schedule and ready to predict.

    The first of `tensors` is the input. `loss` gets the network's output and a batch of the others.
    """
    rows = len(tensors[0])
    batches = math.ceil(rows / batch_size)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = build()
        optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, learning_rate, total_steps=epochs * batches
        )
        for epoch in range(epochs):
            progress(epoch / epochs)
            # Equal batches, since a last one of a single row would upset batch normalisation.
            for batch in torch.randperm(rows).tensor_split(batches):
                inputs, *others = (each[batch] for each in tensors)
                optimiser.zero_grad()
                loss(network(inputs), *others).backward()
                optimiser.step()
                schedule.step()
    return network.eval().requires_grad_(False)
