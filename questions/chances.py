"""Drawing the next question. Without Django, so that a replay can use it as it is."""

import numpy as np
from numpy.typing import NDArray

# A near-twin waits until this many other answers have been given.
RECENT_ANSWERS = 10


def draw(
    weights: NDArray[np.float64], pinned: NDArray[np.bool_], rng: np.random.Generator
) -> tuple[int, float]:
    """A position, and the chance that it had. While any is pinned, it is one of those."""
    shares = pinned.astype(float) if pinned.any() else weights
    chances = shares / shares.sum()
    place = int(rng.choice(len(chances), p=chances))
    return place, float(chances[place])


def reach(weights: NDArray[np.float64], asked: int) -> NDArray[np.float64]:
    """Roughly, the share of homes that meet each question among their first `asked`.

    Drawing by weight is a race of exponential clocks. This finds when that many have rung.
    """
    if len(weights) <= asked:
        return np.ones(len(weights))
    early, late = -50.0, 50.0  # logarithms of the time
    for _ in range(50):
        middle = (early + late) / 2
        rung = -np.expm1(-weights * np.exp(middle))
        early, late = (middle, late) if rung.sum() < asked else (early, middle)
    return rung
