"""Storing the utility's days of moving in."""

from dataclasses import dataclass
from datetime import date

from django.utils.translation import gettext as _

from common.formatting import grouped
from common.tables.sources import Source
from households.queries import current_study
from meters.formats.meter_days import read_meter_days
from meters.models import Meter
from meters.queries import changed_hands, meters_listed

ROWS_IN_A_WRITE = 500


@dataclass(frozen=True)
class StoredMoves:
    meters: int
    unknown: int  # ids that no meter has
    upcoming: int  # rows whose day has not come
    changed_hands: int  # meters whose household came before the present customer

    def __str__(self) -> str:
        sentences = [
            (self.unknown, _("Unknown meters: %s.")),
            (self.upcoming, _("Moves still to come: %s. Load those once they have happened.")),
            (self.changed_hands, _("Households that may have left: %s. See Data → Moves.")),
        ]
        stored = _("Meters whose day of moving in was stored: %s.") % grouped(self.meters)
        return " ".join([stored, *(words % grouped(count) for count, words in sentences if count)])


def import_moves(source: Source, dates: str = "", *, today: date) -> StoredMoves:
    """Give each listed meter its latest day up to today, in place of any that it had."""
    name, rows = read_meter_days(source, current_study().zone, dates)
    first_rows = dict(rows.groupby("meter", sort=False).row.min().items())
    meters = meters_listed(name, {str(meter): row for meter, row in first_rows.items()})
    has_come = rows.day.dt.date <= today
    latest = rows[has_come & rows.meter.isin(meters)].groupby("meter").day.max()
    moved = [Meter(pk=meters[str(meter)], moved_in=day.date()) for meter, day in latest.items()]
    Meter.objects.bulk_update(moved, ["moved_in"], batch_size=ROWS_IN_A_WRITE)
    unknown, upcoming = len(first_rows) - len(meters), int((~has_come).sum())
    return StoredMoves(len(moved), unknown, upcoming, changed_hands(today=today).count())
