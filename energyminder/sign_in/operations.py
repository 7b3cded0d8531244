"""Acting on what the utility says at a sign-in."""

from datetime import date, datetime, timedelta

from django.utils import timezone

from energyminder.sign_in import queries
from households.models import Household
from meters.models import Occupancy
from meters.occupancies.operations import end_occupancy
from meters.queries import changed_hands, current_occupancy


def follow_claim(household: Household, *, now: datetime) -> Occupancy | None:
    """Note that the utility still names the meter, or end the occupancy and return it."""
    occupancy, named = current_occupancy(household), queries.named_meters(household, now=now)
    if not (occupancy and named):
        return None
    today = timezone.localdate(now)
    if not queries.seems_left(occupancy, named):
        Occupancy.objects.filter(pk=occupancy.pk).update(confirmed_on=today)
    elif end := _end_of(occupancy, today):
        end_occupancy(occupancy, on=end)
        return occupancy
    return None


def _end_of(occupancy: Occupancy, today: date) -> date | None:
    """Return the next customer's day, or else the first day that nothing shows to be theirs.

    A meter that came by code, and that the utility never named, may be on another's account.
    """
    if moved := changed_hands(today=today).filter(pk=occupancy.meter_id).first():
        return moved.moved_in
    return occupancy.confirmed_on and max(
        occupancy.confirmed_on + timedelta(1), occupancy.start or date.min
    )
