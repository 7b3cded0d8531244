"""Preparing the figures about other homes, so that no page has to read their meters."""

from collections.abc import Iterator
from datetime import date

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from audits.models import Comparison, PeerFigures, Span
from households import privacy
from households.queries import participants
from meters import readings
from meters.usage import WINDOW_DAYS, DailyUsage, Period
from modeling.methods.survey import is_plausible
from modeling.queries import usage_revision

PREPARED_DAYS = 2 * 366 + WINDOW_DAYS
LONGEST_MONTH = 31
EFFICIENT_PERCENTILE = 20
MAX_BANDS = 10


def refresh() -> Comparison:
    revision = usage_revision()
    last_day = readings.newest_common_day(participants())
    figures = list(_up_to(last_day)) if last_day else []
    # A crowd of homes may be ahead of the rest, such as those with smart meters.
    newest = sorted(readings.newest_days(participants()).values())
    if last_day and privacy.is_crowd(sum(day > last_day for day in newest)):
        figures += _up_to(newest[-privacy.MIN_HOMES], after=last_day)
    with transaction.atomic():
        comparison = Comparison.objects.create(revision=revision, last_day=last_day)
        for each in figures:
            each.comparison = comparison
        PeerFigures.objects.bulk_create(figures)
        # The previous one stays for any page that is in the middle of reading it.
        kept = Comparison.objects.order_by("-pk").values_list("pk", flat=True)[:2]
        Comparison.objects.filter(pk__lt=min(kept)).delete()
    return comparison


def _up_to(last_day: date, *, after: date = date.min) -> Iterator[PeerFigures]:
    days = min(PREPARED_DAYS, (last_day - after).days + LONGEST_MONTH)
    usage = readings.daily_usage(participants(), Period.window_to(last_day, days))
    return (each for each in _all_figures(usage) if each and each.last_day > after)


def _all_figures(usage: DailyUsage) -> Iterator[PeerFigures | None]:
    for day in usage.period.days:
        yield _figures(Span.DAY, day, usage.metered(day), days=1)
    for day in usage.period.days[WINDOW_DAYS - 1 :]:
        yield _figures(Span.WINDOW, day, usage.outcome(day), days=WINDOW_DAYS)
    for month in usage.period.whole_months:
        yield _figures(Span.MONTH, month.last_day, usage.total(month), days=len(month))


def _figures(span: Span, last_day: date, kwh: NDArray[np.float64], days: int) -> PeerFigures | None:
    group = privacy.Group.admit(kwh[is_plausible(kwh)], days=days)
    if group is None:
        return None
    digits = 1 if span == Span.DAY else 0
    figures = PeerFigures(
        span=span,
        last_day=last_day,
        homes=privacy.blurred_count(len(group)),
        average=round(float(group.kwh.mean()), digits),
        efficient=round(float(np.percentile(group.kwh, EFFICIENT_PERCENTILE)), digits),
    )
    if span == Span.WINDOW:
        bands = _bands(group, days)
        figures.band_averages = [round(band.mean()) for band in bands]
        figures.band_limits = [round(band.max()) for band in bands[:-1]]
        figures.tenths = np.percentile(group.kwh, range(10, 100, 10)).round().tolist()
    return figures


def _bands(group: privacy.Group, days: int) -> list[NDArray[np.float64]]:
    """As many equal groups as can each pass the gate. A histogram's thin bars could not."""
    for count in range(min(MAX_BANDS, len(group) // privacy.MIN_HOMES), 1, -1):
        bands = np.array_split(group.kwh, count)
        if all(privacy.admits_all(band, days=days) for band in bands):
            return bands
    return []
