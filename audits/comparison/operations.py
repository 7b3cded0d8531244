"""Preparing the figures about other homes, so that no page has to read their meters."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import compress

import numpy as np
from django.db import transaction

from audits.comparison import similar_homes
from audits.models import Comparison, GroupFigures, PeerFigures, Span
from common import privacy_gate
from common.arrays import Flags, Floats
from common.period import WINDOW_DAYS, Period
from common.set_history import Selector, SetHistory
from households.admission.queries import admitted
from meters.queries import ruled_periods
from meters.usage import coverage
from meters.usage import queries as usage_queries
from meters.usage.daily import DailyUsage
from meters.usage.net_metering import NetMetering
from meters.usage.plausibility import RuledPeriod, Rulings, is_not_outlier
from modeling.fits.publishing import with_history
from modeling.fits.queries import usage_revision
from modeling.models import Publication
from modeling.representativeness.selection import rows_ending

PREPARED_DAYS = 2 * 366 + WINDOW_DAYS
LONGEST_MONTH = 31
# Around the 20th, which by itself would be one home's use.
EFFICIENT_PERCENTILES = range(10, 31)
MAX_BANDS = 10
WINDOWS_WITH_SIMILAR_HOMES = 90

Figures = PeerFigures | GroupFigures


def revision() -> str:
    """Return a digest that changes with the data behind the comparison."""
    return hashlib.sha256((usage_revision() + similar_homes.revision()).encode()).hexdigest()


def is_outdated(comparison: Comparison | None) -> bool:
    return comparison is None or comparison.revision != revision()


def refresh() -> Comparison:
    """Prepare and store a new comparison, and delete all but the one before it."""
    comparison = Comparison(revision=revision())
    comparison.last_day = last_day = coverage.newest_common_day(admitted())
    figures = []
    if last_day:
        figures = with_history(Publication.Kind.COMPARISON, partial(_prepare, last_day))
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


def homes_behind(month: Period, households: list[int]) -> Flags:
    """Flag the households that the month's average holds."""
    return with_history(
        Publication.Kind.COMPARISON,
        lambda history: history.among(households).newest(_figure(Span.MONTH, month)),
    )


def _figure(span: Span, period: Period) -> str:
    return f"{span} {period.last_day}"


def _prepare(last_day: date, history: SetHistory) -> list[Figures]:
    """Return the figures of every day, window and month that pass the privacy gate."""
    newest_days = coverage.newest_days(admitted())
    if not privacy_gate.is_crowd(len(newest_days)):
        return []
    # A home that waits for others stays out of new days too, which overlap with earlier figures.
    is_in = history.among(newest_days).select("homes", np.ones(len(newest_days), bool))
    homes = set(compress(newest_days, is_in))
    figures = list(_up_to(last_day, homes, history))
    # A crowd of homes may be ahead of the rest, such as those with smart meters.
    newest = sorted(newest_days[home] for home in homes)
    if privacy_gate.is_crowd(sum(day > last_day for day in newest)):
        figures += _up_to(newest[-privacy_gate.MIN_HOMES], homes, history, after=last_day)
    return figures


def _up_to(
    last_day: date, homes: set[int], history: SetHistory, *, after: date = date.min
) -> Iterator[Figures]:
    """Yield the figures of these homes for the spans that end after `after`, up to `last_day`."""
    days = min(PREPARED_DAYS, (last_day - after).days + LONGEST_MONTH)
    if (
        span := coverage.study_span()
    ):  # a month that only began in it may still be covered well enough
        days = min(days, (last_day - span.start).days + LONGEST_MONTH)
    usage = usage_queries.daily_usage(admitted(), Period.window_to(last_day, days))
    peers = _Peers(
        usage,
        np.isin(usage.households, list(homes)),
        ruled_periods(),
        NetMetering.of(admitted()),
        history.among(usage.households),
    )
    return peers.figures(after)


@dataclass(frozen=True)
class _Peers:
    """The usage of all admitted homes, with what decides which of them count in a figure."""

    usage: DailyUsage
    is_in: Flags
    ruled: list[RuledPeriod]
    net_metering: NetMetering
    selector: Selector

    def figures(self, after: date) -> Iterator[Figures]:
        split = similar_homes.split_of(self.usage.households, self.is_in, self.selector)
        for span, period, kwh in self._spans(after):
            kwh = self._counted(kwh, period)
            figure = _figure(span, period)
            selector = self.selector.beside(*rows_ending(period.last_day))
            homes = privacy_gate.pass_gate(figure, kwh, selector, days=len(period))
            if homes is None:
                continue
            yield _figures(span, period, np.sort(kwh[homes]))
            is_recent = (self.usage.period.end - period.last_day).days <= WINDOWS_WITH_SIMILAR_HOMES
            if span == Span.MONTH or (span == Span.WINDOW and is_recent):
                yield from similar_homes.figures(split, span, period, kwh, homes)

    def _spans(self, after: date) -> Iterator[tuple[Span, Period, Floats]]:
        usage = self.usage
        for place, day in enumerate(usage.period.days, start=1):
            if day > after:
                yield Span.DAY, Period.window_to(day, days=1), usage.metered(day)
            if day > after and place >= WINDOW_DAYS:
                yield Span.WINDOW, Period.window_to(day), usage.thirty_days(day)
        for month in usage.period.whole_months:
            if month.last_day > after:
                yield Span.MONTH, month, usage.total(month)

    def _counted(self, kwh: Floats, period: Period) -> Floats:
        """Return `kwh` with gaps for the homes that stay out of this period's figures.

        A meter is judged over four weeks at least, since any home may use nothing for a day.
        """
        judged = Period.window_to(period.last_day, max(len(period), WINDOW_DAYS))
        ruled = Rulings.during(period, self.usage.households, self.ruled)
        is_counted = self.is_in & ~self.net_metering.during(period, self.usage.households)
        is_counted &= ruled.admit(self.usage.kwh_a_day(judged))
        is_counted &= is_not_outlier(kwh) | ruled.included
        return np.where(is_counted, kwh, np.nan)


def _figures(span: Span, period: Period, ascending: Floats) -> PeerFigures:
    digits = 1 if span == Span.DAY else 0
    figures = PeerFigures(
        span=span,
        last_day=period.last_day,
        homes=privacy_gate.blurred_count(len(ascending)),
        average=round(float(ascending.mean()), digits),
        efficient=round(float(np.percentile(ascending, EFFICIENT_PERCENTILES).mean()), digits),
    )
    if span == Span.WINDOW:
        bands = _bands(ascending, len(period))
        figures.band_averages = [round(band.mean()) for band in bands]
        figures.band_limits = [round(band.max()) for band in bands[:-1]]
        figures.tenths = np.percentile(ascending, range(10, 100, 10)).round().tolist()
    return figures


def _bands(ascending: Floats, days: int) -> list[Floats]:
    """Cut the homes into as many equal bands as can each pass the gate.

    A histogram's thin bars could not pass it.
    """
    for count in range(min(MAX_BANDS, len(ascending) // privacy_gate.MIN_HOMES), 1, -1):
        bands = np.array_split(ascending, count)
        if all(privacy_gate.admits_all(band, days=days) for band in bands):
            return bands
    return []
