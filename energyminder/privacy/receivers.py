"""Writing to the ledger before each change that a restore must not undo.

Signals also reach what allauth and Django's commands do. They miss `QuerySet.update`, so change
the fields named here with `save`.
"""

from collections.abc import Collection
from typing import Any

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.db.models import Model
from django.db.models.signals import pre_delete, pre_save
from django.dispatch import receiver
from django.utils.timezone import now

from energyminder.privacy import entries
from energyminder.privacy.entries import checksum, fingerprint
from energyminder.privacy.ledger import append
from households.models import ApiToken, Household, Role, Study, Subscription, User, Withdrawal
from meters.models import Import, Invitation, Occupancy, TypedEntry
from questions.models import AnswerEvent, Source, State
from tariffs.models import Choice, PriceList
from trials.models import Departure

Saved = Collection[str] | None  # `update_fields`
ANSWERS = [State.ANSWERED, State.NOT_APPLICABLE]


def account_of(user: User) -> entries.Account:
    return user.pk, user.joined_at


def secret_of(factor: Authenticator) -> str:
    """Return the fingerprint of a second factor's secret."""
    return fingerprint(factor.data.get("secret") or factor.data["seed"])


def home_of(household: Household) -> entries.Home:
    return entries.Home(account_of(household.user) if household.user else None, household.survey_id)


def _changes(row: Model, saved: Saved, *watched: str) -> dict[str, Any]:
    """Return the stored value of each watched field that this save changes."""
    names = [name for name in watched if saved is None or name in saved]
    if row._state.adding or not names:
        return {}
    stored = type(row)._base_manager.filter(pk=row.pk).values(*names).first() or {}
    return {name: value for name, value in stored.items() if value != getattr(row, name)}


@receiver(pre_save, sender=User)
def note_account(instance: User, update_fields: Saved, **kwargs: Any) -> None:
    access = ["is_active", *(f"is_{role}" for role in Role.values)]
    changed = _changes(instance, update_fields, "password", "email", *access)
    account = account_of(instance)
    if changed.keys() & access:
        roles = [role.value for role in instance.granted_roles]
        append(entries.Access(now(), account, instance.is_active, roles))
    # Django clears `_password` when it only hashes the same password more strongly.
    if "password" in changed and (instance._password or not instance.has_usable_password()):
        append(entries.NewPassword(now(), account, fingerprint(instance.password)))
    if "email" in changed and not User.objects.filter(email=instance.email).exists():
        append(entries.NewAddress(now(), account, checksum(instance.email)))


@receiver(pre_delete, sender=EmailAddress)
def note_dropped_address(instance: EmailAddress, **kwargs: Any) -> None:
    append(entries.AddressDropped(now(), account_of(instance.user), checksum(instance.email)))


@receiver(pre_delete, sender=ApiToken)
def note_revoked_token(instance: ApiToken, **kwargs: Any) -> None:
    append(entries.TokenRevoked(now(), account_of(instance.user), fingerprint(instance.digest)))


@receiver(pre_delete, sender=SocialAccount)
def note_dropped_sign_in(instance: SocialAccount, **kwargs: Any) -> None:
    append(entries.SignInDropped(now(), account_of(instance.user)))


@receiver(pre_save, sender=Authenticator)
def note_factor(instance: Authenticator, update_fields: Saved, **kwargs: Any) -> None:
    if instance._state.adding or _changes(instance, update_fields, "data"):
        account, used = account_of(instance.user), instance.data.get("used_mask", 0)
        append(entries.Factor(now(), account, str(instance.type), secret_of(instance), used))


@receiver(pre_delete, sender=Authenticator)
def note_removed_factor(instance: Authenticator, **kwargs: Any) -> None:
    append(entries.Factor(now(), account_of(instance.user), str(instance.type), None))


@receiver(pre_save, sender=Subscription)
def note_mail_choice(instance: Subscription, update_fields: Saved, **kwargs: Any) -> None:
    opts_out = instance._state.adding and not instance.is_on
    if opts_out or _changes(instance, update_fields, "is_on"):
        account = account_of(instance.user)
        append(entries.MailChoice(now(), account, str(instance.topic), instance.is_on))


