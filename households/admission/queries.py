"""Which participants are admitted, and which are not yet."""

from django.db.models import Count, Max, Q, QuerySet

from households.models import Household
from households.queries import participants


def admitted() -> QuerySet[Household]:
    """Return the participants that may enter a figure about others."""
    return participants().filter(_came_by_code_or_import() | Q(admitted_at__isnull=False))


def self_registered() -> QuerySet[Household]:
    """Return the participants that have neither used a code nor been imported."""
    return participants().exclude(_came_by_code_or_import())


def waiting() -> QuerySet[Household]:
    """Return the participants that signed up without a code, and are not admitted."""
    return self_registered().filter(admitted_at=None, pending_code="", offered_code="")


def yet_to_link() -> QuerySet[Household]:
    """Return the participants that came by a join link, and that using its code will admit."""
    return self_registered().filter(admitted_at=None).exclude(pending_code="", offered_code="")


def admitted_by_operator() -> QuerySet[Household]:
    return self_registered().exclude(admitted_at=None)


def revision() -> str:
    """Return a text that changes whenever an operator admits a household or takes that back."""
    return str(Household.objects.aggregate(Count("admitted_at"), Max("admitted_at")))


def _came_by_code_or_import() -> Q:
    """Return that condition. Only a code, the utility's sign-in or a survey gives its meter."""
    at_a_meter = Household.objects.filter(occupancies__isnull=False)
    return Q(pk__in=at_a_meter) | ~Q(survey_id="")
