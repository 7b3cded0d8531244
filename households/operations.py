from collections.abc import Collection
from datetime import datetime
from zoneinfo import ZoneInfo

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from allauth.mfa.models import Authenticator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from households import queries
from households.models import ConsentText, Household, Role, Study, User


def give_consent(user: User, text: ConsentText, *, now: datetime) -> Household:
    household, _ = Household.objects.update_or_create(
        user=user, defaults={"consent_text": text, "consented_at": now}
    )
    return household


def remember_code(household: Household, code: str) -> None:
    Household.objects.filter(pk=household.pk).update(pending_code=code)


def withdraw(user: User) -> None:
    """Take the user's home out of every model and statistic, until it consents again."""
    Household.objects.filter(user=user).update(consented_at=None)


def enrol_surveyed(survey_ids: Collection[str], *, now: datetime) -> list[Household]:
    """Make a participant without a login for each id."""
    return Household.objects.bulk_create(
        Household(survey_id=survey_id, consented_at=now) for survey_id in survey_ids
    )


def take_over(household: Household, surveyed: Household) -> None:
    """Give a household the identity of its imported self, so that a re-import finds it."""
    surveyed.delete()
    name_in_survey(household, surveyed.survey_id)


def give_up_survey_id(household: Household, *, now: datetime) -> Household:
    """The reverse of `take_over`: the imported home becomes its own participant again."""
    survey_id = household.survey_id
    name_in_survey(household, "")
    return enrol_surveyed([survey_id], now=now)[0]


def name_in_survey(household: Household, survey_id: str) -> None:
    household.survey_id = survey_id
    household.save(update_fields=["survey_id"])


def settle_consent_text(text: str, *, now: datetime) -> None:
    if text.splitlines() != queries.current_consent_text().text.splitlines():
        ConsentText.objects.create(text=text)
    Study.objects.update(consent_checked_at=now)


@transaction.atomic
def lock_time_zone(zone: ZoneInfo) -> None:
    """Days are cut by the zone, so it cannot change once readings are stored."""
    if queries.locked_study().zone != zone:
        raise ValidationError(_("The study's time zone has just changed. Please try again."))
    Study.objects.filter(time_zone_locked=False).update(time_zone=zone.key, time_zone_locked=True)


def set_access(user: User, roles: Collection[str], *, active: bool, by: User) -> None:
    # This also means that a study always keeps an operator.
    if user == by and not (active and Role.OPERATOR in roles):
        raise ValidationError(_("Only another operator can take away your own access."))
    flags = {f"is_{role}": role in roles for role in Role.values}
    User.objects.filter(pk=user.pk).update(is_active=active, **flags)


@transaction.atomic
def add_staff(email: str, roles: Collection[str], *, by: User) -> User:
    """An account without a password, for a reset link to open."""
    if User.objects.filter(email__iexact=email).exists():
        raise ValidationError(_("That address has an account. Choose it below to give it a role."))
    set_access(user := User.objects.create_user(email), roles, active=True, by=by)
    return user


def drop_second_factor(user: User) -> None:
    Authenticator.objects.filter(user=user).delete()


def password_reset_path(user: User) -> str:
    """Works once, for three days."""
    key = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return reverse("account_reset_password_from_key", kwargs=key)
