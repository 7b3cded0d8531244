"""`usage.csv` for an export: no finer than a day, and adding up just as the readings do."""

from collections.abc import Iterator, Mapping
from datetime import date

import numpy as np

from households.queries import current_study
from meters import extent, readings
from meters.days import midnights
from meters.formats.utilities import MEASURED
from meters.usage import DailyUsage

HEADER = ["meter", "start", "end", "kwh", MEASURED]
LONGEST_BILL_DAYS = 366


def rows(pseudonyms: Mapping[int, str]) -> Iterator[list[object]]:
    """Plain dates, so that a day stays that day in whatever zone it is imported."""
    yield [*HEADER]
    if (span := extent.span()) is None:
        return
    dates = [date.isoformat(day) for day in [*span.days, span.end]]
    day_seconds = np.diff(midnights(span.start, len(span), current_study().zone))
    signs = [1, -1] if extent.sends_energy_out() else [1]
    for homes in readings.in_batches(list(pseudonyms), span):
        flows = {sign: readings.daily_usage(homes, span, sent_out=sign < 0) for sign in signs}
        names = [pseudonyms[home] for home in flows[1].households]
        for row in np.argsort(names).tolist():
            for sign, usage in flows.items():
                for start, end, kwh, measured in _periods(usage, row, day_seconds):
                    if kwh or sign > 0:
                        yield [names[row], dates[start], dates[end], sign * kwh, measured]


def _periods(
    usage: DailyUsage, row: int, day_seconds: np.ndarray
) -> Iterator[tuple[int, int, float, int | None]]:
    """A row for each day, but one for a whole bill: its days were never measured one by one."""
    kwh, measured = usage.kwh[row], np.round(usage.coverage[row] * day_seconds).astype(int)
    is_whole = measured >= day_seconds
    billed, rate = usage.from_bills[row] & is_whole, kwh / day_seconds
    goes_on = billed[1:] & billed[:-1] & np.isclose(rate[1:], rate[:-1], rtol=1e-9, atol=0)
    edges = np.flatnonzero(np.r_[True, ~goes_on, True])
    for first, last in np.column_stack([edges[:-1], edges[1:]])[measured[edges[:-1]] > 0].tolist():
        if last - first == 1:
            yield first, last, float(kwh[first]), None if is_whole[first] else int(measured[first])
            continue
        for start in range(first, last, LONGEST_BILL_DAYS):
            end = min(last, start + LONGEST_BILL_DAYS)
            yield start, end, round(float(kwh[start:end].sum()), 9), None
