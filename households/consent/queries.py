"""What households have agreed to."""

from django.db.models import QuerySet

from households.models import Household
from households.queries import participants


def sharing_hours() -> QuerySet[Household]:
    """Return the participants whose own consent lets analysts have their hourly readings.

    An imported household is never among them, since the study has no record of its terms.
    """
    return participants().filter(consent_text__isnull=False).exclude(consent_text__hours_clause="")
