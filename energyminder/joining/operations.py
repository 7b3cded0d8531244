"""Linking a household to a meter, which also brings along the home's imported survey answers."""

from datetime import date, datetime

from django.db import transaction

from households.consent import operations as consent
from households.models import Household
from meters.models import Meter, Occupancy
from meters.occupancies import operations as occupancies
from questions.answering.operations import move_imported
from trials.participation import operations as participation


def start_occupancy(
    household: Household, code: str, *, moved_in: date | None = None, address: str, now: datetime
) -> None:
    """Redeem the code, and take over the answers and trial arms of the meter's imported survey."""
    invitation = occupancies.find_invitation(code, household, address=address, now=now)
    with transaction.atomic():
        if surveyed := occupancies.redeem(invitation, household, moved_in=moved_in, now=now):
            _take_over(surveyed, household)


@transaction.atomic
def start_without_code(
    household: Household, meter: Meter, *, moved_in: date | None, now: datetime
) -> None:
    """Do the same for a meter that the utility's sign-in has named."""
    if surveyed := occupancies.link_without_code(meter, household, moved_in=moved_in, now=now):
        _take_over(surveyed, household)
    consent.offer_code(household, "")


def _take_over(surveyed: Household, household: Household) -> None:
    move_imported(away_from=surveyed, to=household)
    participation.transfer_assignments(away_from=surveyed, to=household)
    consent.take_over_survey_id(household, surveyed)


@transaction.atomic
def cancel_occupancy(occupancy: Occupancy, *, now: datetime) -> None:
    """Unlink a household that got another's letter. It keeps neither readings nor survey."""
    household, meter = occupancy.household, occupancy.meter
    occupancies.cancel_occupancy(occupancy)
    if household.user and household.survey_id == meter.identifier:
        surveyed = consent.give_up_survey_id(household, now=now)
        move_imported(away_from=household, to=surveyed)
        occupancies.start_imported_occupancies({surveyed: meter.pk})
