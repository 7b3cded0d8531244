"""Who gets to see which meter and for which days, and whether it counts in the study."""

from collections.abc import Mapping
from datetime import date, datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Max, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from households.models import Household
from households.queries import locked_study
from meters import queries
from meters.imports import erasure
from meters.invitations import codes
from meters.models import Invitation, Meter, Occupancy, WrongCode

GUESS_WINDOW = timedelta(hours=1)
MAX_GUESSES_BY_HOUSEHOLD = 8
MAX_GUESSES_BY_ADDRESS = 40
UNKNOWN_CODE = "unknown_code"


@transaction.atomic
def invite_unclaimed() -> QuerySet[Invitation]:
    """Give each unclaimed meter a code, keeping every code that is already in the post."""
    locked_study()  # or a second press of the button would invite the same meters
    Invitation.objects.bulk_create(
        Invitation(meter=meter, code=codes.generate()) for meter in queries.uninvited()
    )
    return queries.invitations()


@transaction.atomic
def reissue(meter: Meter) -> Invitation:
    """Give an unclaimed meter a new code, which voids any earlier one."""
    if Meter.objects.select_for_update().filter(queries.claimed(), pk=meter.pk):
        raise ValidationError(_("A household has linked this meter. End its occupancy first."))
    return Invitation.objects.update_or_create(meter=meter, defaults={"code": codes.generate()})[0]


def find_invitation(typed: str, household: Household, *, address: str, now: datetime) -> Invitation:
    """Return the invitation with this code. Refuse a wrong code, and too many guesses.

    Call this outside a transaction, or the refusal would roll back the record of the guess.
    """
    forget_wrong_codes(now=now)
    # Recorded before it is counted, so that guesses sent at the same moment see each other.
    guess = WrongCode.objects.create(household=household, address=address, tried_at=now)
    if (
        WrongCode.objects.filter(household=household).count() > MAX_GUESSES_BY_HOUSEHOLD
        or WrongCode.objects.filter(address=address).count() > MAX_GUESSES_BY_ADDRESS
    ):
        guess.delete()
        raise ValidationError(_("Too many codes were tried. Please try again in an hour."))
    invitation = queries.invitations().filter(code=codes.normalise(typed)).first()
    if invitation is None:
        raise _unknown_code()
    guess.delete()
    return invitation


def forget_wrong_codes(*, now: datetime) -> None:
    """Delete the guesses that no longer count against the limits."""
    WrongCode.objects.filter(tried_at__lte=now - GUESS_WINDOW).delete()


@transaction.atomic
def redeem(
    invitation: Invitation, household: Household, *, moved_in: date | None, now: datetime
) -> Household | None:
    """Start the occupancy. Return the imported household that turns out to be this one, if any."""
    meter = _lock_for(household, invitation.meter)
    deleted, _kinds = Invitation.objects.filter(pk=invitation.pk, code=invitation.code).delete()
    if not deleted or _is_claimed(meter):
        raise _unknown_code()
    return _move_in(meter, household, moved_in=moved_in, now=now)


@transaction.atomic
def link_without_code(
    meter: Meter, household: Household, *, moved_in: date | None, now: datetime
) -> Household | None:
    """Do as `redeem` does, for a meter that the utility says is this customer's."""
    meter = _lock_for(household, meter)
    if cause := why_not_without_code(meter, household):
        raise ValidationError(cause)
    Invitation.objects.filter(meter=meter).delete()
    return _move_in(meter, household, moved_in=moved_in, now=now)


def why_not_without_code(meter: Meter, household: Household) -> str:
    """Return why the utility's word is not enough to link this meter, or "" if it is."""
    if _is_claimed(meter):
        return _(
            "Another account has linked this meter. If that is someone in your home, share their "
            "account. If not, tell the people who run the study."
        )
    if meter.occupancies.filter(household=household).exists():
        # The utility can be slow to learn of a move.
        return _(
            "You have moved out of the home with this meter. If you live there again, ask the "
            "people who run the study for a code."
        )
    if meter.cancelled_links.filter(household=household).exists():
        return _(
            "The people who run the study have removed your link to this meter. If it is yours, "
            "ask them for a code."
        )
    is_erased = queries.erasures().filter(meter=meter, end=None).exists()
    if is_erased and not Invitation.objects.filter(meter=meter).exists():
        return _(
            "The study no longer takes readings from this meter. To take part with it, ask the "
            "people who run the study for a code."
        )
    return ""


def _lock_for(household: Household, meter: Meter) -> Meter:
    """Lock the meter, so that a code and a sign-in cannot both link it, and read it afresh."""
    locked = Meter.objects.select_for_update(no_key=True).get(pk=meter.pk)
    if queries.current_occupancy(household):
        raise ValidationError(_("Your home already has a meter."))
    return locked


