"""What households have agreed to."""

from django.db.models import Q, QuerySet

from households.languages.queries import name_of
from households.models import ConsentText, Household
from households.queries import current_consent_text, current_study, participants


def sharing_hours() -> QuerySet[Household]:
    """Return the participants whose own wording lets analysts have their hourly readings.

    An imported household is never among them, since the study has no record of its terms.
    """
    covered = Q(pk__in=[])
    for text in ConsentText.objects.all():
        named = ["", *text.wordings]  # a record that names no language is of the original
        languages = [each for each in named if text.wording_for(each).hours_clause]
        covered |= Q(consent_text=text, consent_language__in=languages)
    return participants().filter(covered)


def languages_without_a_wording() -> list[str]:
    """Return the names of the study's languages that the consent text lacks."""
    wordings = current_consent_text().wordings
    return [name_of(each) for each in current_study().languages if each not in wordings]
