"""Making a household a participant, and ending that."""

from collections.abc import Collection
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from households.models import ConsentText, Household, User


def give_consent(user: User, text: ConsentText, language: str = "", *, now: datetime) -> Household:
    """Record a user's consent to the wording in `language`, or else to the original.

    Return their household, which is made if need be.
    """
    language = language or text.language
    consent = {"consent_text": text, "consent_language": language, "consented_at": now}
    return Household.objects.update_or_create(user=user, defaults=consent)[0]


def remember_code(household: Household, code: str) -> None:
    """Keep a join link's code, so that the start page leads to the form that takes it."""
    Household.objects.filter(pk=household.pk).update(pending_code=code)


def offer_code(household: Household, code: str) -> None:
    """Keep a code for the form that links the meter, and stop leading the household there."""
    household.offered_code = code
    Household.objects.filter(pk=household.pk).update(pending_code="", offered_code=code)


def withdraw(user: User) -> None:
    """Take the user's household out of every model and statistic, until it consents again."""
    for household in Household.objects.filter(user=user):
        end_consent(household, now=timezone.now())


@transaction.atomic
def end_consent(household: Household, *, now: datetime) -> None:
    """End a household's consent, and keep a `Withdrawal` as the record that it was given."""
    stored = Household.objects.select_for_update().get(pk=household.pk)
    if stored.consented_at:
        stored.withdrawals.create(
            consent_text=stored.consent_text,
            consent_language=stored.consent_language,
            consented_at=stored.consented_at,
            withdrawn_at=now,
        )
        Household.objects.filter(pk=stored.pk).update(consented_at=None)


def enrol_surveyed(survey_ids: Collection[str], *, now: datetime) -> list[Household]:
    """Make a participant without a login for each id."""
    return Household.objects.bulk_create(
        Household(survey_id=survey_id, consented_at=now) for survey_id in survey_ids
    )


def take_over_survey_id(household: Household, surveyed: Household) -> None:
    """Give a household the identity of its imported self, so that a re-import finds it."""
    surveyed.delete()
    set_survey_id(household, surveyed.survey_id)


def give_up_survey_id(household: Household, *, now: datetime) -> Household:
    """Reverse `take_over_survey_id`, and return the imported household, a participant again."""
    survey_id = household.survey_id
    set_survey_id(household, "")
    return enrol_surveyed([survey_id], now=now)[0]


def set_survey_id(household: Household, survey_id: str) -> None:
    """Set the id by which an imported survey knows this household."""
    household.survey_id = survey_id
    household.save(update_fields=["survey_id"])
