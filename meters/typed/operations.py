"""Meter readings and bills that a household types in. Together they are one import of its own."""

from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

import pandas as pd
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from common.formatting import written
from common.period import Period
from households.models import Household
from households.queries import current_study
from meters.formats.intake.rows import ESTIMATE
from meters.formats.readings import Readings
from meters.imports.operations import OWN_METER, free_time_zone, store_readings
from meters.models import Import, TypedEntry
from meters.usage.days import midnights
from meters.usage.plausibility import MAX_KWH_A_DAY
from meters.usage.queries import daily_usage

MAX_ENTRIES = 2000
LONGEST = timedelta(days=400)

UNUSUAL = "unusual"
UNUSUAL_TIMES = 3  # the household's own average, or that part of it
UNUSUAL_BY_KWH = 80  # at least, so that a day of laundry or a week away raises no question
UNUSUAL_KWH_A_DAY = 70  # for a household of which nothing else is known


class Use(NamedTuple):
    """The energy used in the period of a bill, or between two meter readings."""

    entry: TypedEntry  # the bill, or the later of two readings
    start: date
    end: date  # excluded
    kwh: float


@transaction.atomic
def add(entry: TypedEntry, *, is_confirmed: bool = False) -> None:
    """Store an entry. An unusual amount is refused with the code `UNUSUAL` until confirmed."""
    household = Household.objects.select_for_update().get(pk=entry.household_id)
    others = list(household.typed_entries.all())
    if len(others) >= MAX_ENTRIES:
        raise ValidationError(_("There is no room for more entries. Please send a file instead."))
    (_check_bill if entry.first_day else _check_reading)(entry, others)
    if not is_confirmed:
        _check_not_unusual(entry, others)
    entry.save()
    _store(household)


@transaction.atomic
def remove(entry: TypedEntry) -> None:
    """Delete an entry, and the use that followed from it."""
    household = Household.objects.select_for_update().get(pk=entry.household_id)
    entry.delete()
    _store(household)


def uses(entries: list[TypedEntry]) -> list[Use]:
    """Return the use between readings, and then that of the bills, which replace it."""
    readings = sorted((each for each in entries if not each.first_day), key=lambda each: each.day)
    between = [
        Use(later, earlier.day, later.day, later.kwh - earlier.kwh)
        for earlier, later in pairwise(readings)
        if not later.is_new_meter
        and later.kwh >= earlier.kwh
        and later.day - earlier.day <= LONGEST
    ]
    first_days = {each.first_day for each in entries}
    return between + [
        # Many bills name the same day as one's last and the next one's first.
        Use(bill, first, bill.day + timedelta(bill.day not in first_days - {first}), bill.kwh)
        for bill in entries
        if (first := bill.first_day)
    ]


def _check_bill(bill: TypedEntry, others: list[TypedEntry]) -> None:
    first, last = bill.first_day or bill.day, bill.day
    if last <= first:
        raise ValidationError(_("A bill's last day comes after its first."))
    if last - first >= LONGEST:
        raise ValidationError(_("A bill can cover at most 400 days."))
    for other in others:
        if other.first_day and other.first_day < last and first < other.day:
            cause = _("This overlaps your bill up to %(day)s. Remove that one first.")
            raise ValidationError(cause % {"day": written(other.day, "j F Y")})
    _check_amount(bill.kwh, last - first)


def _check_reading(reading: TypedEntry, others: list[TypedEntry]) -> None:
    others = [other for other in others if not other.first_day]
    if any(other.day == reading.day for other in others):
        raise ValidationError(_("You have a reading for that day already. Remove it first."))
    for earlier, later in pairwise(sorted([*others, reading], key=lambda each: each.day)):
        if later.is_new_meter or not (earlier is reading or later is reading):
            continue
        if later.kwh < earlier.kwh:
            cause = _(
                "That would have the meter running backwards, next to your reading of %(day)s. "
                "Check the number, or say that the meter is new."
            )
            other = earlier if later is reading else later
            raise ValidationError(cause % {"day": written(other.day, "j F Y")})
        _check_amount(later.kwh - earlier.kwh, later.day - earlier.day)


def _check_amount(kwh: float, time: timedelta) -> None:
    if kwh > MAX_KWH_A_DAY * time.days:
        raise ValidationError(
            _("That would be far more than a home uses. Check the date, and leave out decimals.")
        )


def _check_not_unusual(entry: TypedEntry, others: list[TypedEntry]) -> None:
    """Refuse an amount far from the household's usual one.

    One wrong digit on a meter is thousands of kWh, and can still be what some home uses.
    """
    around = Period(entry.day - LONGEST, entry.day + LONGEST)
    household = Household.objects.filter(pk=entry.household_id)
    usual = daily_usage(household, around).kwh_a_day(around)[0]
    for use in uses([*others, entry]):
        # A reading ends one period, and may begin another.
        begins_it = not (entry.first_day or use.entry.first_day) and use.start == entry.day
        days = (use.end - use.start).days
        if (use.entry is entry or begins_it) and _is_unusual(use.kwh, days, usual):
            question = _(
                "That makes %(kwh)s kWh since %(day)s, or about %(rate)s a day. %(contrast)s "
                "Please check the number and the date."
            )
            contrast = _("Few homes use so much.")
            if usual > 0:
                contrast = _("You usually use about %(usual)s.") % {"usual": _rounded(usual)}
            figures = {"kwh": _rounded(use.kwh), "rate": _rounded(use.kwh / days)}
            figures |= {"day": written(use.start, "j F Y"), "contrast": contrast}
            raise ValidationError(question, UNUSUAL, figures)


def _is_unusual(kwh: float, days: int, usual_kwh_a_day: float) -> bool:
    if not usual_kwh_a_day > 0:
        return kwh > UNUSUAL_KWH_A_DAY * days
    low, high = sorted([kwh, usual_kwh_a_day * days])
    return high > max(UNUSUAL_TIMES * low, low + UNUSUAL_BY_KWH)


def _rounded(kwh: float) -> str:
    return number_format(round(kwh), force_grouping=True)


def _store(household: Household) -> None:
    """Replace the household's typed import with one made from its entries."""
    found, zone = uses(list(household.typed_entries.all())), current_study().zone
    Import.objects.filter(owner=household, channel=Import.Channel.TYPED).delete()
    if not found:
        free_time_zone()
        return
    rows = pd.DataFrame(
        {
            "meter": OWN_METER,
            "start": [midnights(use.start, 0, zone)[0] for use in found],
            "end": [midnights(use.end, 0, zone)[0] for use in found],
            "kwh": [use.kwh for use in found],
            # Nobody reads a meter at midnight, so a file's measurements come first.
            "marks": [0 if use.entry.first_day else ESTIMATE for use in found],
        }
    )
    store_readings([Readings.of("typed", rows)], owner=household, channel=Import.Channel.TYPED)
