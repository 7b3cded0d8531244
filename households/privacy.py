"""The one gate for every statistic about other homes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

MIN_HOMES = 15
MAX_SHARE = 0.15
FINEST_DAYS = 1


@dataclass(frozen=True)
class Group:
    """Homes whose usage may be summarised for others to see. Only `admit` makes one."""

    kwh: NDArray[np.float64]  # ascending

    @classmethod
    def admit(cls, kwh: NDArray[np.float64], *, days: float) -> Self | None:
        """Leave out any home that would dominate the total, then ask for enough homes."""
        if days < FINEST_DAYS:
            return None
        ascending = np.sort(kwh[~np.isnan(kwh)])
        blends_in = np.flatnonzero(ascending <= MAX_SHARE * ascending.cumsum())
        homes = int(blends_in[-1]) + 1 if blends_in.size else 0
        return cls(ascending[:homes]) if is_crowd(homes) else None

    def __len__(self) -> int:
        return len(self.kwh)


def is_crowd(homes: int) -> bool:
    return homes >= MIN_HOMES


def hides_the_metered(is_metered: NDArray[np.bool_]) -> bool:
    """Anyone can make up homes that bring their own readings, so they hide no other."""
    return not is_metered.any() or is_crowd(int(is_metered.sum()))


def admits_all(kwh: NDArray[np.float64], *, days: float) -> bool:
    """For a statistic that was computed already, and so cannot leave a home out."""
    group = Group.admit(kwh, days=days)
    return group is not None and len(group) == len(kwh)


def blurred_count(homes: int) -> int:
    """Rounded down: an exact count beside an average would give away each home that joins."""
    return homes - homes % (5 if homes < 100 else 25)
