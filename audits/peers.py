"""Preparing the figures about other homes, so that no page has to read their meters."""

import hashlib
from collections.abc import Iterator
from datetime import date

import numpy as np
from django.db import transaction

from audits import groups
from audits.models import Comparison, GroupFigures, PeerFigures, Span
from households import privacy
from households.queries import participants
from meters import extent, readings
from meters.plausibility import Rulings, is_near_the_rest
from meters.queries import rulings
from meters.usage import WINDOW_DAYS, DailyUsage, Flags, Floats, Period
from modeling.queries import usage_revision

PREPARED_DAYS = 2 * 366 + WINDOW_DAYS
LONGEST_MONTH = 31
# Around the 20th, which by itself would be one home's use.
EFFICIENT_PERCENTILES = range(10, 31)
MAX_BANDS = 10
WINDOWS_WITH_GROUPS = 90

Figures = PeerFigures | GroupFigures


def revision() -> str:
    return hashlib.sha256((usage_revision() + groups.revision()).encode()).hexdigest()


def is_outdated(comparison: Comparison | None) -> bool:
    return comparison is None or comparison.revision != revision()


def refresh() -> Comparison:
    comparison = Comparison(revision=revision())
    comparison.last_day = last_day = extent.newest_common_day(participants())
    figures = list(_up_to(last_day)) if last_day else []
    # A crowd of homes may be ahead of the rest, such as those with smart meters.
    newest = sorted(extent.newest_days(participants()).values())
    if last_day and privacy.is_crowd(sum(day > last_day for day in newest)):
        figures += _up_to(newest[-privacy.MIN_HOMES], after=last_day)
    with transaction.atomic():
        comparison.save()
        for each in figures:
            each.comparison = comparison
        PeerFigures.objects.bulk_create(each for each in figures if isinstance(each, PeerFigures))
        GroupFigures.objects.bulk_create(each for each in figures if isinstance(each, GroupFigures))
        # The previous one stays for any page that is in the middle of reading it.
        kept = Comparison.objects.order_by("-pk").values_list("pk", flat=True)[:2]
        Comparison.objects.filter(pk__lt=min(kept)).delete()
    return comparison


def _up_to(last_day: date, *, after: date = date.min) -> Iterator[Figures]:
    days = min(PREPARED_DAYS, (last_day - after).days + LONGEST_MONTH)
    if span := extent.span():  # a month that only began in it may still be covered well enough
        days = min(days, (last_day - span.start).days + LONGEST_MONTH)
    usage = readings.daily_usage(participants(), Period.window_to(last_day, days))
    return (each for each in _all_figures(usage) if each and each.last_day > after)


def _all_figures(usage: DailyUsage) -> Iterator[Figures | None]:
    ruled, sorting = rulings(usage.households), groups.sorting_of(usage.households)
    for day in usage.period.days:
        kwh = _counted(usage.metered(day), usage, Period.window_to(day, days=1), ruled)
        yield _figures(Span.DAY, day, kwh, days=1)
    for day in usage.period.days[WINDOW_DAYS - 1 :]:
        kwh = _counted(usage.outcome(day), usage, Period.window_to(day), ruled)
        yield _figures(Span.WINDOW, day, kwh, days=WINDOW_DAYS)
        if (usage.period.end - day).days <= WINDOWS_WITH_GROUPS:
            yield from groups.figures(sorting, day, kwh, _is_metered(usage, Period.window_to(day)))
    for month in usage.period.whole_months:
        kwh = _counted(usage.total(month), usage, month, ruled)
        yield _figures(Span.MONTH, month.last_day, kwh, days=len(month))


def _counted(kwh: Floats, usage: DailyUsage, period: Period, ruled: Rulings) -> Floats:
    """With gaps for the homes that stay out of this period's figures.

    A meter is judged over four weeks at least, since any home may use nothing for a day.
    """
    judged = Period.window_to(period.last_day, max(len(period), WINDOW_DAYS))
    is_counted = ruled.admit(usage.kwh_a_day(judged)) & (is_near_the_rest(kwh) | ruled.included)
    is_counted &= ~np.isnan(kwh)
    if not privacy.hides_the_metered(is_metered := is_counted & _is_metered(usage, period)):
        is_counted &= ~is_metered
    return np.where(is_counted, kwh, np.nan)


def _is_metered(usage: DailyUsage, period: Period) -> Flags:
    return np.asarray(usage.within(period).from_utility.any(axis=1))


def _figures(span: Span, last_day: date, kwh: Floats, days: int) -> PeerFigures | None:
    group = privacy.Group.admit(kwh, days=days)
    if group is None:
        return None
    digits = 1 if span == Span.DAY else 0
    figures = PeerFigures(
        span=span,
        last_day=last_day,
        homes=privacy.blurred_count(len(group)),
        average=round(float(group.kwh.mean()), digits),
        efficient=round(float(np.percentile(group.kwh, EFFICIENT_PERCENTILES).mean()), digits),
    )
    if span == Span.WINDOW:
        bands = _bands(group, days)
        figures.band_averages = [round(band.mean()) for band in bands]
        figures.band_limits = [round(band.max()) for band in bands[:-1]]
        figures.tenths = np.percentile(group.kwh, range(10, 100, 10)).round().tolist()
    return figures


def _bands(group: privacy.Group, days: int) -> list[Floats]:
    """As many equal groups as can each pass the gate. A histogram's thin bars could not."""
    for count in range(min(MAX_BANDS, len(group) // privacy.MIN_HOMES), 1, -1):
        bands = np.array_split(group.kwh, count)
        if all(privacy.admits_all(band, days=days) for band in bands):
            return bands
    return []
