"""Filling gaps in weekly usage by EM. What it makes up is for one analysis, and is never stored."""

from typing import NamedTuple

import numpy as np

from households.privacy import MIN_HOMES
from modeling.methods.gaps import estimate_covariance, fill_gaps
from modeling.methods.survey import Flags, Floats

LEAST_MEASURED = 0.25  # of a home's weeks


class Weekly(NamedTuple):
    kwh: Floats  # homes × weeks; NaN where too little is known to fill a gap
    is_filled: Flags


def fill_weeks(kwh: Floats) -> Weekly:
    """Under a normal model of the logarithms, so a gap gets its home's level and its season."""
    is_known = ~np.isnan(kwh)
    weeks = is_known.sum(axis=0) >= MIN_HOMES
    homes = is_known[:, weeks].sum(axis=1) >= max(1, LEAST_MEASURED * weeks.sum())
    weeks &= is_known[homes].any(axis=0)
    cells, filled = np.ix_(homes, weeks), kwh.copy()
    if not is_known[cells].all():
        logs = np.log1p(kwh[cells])
        mean, spread = np.nanmean(logs, axis=0), np.nanstd(logs, axis=0) + 1e-9
        scores = (logs - mean) / spread
        likely = np.expm1(mean + spread * fill_gaps(scores, estimate_covariance(scores)))
        filled[cells] = np.where(is_known[cells], kwh[cells], likely.clip(0))
    return Weekly(filled, ~is_known & ~np.isnan(filled))
