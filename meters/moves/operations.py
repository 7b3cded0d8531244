"""Storing the utility's days of moving in."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.db import transaction
from django.utils.timezone import localdate
from django.utils.translation import gettext as _

from common.formatting import grouped
from common.tables.sources import Source
from households.queries import current_study
from meters import queries
from meters.formats.meter_days import read_meter_days
from meters.models import Invitation, Meter, Occupancy
from meters.occupancies.operations import end_occupancy

ROWS_IN_A_WRITE = 500
POST_FORWARDED_FOR = timedelta(days=60)


@dataclass(frozen=True)
class StoredMoves:
    meters: int
    unknown: int  # ids that no meter has
    upcoming: int  # rows whose day has not come
    outdated: int  # meters that keep a later day
    voided_codes: int
    ended: int  # occupancies of households that had linked before the move
    changed_hands: int  # meters whose household came before the present customer

    def __str__(self) -> str:
        sentences = [
            (self.unknown, _("Unknown meters: %s.")),
            (self.upcoming, _("Moves still to come: %s. Load those once they have happened.")),
            (self.outdated, _("Meters that keep a later day which they already had: %s.")),
            (self.voided_codes, _("Codes voided, as an earlier resident may have them: %s.")),
            (self.ended, _("Households unlinked from the day of the move: %s.")),
            (self.changed_hands, _("Households that may have left: %s. See Data → Moves.")),
        ]
        stored = _("Meters whose day of moving in was stored: %s.") % grouped(self.meters)
        return " ".join([stored, *(words % grouped(count) for count, words in sentences if count)])


def import_moves(source: Source, dates: str, *, replace: bool, today: date) -> StoredMoves:
    """Give each listed meter its latest day up to today.

    A day goes back only with `replace`, or an old file would open the last residents' readings.
    """
    name, rows = read_meter_days(source, current_study().zone, dates, skip_undated=True)
    first_rows = {str(meter): row for meter, row in rows.groupby("meter").row.min().items()}
    meters = queries.meters_listed(name, first_rows)
    has_come = rows.day.dt.date <= today
    latest = rows[has_come & rows.meter.isin(meters)].groupby("meter").day.max()
    listed = {meters[str(meter)]: day.date() for meter, day in latest.items()}
    with transaction.atomic():
        known = dict(Meter.objects.exclude(moved_in=None).values_list("pk", "moved_in"))
        before = {pk: known.get(pk) or date.min for pk in listed}
        later = {pk: day for pk, day in listed.items() if day > before[pk]}
        outdated = 0 if replace else sum(day < before[pk] for pk, day in listed.items())
        moved = [Meter(pk=pk, moved_in=day) for pk, day in (listed if replace else later).items()]
        Meter.objects.bulk_update(moved, ["moved_in"], batch_size=ROWS_IN_A_WRITE)
        voided = _void_codes(later)
        ended = _end_earlier_links(later)
    return StoredMoves(
        meters=len(listed) - outdated,
        unknown=len(first_rows) - len(meters),
        upcoming=int((~has_come).sum()),
        outdated=outdated,
        voided_codes=voided,
        ended=ended,
        changed_hands=queries.changed_hands(today=today).count(),
    )


def _end_earlier_links(moves: dict[int, date]) -> int:
    """End the occupancies that were made before these days, as those cannot be the newcomers'.

    One that an operator has reopened since counts as made then.
    """
    zone = current_study().zone
    left = [
        each
        for each in Occupancy.objects.filter(end=None, household__user__isnull=False)
        if moves.get(each.meter_id, date.min)
        > max(localdate(each.changed_at, zone), each.start or date.min)
    ]
    for occupancy in left:
        end_occupancy(occupancy, on=moves[occupancy.meter_id])
    return len(left)


def _void_codes(moves: dict[int, date]) -> int:
    """Void the codes whose letters may have reached the customers who left on these days."""
    first = queries.published_imports().filter(owner=None).first()
    if first is None or first.published_at is None:
        return 0
    since = first.published_at.date() - POST_FORWARDED_FOR  # no letter is older than the readings
    voided = [each for each in Invitation.objects.all() if moves.get(each.meter_id, since) > since]
    for invitation in voided:
        invitation.delete()
    return len(voided)
