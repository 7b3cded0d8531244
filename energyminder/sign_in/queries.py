"""Which accounts are the utility's customers, and which meters it has named for them."""

from dataclasses import dataclass
from datetime import datetime

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.utils.translation import gettext as _

from energyminder.sign_in import claims
from households.models import Household, User
from meters.models import Meter, Occupancy
from meters.occupancies.operations import why_not_without_code
from meters.queries import meters


@dataclass(frozen=True)
class NamedMeter:
    """A meter that the utility says is a customer's."""

    identifier: str
    meter: Meter | None  # None: the study does not know it
    obstacle: str  # why it cannot be linked, or ""


def customer_of(user: User | None) -> SocialAccount | None:
    """Return the user's account at the utility, if its sign-in is set up and they have used it."""
    if not settings.OIDC:
        return None
    connected = SocialAccount.objects.filter(user=user, provider=claims.issuer())
    return connected.order_by("last_login").last()


def named_meters(household: Household, *, now: datetime) -> list[NamedMeter] | None:
    """Return the meters that the utility has just named, or None if it must be asked."""
    customer = customer_of(household.user)
    if customer is None or now - customer.last_login > claims.BELIEVED_FOR:
        return None
    return [_look_up(each, household) for each in customer.extra_data["meters"]]


def seems_left(occupancy: Occupancy, named: list[NamedMeter]) -> bool:
    """Say whether the utility names only other meters. Naming none may just be its fault."""
    return bool(named) and all(each.identifier != occupancy.meter.identifier for each in named)


def _look_up(claimed: str | int, household: Household) -> NamedMeter:
    meter = meters().filter(identifier=str(claimed)).first()
    # A number has lost any zeros in front, so 7 could be the customer of meter 007.
    is_in_doubt = isinstance(claimed, int) and meters().filter(identifier__regex=f"^0+{claimed}$")
    if meter is None or is_in_doubt:
        return NamedMeter(str(claimed), None, _("The study has no readings for this meter."))
    return NamedMeter(meter.identifier, meter, why_not_without_code(meter, household))
