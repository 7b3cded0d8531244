"""Linking a household to a meter, which also brings along the home's imported survey answers."""

from datetime import date, datetime

from django.db import transaction

from households import operations as households
from households.models import Household
from meters import operations as meters
from meters.models import Occupancy
from questions.imported import move_imported
from trials import taking_part


def link_meter(
    household: Household, code: str, *, moved_in: date | None = None, address: str, now: datetime
) -> None:
    invitation = meters.find_invitation(code, household, address=address, now=now)
    with transaction.atomic():
        if surveyed := meters.redeem(invitation, household, moved_in=moved_in, now=now):
            move_imported(away_from=surveyed, to=household)
            taking_part.hand_over(away_from=surveyed, to=household)
            households.take_over(household, surveyed)


@transaction.atomic
def cancel_link(occupancy: Occupancy, *, now: datetime) -> None:
    """For a letter that reached the wrong home, which keeps neither readings nor survey."""
    household, meter = occupancy.household, occupancy.meter
    meters.cancel_occupancy(occupancy)
    if household.user and household.survey_id == meter.identifier:
        surveyed = households.give_up_survey_id(household, now=now)
        move_imported(away_from=household, to=surveyed)
        meters.house_surveyed({surveyed: meter.pk})
