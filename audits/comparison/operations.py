"""Preparing the figures about other homes, so that no page has to read their meters."""

import hashlib
from collections.abc import Container, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import QuerySet

from audits.comparison import similar_homes
from audits.comparison.basis import Basis, first_day_read_since
from audits.models import Comparison, GroupFigures, PeerFigures, Span
from common import privacy_gate
from common.arrays import Flags, Floats
from common.db import copy_rows
from common.period import WINDOW_DAYS, Period
from common.set_history import SetHistory
from households.admission.queries import admitted
from meters.usage import coverage
from meters.usage.daily import DailyUsage
from meters.usage.plausibility import Rulings, is_not_outlier
from meters.usage.queries import usage_from
from meters.usage.storage import PublishedReadings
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
SpanKey = tuple[str, date]  # a span and its last day
Kept = dict[type[Figures], list[int]]  # the ids of rows that still hold


def revision() -> str:
    """Return a digest that changes with the data behind the comparison."""
    return hashlib.sha256((usage_revision() + similar_homes.revision()).encode()).hexdigest()


def is_outdated(comparison: Comparison | None) -> bool:
    return comparison is None or comparison.revision != revision()


def refresh() -> Comparison:
    """Prepare and store a new comparison, and delete all but the one before it.

    It keeps those of the last one's figures that nothing has touched since.
    """
    comparison = Comparison(revision=revision())
    comparison.last_day = last_day = coverage.newest_common_day(admitted())
    kept: Kept = {}
    figures: list[Figures] = []
    if last_day:
        prepare = partial(_prepare, comparison, last_day)
        kept, figures = with_history(Publication.Kind.COMPARISON, prepare)
    with transaction.atomic():
        comparison.save()
        for model, ids in kept.items():
            copy_rows(model, ids, comparison=comparison.pk)
        for each in figures:
            each.comparison = comparison
        PeerFigures.objects.bulk_create(each for each in figures if isinstance(each, PeerFigures))
        GroupFigures.objects.bulk_create(each for each in figures if isinstance(each, GroupFigures))
        # The previous one stays for any page that is in the middle of reading it.
        newest = Comparison.objects.order_by("-pk").values_list("pk", flat=True)[:2]
        Comparison.objects.filter(pk__lt=min(newest)).delete()
    return comparison


def homes_behind(month: Period, households: list[int]) -> Flags:
    """Flag the households that the month's average holds."""
    return with_history(
        Publication.Kind.COMPARISON,
        lambda history: history.among(households).newest(_figure(Span.MONTH, month)),
    )


def _figure(span: Span, period: Period) -> str:
    return f"{span} {period.last_day}"


class _Slot(NamedTuple):
    """A span that gets figures, if they pass the gate."""

    span: Span
    period: Period
    has_similar_homes: bool

    @property
    def key(self) -> SpanKey:
        return self.span, self.period.last_day


def _prepare(
    comparison: Comparison, last_day: date, history: SetHistory
) -> tuple[Kept, list[Figures]]:
    """Return the kept and the new figures of every day, window and month that pass the gate."""
    comparison.basis, basis = "", Basis.read()
    newest_days = coverage.newest_days(admitted())
    if not privacy_gate.is_crowd(len(newest_days)):
        return {}, []
    # A home that waits for others stays out of new days too, which overlap with earlier figures.
    is_in = history.among(newest_days).select("homes", np.ones(len(newest_days), bool))
    homes = set(compress(newest_days, is_in))
    households = list(admitted().order_by("pk").values_list("pk", flat=True))
    is_in = np.isin(households, list(homes))
    split = similar_homes.split_of(households, is_in, history.among(households))
    comparison.basis = basis.digest_for(comparison, homes, split)

    slots, kept = _slots(last_day), {}
    previous = Comparison.objects.order_by("pk").last()
    if (
        previous
        and previous.last_day
        and previous.last_day <= last_day
        and previous.basis == basis.digest_for(previous, homes, split)
    ):
        touched = min(first_day_read_since(previous.created_at), previous.last_day + timedelta(1))
        untouched = [slot for slot in slots if slot.period.end <= touched]
        if kept := _kept(previous, untouched, history):
            slots = [slot for slot in slots if slot.period.end > touched]

    # A crowd of homes may be ahead of the rest, such as those with smart meters.
    newest = sorted(newest_days[home] for home in homes)
    if privacy_gate.is_crowd(sum(day > last_day for day in newest)):
        ahead = _slots(newest[-privacy_gate.MIN_HOMES])
        slots += [slot for slot in ahead if slot.period.last_day > last_day]
    if not slots:
        return kept, []
    peers = _Peers(_usage_for(slots, households, basis), is_in, basis, split)
    return kept, list(peers.figures(slots))