def _is_claimed(meter: Meter) -> bool:
    return Meter.objects.filter(queries.claimed(), pk=meter.pk).exists()


def _move_in(
    meter: Meter, household: Household, *, moved_in: date | None, now: datetime
) -> Household | None:
    moved_in = max(filter(None, [moved_in, meter.moved_in]), default=None)
    erased_until = erasure.resume(meter, moved_in, now=now)
    if moved_in and moved_in <= queries.records_begin(today=now.date()):
        moved_in = None

    surveyed = None
    if present := meter.occupancies.filter(end=None).first():
        if moved_in and _may_be_anothers_survey(present, moved_in):
            end_occupancy(present, on=moved_in)
        else:
            surveyed = present.household
            present.delete()
    start = max(filter(None, [moved_in, erased_until, _last_end(meter, household)]), default=None)
    Occupancy.objects.create(household=household, meter=meter, start=start)
    return surveyed


def first_possible_day(meter: Meter, household: Household, *, today: date) -> date:
    """Return the first day of the study's records that could be this household's at the meter."""
    bounds = [queries.records_begin(today=today), meter.moved_in, _last_end(meter, household)]
    for each in queries.erasures().filter(meter=meter).exclude(start=F("end")):
        bounds.append(each.end or timezone.localdate(each.erased_at) + timedelta(1))
    return min(today, max(filter(None, bounds)))


def _last_end(meter: Meter, household: Household) -> date | None:
    """Return when the meter's or the household's last occupancy ended. None may overlap those."""
    earlier = Occupancy.objects.filter(Q(meter=meter) | Q(household=household))
    return max(filter(None, earlier.values_list("end", flat=True)), default=None)


def _may_be_anothers_survey(surveyed: Occupancy, moved_in: date) -> bool:
    """Say whether someone who lived there before may have given the imported answers."""
    imported_at = surveyed.household.consented_at
    came_after_it = imported_at is not None and imported_at.date() < moved_in
    return came_after_it or not queries.predates_readings(surveyed.meter, moved_in)


def start_imported_occupancies(meters: Mapping[Household, int]) -> None:
    """Start imported households' occupancies of these meters, wherever nobody has lived before."""
    lived_in = set(Occupancy.objects.values_list("meter_id", flat=True))
    Occupancy.objects.bulk_create(
        Occupancy(household=household, meter_id=meter)
        for household, meter in meters.items()
        if meter not in lived_in
    )


@transaction.atomic
def end_occupancy(occupancy: Occupancy, *, on: date) -> None:
    """End an occupancy. `on` is the first day that belongs to the next tenant."""
    if occupancy.start and on < occupancy.start:
        raise ValidationError(_("The household only moved in after that day."))
    occupancy.end = on
    occupancy.save()
    # The letter went to the household that has now left.
    Invitation.objects.filter(meter=occupancy.meter).delete()


@transaction.atomic
def reserve_past_days(meter: Meter, start: date | None, end: date) -> None:
    """Give these days of a vacant meter to a nameless household, for a tenant lost in a restore."""
    ends = [*meter.occupancies.values_list("end", flat=True)]
    erased_until = meter.erasures.aggregate(day=Max("end"))["day"]
    first_free = max(filter(None, [start, erased_until, *ends]), default=None)
    if None not in ends and (first_free or date.min) < end:
        meter.occupancies.create(household=Household.objects.create(), start=first_free, end=end)


@transaction.atomic
def reopen_occupancy(occupancy: Occupancy) -> None:
    """Take back an end that was a mistake, the operator's or a newcomer's."""
    same_meter_or_household = Q(meter=occupancy.meter) | Q(household=occupancy.household)
    if Occupancy.objects.filter(same_meter_or_household, pk__gt=occupancy.pk).exists():
        raise ValidationError(
            _("This meter or this household has a later link. Remove that first.")
        )
    occupancy.end = None
    occupancy.save()
    Invitation.objects.filter(meter=occupancy.meter).delete()


@transaction.atomic
def cancel_occupancy(occupancy: Occupancy) -> None:
    """Delete an occupancy whose letter went astray. The meter's past goes to the next household."""
    Invitation.objects.filter(meter=occupancy.meter).delete()
    occupancy.meter.cancelled_links.create(household=occupancy.household)
    occupancy.delete()


def _unknown_code() -> ValidationError:
    return ValidationError(
        _(
            "We don't know that code. Check it against your letter. A code works only once: if "
            "someone in your home has used it, share their account."
        ),
        UNKNOWN_CODE,
    )


def set_ruling(meter: Meter, ruling: Meter.Ruling, *, now: datetime) -> None:
    """Record whether a meter counts in averages and models."""
    Meter.objects.filter(pk=meter.pk).update(ruling=ruling, ruled_at=now)
