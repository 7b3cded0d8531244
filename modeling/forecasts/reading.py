"""Reading what forecasts are made from. Only jobs and commands do, since it loads SciPy."""

from collections.abc import Sequence
from datetime import date, timedelta

import numpy as np

from common.arrays import Flags
from common.progress import Progress
from households.admission.queries import admitted
from households.models import Household
from households.queries import participants
from meters.models import Occupancy
from meters.usage import coverage
from meters.usage.queries import daily_usage
from modeling.baselines.queries import Batch, read_batches
from modeling.methods.baseline.days import Days
from modeling.methods.forecast.coming import Homes
from modeling.methods.forecast.forecaster import sample
from weather.daily import DailyWeather


def participants_batches(weather: DailyWeather, progress: Progress) -> list[Batch]:
    """Read the days of every participant that has any."""
    batches, count = [], participants().count()
    for batch in read_batches(participants(), weather):
        batches.append(batch)
        progress(sum(len(each.households) for each in batches) / count)
    return batches


def first_day_ahead() -> date:
    """Return the day after the newest that most participants have."""
    newest = coverage.newest_common_day(participants())
    return newest + timedelta(1) if newest else date.min


def homes_of(batch: Batch, start: date) -> Homes:
    """Return a batch's use and export, except of those that have moved by that day.

    The newest readings of such a household are of a home that it no longer lives in.
    """
    has_moved, ends = np.zeros(len(batch.households), bool), batch.days.ends.tolist()
    left = Occupancy.objects.filter(household__in=batch.households).exclude(end=None)
    for household, day in left.values_list("household", "end"):
        row = batch.households.index(household)
        read_until = batch.period.start + timedelta(ends[row])
        has_moved[row] |= bool(day and read_until <= day <= max(read_until, start))
    return _with_export(batch.households, batch.days, batch.is_net_metered).without(has_moved)


def some_admitted(batches: Sequence[Batch], most: int, *, only_solar: bool = False) -> Homes | None:
    """Return at most so many admitted homes to backtest, on the days of the newest batch."""
    allowed = set(admitted().values_list("pk", flat=True))
    found = sorted(
        (household, number, row)
        for number, batch in enumerate(batches)
        for row, household in enumerate(batch.households)
        if household in allowed and (batch.is_net_metered[row] or not only_solar)
    )
    if not (found := [found[place] for place in sample(len(found), most)]):
        return None
    period = max((batches[number].period for _pk, number, _row in found), key=lambda each: each.end)
    rows = [batches[number].days[row : row + 1].on(period) for _pk, number, row in found]
    kwh, is_billed = zip(*((each.kwh, each.is_billed) for each in rows), strict=True)
    is_net_metered = np.array([batches[number].is_net_metered[row] for _pk, number, row in found])
    use = Days(period, np.vstack(kwh), np.vstack(is_billed))
    return _with_export([each[0] for each in found], use, is_net_metered).since_panels()


def _with_export(households: list[int], use: Days, is_net_metered: Flags) -> Homes:
    """Read the export of the net-metered among these households, which are in ascending order."""
    solar = np.array(households)[is_net_metered].tolist()
    kwh = np.full((len(solar), len(use.period)), np.nan)
    export = Days.metered(use.period.start, kwh)
    if solar:
        usage = daily_usage(Household.objects.filter(pk__in=solar), use.period, sent_out=True)
        # One of them may have been erased meanwhile.
        rows, found = np.searchsorted(solar, usage.households), Days.of(usage)
        export.kwh[rows], export.is_billed[rows] = found.kwh, found.is_billed
    return Homes(use, is_net_metered, export)
