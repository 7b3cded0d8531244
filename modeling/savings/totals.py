"""The total that an analyst's page shows, through which no single meter may be read.

An analyst chooses the meters by their ids, and otherwise sees homes only under pseudonyms.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import astuple, replace
from statistics import fmean

import numpy as np
from django.db import transaction
from django.db.models import Max

from common.arrays import Flags
from common.privacy_gate import is_crowd
from households.queries import locked_study
from meters.usage.queries import METERS_IN_A_QUERY
from modeling.fits.publishing import meter_names, with_history
from modeling.methods.savings.ranges import total_of
from modeling.methods.savings.results import Saving, Verdict
from modeling.models import ListedMeter, Publication, SavingsList
from modeling.savings.listed_meters import ListEvaluation
from modeling.savings.partition import Cell, Choice, Entry, choose
from modeling.savings.results import LeftOut, ListTotal, NoTotal

LACKS_READINGS_SINCE = {Verdict.NO_READINGS_SINCE, Verdict.MANY_GAPS, Verdict.TOO_EARLY}
ROUNDED_TO = 1 / 300  # of the total, at most


@transaction.atomic
def publish(savings_list: SavingsList, found: ListEvaluation) -> None:
    """Store a list's total, with what later totals must know of its meters."""
    locked_study()  # or a home could be erased in between
    entries, too_large = _entries(savings_list, found)
    choice = choose(entries, _earlier_cells())
    _remember(savings_list, entries, choice)
    total = _total(savings_list, found, choice.meters)
    if not total.saving:
        has_large = bool(choice.too_large or too_large & found.counted.keys())
        total = replace(total, why_none=_why_none(len(found.counted), has_large=has_large))
    savings_list.keep(total)


def would_count(savings_list: SavingsList, found: ListEvaluation) -> set[int]:
    """Return the meters that a total would hold, and store nothing."""
    return set(choose(_entries(savings_list, found)[0], _earlier_cells()).meters)


def comparators(meters: list[int], *, listed: Collection[int], counted: Collection[int]) -> Flags:
    """Flag the meters that a total's comparison group may hold.

    A meter's leaving the group shows how its use changed. So the unlisted change five at a time,
    and a listed one is in it, until its day, only if the total holds it too.
    """
    names = meter_names()
    unlisted = with_history(
        Publication.Kind.SAVINGS,
        lambda history: history.among(names[pk] for pk in meters).select(
            "unlisted", ~np.isin(meters, list(listed))
        ),
    )
    return unlisted | np.isin(meters, list(counted))


def _entries(savings_list: SavingsList, found: ListEvaluation) -> tuple[dict[int, Entry], set[int]]:
    """Return what each meter would add, and the meters that were too large for an earlier list."""
    still_listed = set(savings_list.meters.values_list("meter", flat=True))
    # Trying a large home in list after list would tell just how large it is.
    too_large = set(ListedMeter.objects.filter(is_too_large=True).values_list("meter", flat=True))
    entries = {
        meter: Entry(each.period.start, round(max(each.saving.kwh, each.saving.expected_kwh), 1))
        for meter, each in found.counted.items()
        if each.saving and meter in still_listed and meter not in too_large
    }
    return entries, too_large


def _earlier_cells() -> list[Cell]:
    cells = defaultdict[int | None, Cell](Cell)
    rows = ListedMeter.objects.exclude(cell=None).order_by("savings_list")
    for cell, meter, day, kwh in rows.values_list("cell", "meter", "day", "kwh"):
        if meter and day and kwh is not None:
            cells[cell].entries.setdefault(meter, []).append(Entry(day, kwh))
        else:
            cells[cell].has_erased = True
    return list(cells.values())


def _remember(savings_list: SavingsList, entries: Mapping[int, Entry], choice: Choice) -> None:
    """Keep the list's chosen and too large meters, and give each chosen cell a new number."""
    savings_list.meters.all().delete()
    counted = ListedMeter.objects.exclude(cell=None)
    first = (counted.aggregate(last=Max("cell"))["last"] or 0) + 1
    rows = [
        ListedMeter(savings_list=savings_list, meter_id=pk, day=entries[pk].day, is_too_large=True)
        for pk in choice.too_large
    ]
    for cell, meters in enumerate(choice.cells, start=first):
        for start in range(0, len(meters), METERS_IN_A_QUERY):
            counted.filter(meter__in=meters[start : start + METERS_IN_A_QUERY]).update(cell=cell)
        rows += [
            ListedMeter(savings_list=savings_list, meter_id=pk, cell=cell, **entries[pk]._asdict())
            for pk in meters
        ]
    ListedMeter.objects.bulk_create(rows)


def _total(savings_list: SavingsList, found: ListEvaluation, meters: list[int]) -> ListTotal:
    lacking = (each for each in found.evaluations.values() if not each.saving)
    left_out = Counter(
        {
            LeftOut.UNKNOWN: savings_list.unknown,
            LeftOut.AFTER_END: len(found.after_end),
            LeftOut.REPORTING: sum(each.verdict in LACKS_READINGS_SINCE for each in lacking),
            LeftOut.PRIVACY: len(found.counted) - len(meters),
        }
    )
    left_out[LeftOut.BASELINE] = savings_list.listed - len(meters) - left_out.total()
    if not (homes := [found.evaluations[pk] for pk in meters]):
        return ListTotal(dict(+left_out))
    return ListTotal(
        dict(+left_out),
        homes=len(homes),
        saving=_rounded(total_of(homes)),
        mean_days=round(fmean(len(each.period) for each in homes)),
        allows_for_weather=fmean(each.allows_for_weather for each in homes) > 0.5,
        allows_for_others=fmean(each.allows_for_others for each in homes) > 0.5,
    )


def _why_none(homes: int, *, has_large: bool) -> NoTotal:
    if not is_crowd(homes):
        return NoTotal.FEW_HOMES
    return NoTotal.LARGE_HOMES if has_large else NoTotal.LIKE_EARLIER


def _rounded(total: Saving) -> Saving:
    digits = -math.floor(math.log10(max(total.expected_kwh * ROUNDED_TO, 1)))
    return Saving(*(round(each, digits) for each in astuple(total)))
