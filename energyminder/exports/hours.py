"""Hourly readings in an export: whose they may be, and their rows."""

from collections.abc import Collection, Iterator
from datetime import datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

import numpy as np
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from energyminder.exports.codebook import COLUMNS, HOURLY
from energyminder.exports.rows import Pseudonyms, Rows
from households.consent.queries import sharing_hours
from households.models import Household
from households.queries import current_consent_text, current_study
from meters.formats.clock import HOUR
from meters.usage import coverage
from meters.usage.curves import Curve
from meters.usage.household import HouseholdReadings

DECIMALS = 5  # beyond these lies only the noise of how readings are packed


def obstacle() -> str:
    """Return why no export may hold hours, or "" if one may."""
    if households():
        return ""
    if sharing_hours().exists():
        return _("No home whose consent covers hourly readings has any.")
    if current_consent_text().hours_clause:
        return _(
            "No home has agreed to a consent text that covers hourly readings. "
            "Imported homes, and those that agreed to an earlier text, have not."
        )
    return _(
        "The consent text does not cover hourly readings. "
        "An operator can change it for the homes that join from now on."
    )


def require_consent() -> None:
    if reason := obstacle():
        raise ValidationError(reason)


def households() -> set[int]:
    """Return the homes that have readings by the hour, and have agreed to share them."""
    return set(coverage.newest_fine_days(sharing_hours()))


def all_still_share(homes: Collection[int]) -> bool:
    """Say whether none has left, or come back under a text that does not cover its hours."""
    return not homes or set(homes) <= set(sharing_hours().values_list("pk", flat=True))


def rows(pseudonyms: Pseudonyms) -> Rows:
    """Yield these homes' hours as `import_readings` reads them, holding one home at a time."""
    yield [*COLUMNS[HOURLY]]
    zone = current_study().zone
    for pk, name in pseudonyms.items():
        readings = HouseholdReadings(Household.objects.get(pk=pk))
        curves = readings.curves(span) if (span := readings.span()) else {}
        for _day, curve in sorted(curves.items()):
            for start, end, kwh in _hours(curve, zone):
                yield [name, start, end, kwh]


def _hours(curve: Curve, zone: ZoneInfo) -> Iterator[tuple[str, str, float]]:
    """Yield a day's known hours, and a second, negative row for each that sent energy out."""
    stamps = _stamps(curve.midnight, curve.seconds, zone)
    used = curve.kwh(HOUR).round(DECIMALS)
    has_sent = (curve.periods[:, 2] < 0).any()
    sent = curve.kwh(HOUR, sent_out=True).round(DECIMALS) if has_sent else np.zeros_like(used)
    for hour, (taken, given) in enumerate(zip(used.tolist(), sent.tolist(), strict=True)):
        if taken >= 0:  # a gap is NaN
            yield stamps[hour], stamps[hour + 1], abs(taken)
        if given > 0:
            yield stamps[hour], stamps[hour + 1], -given


@lru_cache(maxsize=4000)
def _stamps(midnight: int, seconds: int, zone: ZoneInfo) -> list[str]:
    """Return the edges of a day's hours. Their offsets tell the two passes of an hour apart."""
    edges = [*range(midnight, midnight + seconds, HOUR), midnight + seconds]
    return [datetime.fromtimestamp(edge, zone).isoformat() for edge in edges]
