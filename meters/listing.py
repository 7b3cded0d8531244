"""A home's readings as they are stored, in the form of `usage.csv`."""

from collections.abc import Iterator
from datetime import datetime

import numpy as np

from households.models import Household
from households.queries import current_study
from meters import precedence
from meters.days import midnights
from meters.readings import intervals_in, stored_bills, stored_days
from meters.stays import by_meter, stays_of
from meters.storage import Published
from meters.usage import ALWAYS, Floats

HEADER = ["meter", "start", "end", "kwh"]


def rows(household: Household, *, replaced: bool = False) -> Iterator[list[object]]:
    """Those that count or, with `replaced`, those that a later import has corrected."""
    yield [*HEADER]
    zone = current_study().zone
    for meter, periods in _periods(household):
        counted = np.vstack([_counted(periods, sent_out=sent_out) for sent_out in (False, True)])
        shown = set(map(tuple, counted.tolist()))
        if replaced:
            shown = set(map(tuple, periods[:, :3].tolist())) - shown
        for start, end, kwh in sorted(shown):
            moments = (datetime.fromtimestamp(each, zone).isoformat() for each in (start, end))
            yield [meter, *moments, float(f"{kwh:.7g}")]


def _counted(periods: Floats, *, sent_out: bool) -> Floats:
    return precedence.counting(periods, sent_out=sent_out)[:, :3] * [1, 1, -1 if sent_out else 1]


def _periods(household: Household) -> Iterator[tuple[str, Floats]]:
    """A day's, or all bills', with their times in epoch seconds."""
    home, zone = Household.objects.filter(pk=household.pk), current_study().zone
    names = dict(household.occupancies.values_list("meter", "meter__identifier"))
    names |= household.own_meters.values_list("pk", "identifier")
    published = Published.of(home)
    for meter, stays in by_meter(stays_of(home)).items():
        for _stay, day, versions in stored_days({meter: stays}, published, ALWAYS):
            midnight = midnights(day, 0, zone)[0]
            yield names[meter], np.add(intervals_in(versions), [midnight, midnight, 0, 0])
        for bills in stored_bills({meter: stays}, published, ALWAYS).values():
            yield names[meter], np.array(bills)
