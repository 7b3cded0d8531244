"""The bars of a period: a year's months, a month's or a week's days, and a day's hours."""

import math
from dataclasses import dataclass
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from audits import queries
from audits.models import Span
from audits.zooms import Zoom
from households.queries import current_study
from meters.curves import Curve
from meters.home import HomeReadings
from meters.usage import MIN_COVERAGE, DailyUsage, Period


@dataclass(frozen=True)
class Bar:
    start: datetime
    kwh: float | None  # what was measured; None if nothing was, or only by a bill
    is_gap: bool  # readings are missing
    export_kwh: float | None = None
    previous: float | None = None
    last_year: float | None = None
    average: float | None = None
    efficient: float | None = None


def of_days_or_months(
    zoom: Zoom,
    usage: DailyUsage,
    sent: DailyUsage | None,
    measured: Period,
    periods: tuple[Period, Period, Period],
) -> list[Bar]:
    """The periods are this one, the one before, and last year's."""
    by_month = zoom == Zoom.YEAR
    parts, *others = (
        period.whole_months if by_month else [Period.window_to(day, days=1) for day in period.days]
        for period in periods
    )

    def shown(flow: DailyUsage | None, part: Period) -> float | None:
        if flow is None or (not by_month and any(flow.from_bills[0, flow.columns(part)])):
            return None
        return measured_kwh(flow, part)

    def whole(parts: list[Period], place: int) -> float | None:
        is_whole = place < len(parts) and not _is_gap(usage, parts[place])
        return shown(usage, parts[place]) if is_whole else None

    peers = queries.figures(
        queries.newest_comparison(), Span.MONTH if by_month else Span.DAY, periods[0]
    )
    zone = current_study().zone
    return [
        Bar(
            datetime.combine(part.start, time(), zone),
            shown(usage, part),
            is_gap=part.end > measured.start and part.start < measured.end and _is_gap(usage, part),
            export_kwh=shown(sent, part),
            previous=whole(others[0], place),
            last_year=whole(others[1], place),
            average=figures.average if (figures := peers.get(part.last_day)) else None,
            efficient=figures.efficient if figures else None,
        )
        for place, part in enumerate(parts)
    ]


def of_a_day(home: HomeReadings, day: date, previous: date, last_year: date) -> list[Bar]:
    """As fine as its readings allow. Other days are matched by the time on the clock."""
    found = home.curves(Period.window_to(day, days=2)) | home.curves(Period.window_to(last_year, 1))
    if (curve := found.get(day)) is None or (step := curve.step) is None:
        return []
    zone = current_study().zone
    before, year_before = (
        {start.time(): kwh for start, kwh in _slots(found.get(other), step, zone)}
        for other in (previous, last_year)
    )
    sent = _slots(curve, step, zone, sent_out=True)
    return [
        Bar(
            start, kwh, kwh is None, export, before.get(start.time()), year_before.get(start.time())
        )
        for (start, kwh), (_, export) in zip(_slots(curve, step, zone), sent, strict=True)
    ]


def measured_kwh(usage: DailyUsage, period: Period) -> float | None:
    """Not scaled up for gaps."""
    days = usage.columns(period)
    return round(sum(usage.kwh[0, days].tolist()), 2) if any(usage.coverage[0, days]) else None


def _is_gap(usage: DailyUsage, period: Period) -> bool:
    return sum(usage.coverage[0, usage.columns(period)].tolist()) < MIN_COVERAGE * len(period)


def _slots(
    curve: Curve | None, step: int, zone: ZoneInfo, *, sent_out: bool = False
) -> list[tuple[datetime, float | None]]:
    if curve is None:
        return []
    return [
        (
            datetime.fromtimestamp(curve.midnight + place * step, zone),
            None if math.isnan(kwh) else round(kwh, 3),
        )
        for place, kwh in enumerate(curve.kwh(step, sent_out=sent_out).tolist())
    ]
