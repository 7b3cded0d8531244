"""Acting on what the utility says at a sign-in."""

from datetime import datetime

from django.utils import timezone

from energyminder.sign_in import queries
from households.models import Household
from meters.occupancies.operations import end_occupancy
from meters.queries import changed_hands, current_occupancy


def follow_known_move(household: Household, *, now: datetime) -> None:
    """End an occupancy that the sign-in no longer names, if its next customer's day is known."""
    occupancy, named = current_occupancy(household), queries.named_meters(household, now=now)
    if occupancy and named and queries.seems_left(occupancy, named):
        moved = changed_hands(today=timezone.localdate(now)).filter(pk=occupancy.meter_id).first()
        if moved and moved.moved_in:
            end_occupancy(occupancy, on=moved.moved_in)