def _slots(last_day: date) -> list[_Slot]:
    """Return the spans up to this day."""
    days = PREPARED_DAYS
    if span := coverage.study_span():
        # A month that only began in it may still be covered well enough.
        days = min(days, (last_day - span.start).days + LONGEST_MONTH)
    prepared = Period.window_to(last_day, days)
    slots = []
    for place, day in enumerate(prepared.days, start=1):
        slots.append(_Slot(Span.DAY, Period.window_to(day, days=1), has_similar_homes=False))
        if place >= WINDOW_DAYS:
            is_recent = (last_day - day).days < WINDOWS_WITH_SIMILAR_HOMES
            slots.append(_Slot(Span.WINDOW, Period.window_to(day), is_recent))
    return slots + [_Slot(Span.MONTH, month, True) for month in prepared.whole_months]


def _kept(previous: Comparison, slots: list[_Slot], history: SetHistory) -> Kept:
    """Return a comparison's figures for these spans, and keep the gate's memory of them alive.

    Return none if the gate has forgotten one, since it must know the homes behind all.
    """
    names = {slot.key: _figure(slot.span, slot.period) for slot in slots}
    divided = {slot.key: slot.period for slot in slots if slot.has_similar_homes}
    peers, groups = _spans(previous.figures.all(), names), _spans(previous.groups.all(), divided)
    if any(names[key] not in history.sets for key in peers.values()):
        return {}
    subjects = set(names.values()).union(
        *(similar_homes.subjects(Span(span), period) for (span, _), period in divided.items())
    )
    history.renew(each for each in history.sets if similar_homes.subject_of(each) in subjects)
    return {PeerFigures: list(peers), GroupFigures: list(groups)} if peers else {}


def _spans(rows: QuerySet[Figures], among: Container[SpanKey]) -> dict[int, SpanKey]:
    """Return the span and last day of those rows that have one of these, by id."""
    found = rows.values_list("pk", "span", "last_day")
    return {pk: (span, last_day) for pk, span, last_day in found if (span, last_day) in among}


def _usage_for(slots: list[_Slot], households: list[int], basis: Basis) -> DailyUsage:
    """Return these homes' usage on all the days that the spans' figures look at."""
    ends = [slot.period.end for slot in slots]
    period = Period(min(ends) - timedelta(LONGEST_MONTH), max(ends))
    storage = PublishedReadings.of(admitted())
    return usage_from(households, basis.occupancies, storage, period, sent_out=False)


@dataclass(frozen=True)
class _Peers:
    """The usage of all admitted homes, with what decides which of them count in a figure."""

    usage: DailyUsage
    is_in: Flags
    basis: Basis
    split: similar_homes.Split

    def figures(self, slots: list[_Slot]) -> Iterator[Figures]:
        for span, period, has_similar_homes in slots:
            kwh = self._counted(self._kwh(span, period), period)
            selector = self.split.selector.beside(*rows_ending(period.last_day))
            homes = privacy_gate.pass_gate(_figure(span, period), kwh, selector, days=len(period))
            if homes is None:
                continue
            yield _figures(span, period, np.sort(kwh[homes]))
            if has_similar_homes:
                yield from similar_homes.figures(self.split, span, period, kwh, homes)

    def _kwh(self, span: Span, period: Period) -> Floats:
        if span == Span.DAY:
            return self.usage.metered(period.last_day)
        if span == Span.WINDOW:
            return self.usage.thirty_days(period.last_day)
        return self.usage.total(period)

    def _counted(self, kwh: Floats, period: Period) -> Floats:
        """Return `kwh` with gaps for the homes that stay out of this period's figures.

        A meter is judged over four weeks at least, since any home may use nothing for a day.
        """
        judged = Period.window_to(period.last_day, max(len(period), WINDOW_DAYS))
        ruled = Rulings.during(period, self.usage.households, self.basis.ruled)
        is_counted = self.is_in & ~self.basis.net_metering.during(period, self.usage.households)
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