@receiver(pre_save, sender=Withdrawal)
def note_withdrawal(instance: Withdrawal, **kwargs: Any) -> None:
    append(entries.Consent(now(), home_of(instance.household), instance.withdrawn_at))


@receiver(pre_save, sender=Household)
def note_household(instance: Household, update_fields: Saved, **kwargs: Any) -> None:
    changed = _changes(instance, update_fields, "consented_at", "admitted_at")
    if "consented_at" in changed and instance.consented_at:
        wording = entries.wording_fingerprint(instance.agreed_wording)
        append(entries.Consent(now(), home_of(instance), None, wording))
    if "admitted_at" in changed and not instance.admitted_at:
        append(entries.Dismissal(now(), home_of(instance)))


@receiver(pre_save, sender=Departure)
def note_departure(instance: Departure, **kwargs: Any) -> None:
    append(entries.TrialLeft(now(), home_of(instance.household), instance.trial_id))


@receiver(pre_save, sender=AnswerEvent)
def note_answer_taken_back(instance: AnswerEvent, **kwargs: Any) -> None:
    if instance.state in ANSWERS or instance.source != Source.PORTAL:
        return
    cell = {"household": instance.household_id, "question": instance.question_id}
    if AnswerEvent.objects.filter(**cell, state__in=ANSWERS).exists():
        append(entries.AnswerTakenBack(now(), home_of(instance.household), instance.question.key))


@receiver(pre_delete, sender=TypedEntry)
def note_removed_entry(instance: TypedEntry, **kwargs: Any) -> None:
    append(entries.TypedEntryRemoved(now(), home_of(instance.household), instance.pk))


@receiver(pre_delete, sender=PriceList)
def note_removed_prices(instance: PriceList, **kwargs: Any) -> None:
    if owner := instance.tariff.owner:
        append(entries.OwnPricesRemoved(now(), home_of(owner), instance.pk))


@receiver(pre_delete, sender=Choice)
def note_removed_choice(instance: Choice, **kwargs: Any) -> None:
    append(entries.TariffChoiceRemoved(now(), home_of(instance.household), instance.pk))


@receiver(pre_save, sender=Import)
def note_undone_import(instance: Import, update_fields: Saved, **kwargs: Any) -> None:
    if instance.undone_at and _changes(instance, update_fields, "undone_at"):
        append(entries.ImportUndone(now(), instance.pk, instance.started_at))


@receiver(pre_save, sender=Occupancy)
def note_move(instance: Occupancy, update_fields: Saved, **kwargs: Any) -> None:
    if _changes(instance, update_fields, "end"):
        days = entries.Days(instance.meter.identifier, instance.start, instance.end)
        append(entries.Move(now(), home_of(instance.household), instance.pk, days))


@receiver(pre_delete, sender=Occupancy)
def note_cancelled_link(instance: Occupancy, **kwargs: Any) -> None:
    if instance.household.user:  # an imported home's goes when its people get an account
        home, meter = home_of(instance.household), instance.meter.identifier
        append(entries.LinkCancelled(now(), home, instance.pk, meter))


@receiver(pre_save, sender=Invitation)
def note_replaced_code(instance: Invitation, update_fields: Saved, **kwargs: Any) -> None:
    if changed := _changes(instance, update_fields, "code"):
        append(entries.CodeEnded(now(), instance.meter_id, fingerprint(changed["code"])))


@receiver(pre_delete, sender=Invitation)
def note_ended_code(instance: Invitation, **kwargs: Any) -> None:
    append(entries.CodeEnded(now(), instance.meter_id, fingerprint(instance.code)))


@receiver(pre_save, sender=Study)
def note_closing(instance: Study, update_fields: Saved, **kwargs: Any) -> None:
    if _changes(instance, update_fields, "closed_at", "retention_days"):
        append(entries.Closing(now(), instance.closed_at, instance.retention_days))
