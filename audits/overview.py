"""A home's usage beside the participants': its standing, and its days and months."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from audits import queries
from audits.models import Comparison, PeerFigures, Span
from audits.standing import Standing, own_usage, standing_of
from households.models import Household
from meters.usage import DailyUsage, Period

MONTHS = 12


@dataclass(frozen=True)
class Point:
    """A day or a month. None is a gap, or too few other homes."""

    last_day: date
    kwh: float | None
    average: float | None
    efficient: float | None


@dataclass(frozen=True)
class Overview:
    standing: Standing | None
    days: list[Point]
    months: list[Point]
    months_from_bills: bool


def overview_of(household: Household) -> Overview | None:
    """None if the home has no readings."""
    if (usage := own_usage(household)) is None:
        return None
    comparison = queries.newest_comparison()
    standing = standing_of(usage, comparison, comparison.last_day if comparison else None)
    window = Period.window_to(usage.period.last_day)
    if standing and not standing.has_newer:
        window = standing.window
    months = _known_months(usage)
    by_month = {month.last_day: usage.total(month)[0] for month in months}
    return Overview(
        standing,
        _days(usage, window, comparison),
        _points(by_month, queries.figures(comparison, Span.MONTH, usage.period), digits=0),
        months_from_bills=any(usage.is_billed(month)[0] for month in months),
    )


def _days(usage: DailyUsage, window: Period, comparison: Comparison | None) -> list[Point]:
    own = {day: usage.metered(day)[0] for day in window.days}
    if all(map(math.isnan, own.values())):
        return []
    return _points(own, queries.figures(comparison, Span.DAY, window), digits=1)


def _known_months(usage: DailyUsage) -> list[Period]:
    known = [month for month in usage.period.whole_months if not math.isnan(usage.total(month)[0])]
    return Period(known[0].start, known[-1].end).whole_months[-MONTHS:] if len(known) > 1 else []


def _points(
    own: Mapping[date, float], peers: Mapping[date, PeerFigures], digits: int
) -> list[Point]:
    return [
        Point(
            day,
            None if math.isnan(kwh) else round(float(kwh), digits),
            peers[day].average if day in peers else None,
            peers[day].efficient if day in peers else None,
        )
        for day, kwh in own.items()
    ]
