"""Households, and the record of their consent."""

import secrets
from types import SimpleNamespace

from django.db import models
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django_stubs_ext.db.models import TypedModelMeta

from households.models.accounts import User
from households.models.translatable import Translatable


def new_salt() -> str:
    return secrets.token_hex(8)


class ConsentText(Translatable):
    """One version of what households agree to. The newest is offered.

    No wording is ever edited. Only the default text gains some, when a language is added.
    """

    TRANSLATED = ("text", "hours_clause")

    text = models.TextField()
    # The words in it that let analysts have hourly readings. Empty if it has none.
    hours_clause = models.TextField(blank=True, default="")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Consent text, version {self.pk}"


class Agreement(models.Model):
    """The version of the consent text that a household agreed to, and the wording that it read."""

    # None when consent was given with a survey taken elsewhere.
    consent_text = models.ForeignKey(ConsentText, models.PROTECT, null=True)
    consent_language = models.CharField(max_length=10, blank=True, default="")

    class Meta(TypedModelMeta):
        abstract = True

    @property
    def agreed_wording(self) -> SimpleNamespace | None:
        return self.consent_text.wording_for(self.consent_language) if self.consent_text else None


class Household(Agreement):
    """A participant. One that came with an imported survey has no user."""

    user = models.OneToOneField(User, models.SET_NULL, null=True, related_name="household")
    survey_id = models.CharField(max_length=100, blank=True)
    # From the join link, until the form shows it: an emailed confirmation may open another browser.
    pending_code = models.CharField(max_length=20, blank=True)
    offered_code = models.CharField(max_length=20, blank=True)  # from then until it is used
    consented_at = models.DateTimeField(null=True)  # None after a withdrawal, which keeps it
    # By an operator. A household that came by code or import needs no admission.
    admitted_at = models.DateTimeField(null=True)
    # A restore can give out a number again. Empty where the pseudonym is older than this field.
    pseudonym_salt = models.CharField(max_length=16, default=new_salt, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["survey_id"],
                condition=~models.Q(survey_id=""),
                name="one_household_for_each_survey_id",
            )
        ]

    def __str__(self) -> str:
        return f"Household {self.pk}"

    @property
    def pseudonym(self) -> str:
        """Return the name that analysts know it by. It is keyed by the study's secret."""
        keyed = salted_hmac(f"pseudonym{self.pseudonym_salt}", str(self.pk), algorithm="sha256")
        return f"home_{keyed.hexdigest()[:16]}"


class Withdrawal(Agreement):
    """A consent that has ended: the record that the study could use the data until then."""

    household = models.ForeignKey(Household, models.CASCADE, related_name="withdrawals")
    consented_at = models.DateTimeField()
    withdrawn_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Withdrawal of household {self.household_id}"
