"""Which reading counts where several cover the same time. This is decided here alone.

1. Import and export are separate: neither replaces the other.
2. A later import replaces an earlier one for exactly the time that it covers.
3. Intervals come before bills, which only fill the gaps, at their average rate.
4. Time that has only an export reading is known, and its import is zero.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Energy(NamedTuple):
    """Imported kWh, and the seconds covered by import readings and by any reading."""

    kwh: Floats
    import_seconds: Floats
    known_seconds: Floats


def overlay(periods: Floats, edges: Floats, *, sent_out: bool = False) -> Energy:
    """Sum rows of start, end and kWh, given oldest first, between consecutive edges.

    With `sent_out`, import and export change places.
    """
    cuts = np.unique(np.concatenate([periods[:, :2].ravel(), edges]))
    rate = np.full(len(cuts) - 1, np.nan)
    known = np.zeros(len(cuts) - 1)
    for (low, high), (start, end, kwh) in zip(
        cuts.searchsorted(periods[:, :2]), periods, strict=True
    ):
        known[low:high] = 1
        if np.signbit(kwh) == sent_out:
            rate[low:high] = abs(kwh) / (end - start)

    def between_edges(per_second: Floats) -> Floats:
        running = np.r_[0, np.cumsum(per_second * np.diff(cuts))]
        return np.diff(running[cuts.searchsorted(edges)])

    imported = (~np.isnan(rate)).astype(float)
    return Energy(between_edges(np.nan_to_num(rate)), between_edges(imported), between_edges(known))


def fill_from_bills(metered: Energy, billed: Energy, day_seconds: Floats) -> Energy:
    filled = np.minimum(billed.import_seconds, day_seconds - metered.import_seconds)
    import_seconds = metered.import_seconds + filled
    return Energy(
        metered.kwh + billed.kwh * filled / np.maximum(billed.import_seconds, 1),
        import_seconds,
        np.maximum.reduce([import_seconds, metered.known_seconds, billed.known_seconds]),
    )


def total(periods: Floats, *, is_bill: NDArray[np.bool_]) -> float:
    """The kWh in one meter's rows of start, end and kWh, given oldest first."""
    by_start = periods[periods[:, 0].argsort()]
    if (by_start[1:, 0] >= by_start[:-1, 1]).all():
        return float(periods[:, 2].sum())
    bills_first = np.vstack([periods[is_bill], periods[~is_bill]])
    return float(overlay(bills_first, np.array([by_start[0, 0], periods[:, 1].max()])).kwh[0])
