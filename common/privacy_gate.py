"""The privacy gate, which every figure about other homes must pass before it is shown.

`households.admission.queries` says which homes may be put through it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from common.arrays import Flags
from common.set_history import Selector

MIN_HOMES = 15
MAX_SHARE = 0.15
FINEST_DAYS = 1


@dataclass(frozen=True)
class AnonymitySet:
    """Homes whose usage may be summarised for others to see. Only `admit` makes one."""

    kwh: NDArray[np.float64]  # ascending

    @classmethod
    def admit(cls, kwh: NDArray[np.float64], *, days: float) -> Self | None:
        """Leave out any home that would dominate the total, then ask for enough homes."""
        if days < FINEST_DAYS:
            return None
        ascending = np.sort(kwh[~np.isnan(kwh)])
        homes = count_blending_in(ascending, MAX_SHARE)
        return cls(ascending[:homes]) if is_crowd(homes) else None

    def __len__(self) -> int:
        return len(self.kwh)


def count_blending_in(ascending: NDArray[np.float64], share: float) -> int:
    """Return how many of the smallest homes can stay, with none above this share of their total."""
    blends_in = np.flatnonzero(ascending <= share * ascending.cumsum())
    return int(blends_in[-1]) + 1 if blends_in.size else 0


def is_crowd(homes: int) -> bool:
    """Return whether so many homes are enough to hide each one."""
    return homes >= MIN_HOMES


def pass_gate(
    figure: str, kwh: NDArray[np.float64], selector: Selector, *, days: float
) -> Flags | None:
    """Return the homes that a figure for households may hold; None if it may not be shown.

    `kwh` is NaN for a home that is not wanted. The answer is remembered for next time.
    """
    while True:
        admitted = AnonymitySet.admit(kwh, days=days)
        homes = selector.propose(figure, kwh <= (admitted.kwh[-1] if admitted else -np.inf))
        if admits_all(kwh[homes], days=days):
            selector.remember(figure, homes)
            return homes
        if not admitted:
            return None
        # Without those that sit out, another home may dominate.
        kwh = np.where(homes, kwh, np.nan)


def pass_gate_in_parts(
    parts: Mapping[str, Flags],
    rest_figure: str,
    kwh: NDArray[np.float64],
    homes: Flags,
    selector: Selector,
    *,
    days: float,
) -> dict[str, Flags]:
    """Return, by figure, those parts of a shown set of homes that may be shown too.

    Subtracting the parts from the whole gives the rest, so the rest must pass as well. Until it
    does, the smallest part is given up.
    """
    proposed = {figure: selector.propose(figure, homes & part) for figure, part in parts.items()}
    largest_first = sorted(proposed.items(), key=lambda each: -each[1].sum())
    shown = {figure: part for figure, part in largest_first if admits_all(kwh[part], days=days)}
    rest = homes & ~np.any(list(shown.values()), axis=0)
    while shown and rest.any():
        if admits_all(kwh[rest], days=days) and selector.is_safe(rest_figure, rest):
            selector.remember(rest_figure, rest)
            break
        rest |= shown.popitem()[1]
    for figure, part in shown.items():
        selector.remember(figure, part)
    return shown


def admits_all(kwh: NDArray[np.float64], *, days: float) -> bool:
    """Return whether every home passes, for a statistic that cannot leave one out any more."""
    admitted = AnonymitySet.admit(kwh, days=days)
    return admitted is not None and len(admitted) == len(kwh)


def capped(kwh: NDArray[np.float64]) -> NDArray[np.float64]:
    """Cap a crowd's usage where no home dominates, for a statistic that should keep every home.

    A cap biases the statistic, so there is none if too few homes would be left to show anything.
    """
    if AnonymitySet.admit(kwh, days=FINEST_DAYS) is None:
        return kwh
    at_cap = np.arange(int(1 / MAX_SHARE) + 1)
    others = np.sort(kwh).cumsum()[-1 - at_cap]
    return np.minimum(kwh, 0.999 * np.min(MAX_SHARE * others / (1 - MAX_SHARE * at_cap)))


def blurred_count(homes: int) -> int:
    """Round a count down. An exact one beside an average would give away each newcomer."""
    return homes - homes % (5 if homes < 100 else 25)


def blurred_kwh(kwh: float) -> float:
    """Round an average of some homes coarsely, since it can be subtracted from that of all."""
    return float(round(kwh, -1 if kwh >= 100 else 0))
