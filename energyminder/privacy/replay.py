"""Doing again, in a restored study, what the ledger says was done since its backup.

Each step is safe to repeat. None gives anyone access that the backup did not.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import singledispatch
from itertools import product

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.apps import apps
from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import F, Model, Q, QuerySet

from energyminder.datafolder import secret_key
from energyminder.joining import operations as joining
from energyminder.privacy import entries, ledger, operations, retention
from energyminder.privacy.entries import checksum, fingerprint, wording_fingerprint
from energyminder.privacy.receivers import ANSWERS, secret_of
from households.consent.operations import end_consent
from households.mail import subscriptions
from households.models import ApiToken, ConsentText, Household, Role, Study, User
from households.queries import current_study
from meters.imports import operations as imports
from meters.imports import writing
from meters.models import Invitation, Meter, Occupancy, TypedEntry
from meters.occupancies import operations as occupancies
from meters.queries import published_imports
from meters.typed import operations as typed
from questions.answering import operations as answering
from questions.models import Answer, Question
from questions.moderation.translating import key_before_setting_apart
from tariffs.choosing import operations as choosing
from tariffs.models import Choice, PriceList
from trials.models import Trial
from trials.participation import operations as participation

# An entry is written before its change, which a backup that began just after it can still miss.
LONGEST_CHANGE = timedelta(minutes=1)
ERASURES = (entries.Order, entries.TornOrder)


@dataclass(frozen=True)
class Replayed:
    """What a replay did, for `restore` to report."""

    erasures: int
    other_changes: int
    upgraded_at: datetime | None  # if the state of that moment was applied too
    need_a_password: list[str]  # the accounts' addresses
    have_another_address: list[str]


def replay_since(taken_at: datetime, noted: Sequence[entries.Entry]) -> Replayed:
    """Repeat every erasure, and the last change to each subject since the backup was taken."""
    upgrades = {entry.given_at for entry in noted if isinstance(entry, entries.Upgrade)}
    latest = {(type(e), e.subject): e for e in noted if _is_due(e, taken_at, upgrades)}
    due, had_no_password = ledger.merged(latest.values()), set(_without_a_password())
    with ledger.paused():
        for entry in due:
            replay(entry)
    addresses = [entry for entry in due if isinstance(entry, entries.NewAddress)]
    later = [entry for entry in due if entry.given_at > taken_at and entry.given_at not in upgrades]
    return Replayed(
        sum(isinstance(entry, ERASURES) for entry in due),
        sum(not isinstance(entry, ERASURES) for entry in later),
        max((moment for moment in upgrades if moment > taken_at), default=None),
        sorted(set(_without_a_password()) - had_no_password),
        sorted(user.email for entry in addresses for user in _at_an_old_address(entry)),
    )


def _is_due(entry: entries.Entry, taken_at: datetime, upgrades: set[datetime]) -> bool:
    if entry.given_at in upgrades:  # a state, not a change: a later backup has a newer one
        return entry.given_at > taken_at
    is_recent = entry.given_at > taken_at - LONGEST_CHANGE
    return isinstance(entry, ERASURES) or (is_recent and not isinstance(entry, entries.BackupTaken))


@singledispatch
def replay(entry: entries.Entry) -> None:
    """Repeat one entry. Each kind of entry registers its own function below."""
    raise NotImplementedError(entry)


replay.register(entries.Order, operations.carry_out)


@replay.register
def _erase_account(entry: entries.TornOrder) -> None:
    for user in _users(entry.account):
        operations.carry_out(operations.order_for_account(user, now=entry.given_at))


@replay.register
def _delete_what_was_gone(entry: entries.Upgrade) -> None:
    key, codes = secret_key(settings.DATA_DIR), set(entry.codes)
    for invitation in Invitation.objects.all():
        if fingerprint(key + invitation.code) not in codes:
            invitation.delete()
    for label, left in entry.rows.items():
        rows = apps.get_model(label).objects
        for pk in sorted(set(rows.values_list("pk", flat=True)) - set(left)):
            _delete(rows.get(pk=pk), now=entry.given_at)


def _delete(row: Model, *, now: datetime) -> None:
    match row:
        case Occupancy():
            if row.household.user:  # an imported home's went when its people got an account
                joining.cancel_occupancy(row, now=now)
        case TypedEntry():
            with _study_open():
                typed.remove(row)
        case PriceList() if row.tariff.owner:
            choosing.remove_own_prices(row.tariff.owner, row)
        case EmailAddress() if row.email == row.user.email:
            pass  # `NewAddress` blocks the account, which needs an address once it is let in
        case _:
            row.delete()


@replay.register
def _close_or_reopen(entry: entries.Closing) -> None:
    unpurged = Study.objects.filter(purged_at=None)
    unpurged.update(closed_at=entry.closed_at, retention_days=entry.retention_days)


@replay.register
def _purge(entry: entries.Purge) -> None:
    if not current_study().purged_at:
        Study.objects.filter(closed_at=None).update(closed_at=entry.given_at)
        retention.purge(lambda share: None, now=entry.given_at)


@replay.register
def _end_code(entry: entries.CodeEnded) -> None:
    for invitation in Invitation.objects.filter(meter=entry.meter):
        if fingerprint(invitation.code) == entry.code:
            invitation.delete()


@replay.register
def _undo_import(entry: entries.ImportUndone) -> None:
    kept = published_imports() | imports.held_imports()
    for source in kept.filter(pk=entry.number, started_at=entry.started_at):
        with _study_open():
            imports.undo(source, now=entry.given_at)
        writing.erase(source)


@replay.register
def _restrict(entry: entries.Access) -> None:
    lost = {f"is_{role}": False for role in Role.values if role not in entry.roles}
    _users(entry.account).update(**lost, is_active=entry.is_active and F("is_active"))


@replay.register
def _end_password(entry: entries.NewPassword) -> None:
    for user in _users(entry.account):
        if fingerprint(user.password) != entry.hash:
            _require_a_reset(user)


@replay.register
def _block_old_address(entry: entries.NewAddress) -> None:
    """Block an account that is back at an address that it had left.

    Whoever has that mailbox now could reset the password, and would get the household's mail.
    """
    if _at_an_old_address(entry):
        _users(entry.account).update(is_active=False)


@replay.register
def _drop_address(entry: entries.AddressDropped) -> None:
    further = EmailAddress.objects.filter(user__in=_users(entry.account))
    for address in further.exclude(email=F("user__email")):
        if checksum(address.email) == entry.address:
            address.delete()


@replay.register
def _revoke_token(entry: entries.TokenRevoked) -> None:
    for token in ApiToken.objects.filter(user__in=_users(entry.account)):
        if fingerprint(token.digest) == entry.digest:
            token.delete()


@replay.register
def _drop_sign_in(entry: entries.SignInDropped) -> None:
    connected = SocialAccount.objects.filter(user__in=_users(entry.account))
    connected.filter(date_joined__lte=entry.given_at).delete()


@replay.register
def _end_factor(entry: entries.Factor) -> None:
    for user in _users(entry.account):
        factors = Authenticator.objects.filter(user=user, type=entry.type)
        if same := next((each for each in factors if secret_of(each) == entry.secret), None):
            if entry.used_codes:
                same.data["used_mask"] |= entry.used_codes
                same.save()
            continue
        if entry.secret and entry.type == Authenticator.Type.TOTP:
            _require_a_reset(user)  # its password alone was no longer enough
            SocialAccount.objects.filter(user=user).delete()  # nor was the utility's sign-in
        factors.delete()


@replay.register
def _unsubscribe(entry: entries.MailChoice) -> None:
    if not entry.is_on:
        for user in _users(entry.account):
            subscriptions.choose(user, entry.topic, wanted=False)


@replay.register
def _end_or_replace_consent(entry: entries.Consent) -> None:
    households = _households(entry.home)
    if entry.withdrawn_at:
        for household in households.exclude(withdrawals__withdrawn_at=entry.withdrawn_at):
            end_consent(household, now=entry.withdrawn_at)
    elif entry.wording:
        for household in households.filter(consented_at__lt=entry.given_at):
            if wording_fingerprint(household.agreed_wording) != entry.wording:
                _replace_consent(household, entry)


def _replace_consent(household: Household, entry: entries.Consent) -> None:
    """Record the wording that a household agreed to later, unless that would share more.

    If the backup lacks it, the household takes part with no text on record, so shares no hours.
    """
    text, language = _find_wording(entry.wording)
    had_clause = household.agreed_wording and household.agreed_wording.hours_clause
    if text and text.wording_for(language).hours_clause and not had_clause:
        return
    end_consent(household, now=entry.given_at)
    Household.objects.filter(pk=household.pk).update(
        consent_text=text, consent_language=language, consented_at=entry.given_at
    )


def _find_wording(wanted: str) -> tuple[ConsentText | None, str]:
    for text in ConsentText.objects.order_by("-pk"):
        for language in text.wordings:
            if wording_fingerprint(text.wording_for(language)) == wanted:
                return text, language
    return None, ""


@replay.register
def _dismiss(entry: entries.Dismissal) -> None:
    _households(entry.home).filter(admitted_at__lte=entry.given_at).update(admitted_at=None)


@replay.register
def _leave_trial(entry: entries.TrialLeft) -> None:
    for household, trial in product(_households(entry.home), Trial.objects.filter(pk=entry.trial)):
        participation.leave(household, trial, now=entry.given_at)


@replay.register
def _take_back(entry: entries.AnswerTakenBack) -> None:
    households = _households(entry.home)
    key = entry.question
    if not Question.objects.filter(key=key).exists():  # set apart after the backup was made
        key = key_before_setting_apart(key)
    given = Answer.objects.filter(household__in=households, question__key=key)
    for answer in given.filter(state__in=ANSWERS, given_at__lt=entry.given_at):
        answering.take_back(answer.household, answer.question, now=entry.given_at)


@replay.register
def _remove_typed_entry(entry: entries.TypedEntryRemoved) -> None:
    for row in TypedEntry.objects.filter(household__in=_households(entry.home), pk=entry.number):
        _delete(row, now=entry.given_at)


@replay.register
def _remove_own_prices(entry: entries.OwnPricesRemoved) -> None:
    for row in PriceList.objects.filter(tariff__owner__in=_households(entry.home), pk=entry.number):
        _delete(row, now=entry.given_at)


@replay.register
def _remove_tariff_choice(entry: entries.TariffChoiceRemoved) -> None:
    Choice.objects.filter(household__in=_households(entry.home), pk=entry.number).delete()


@replay.register
def _move_out(entry: entries.Move) -> None:
    meter = Meter.objects.filter(owner=None, identifier=entry.days.meter).first()
    if not (meter and (end := entry.days.end)):
        return
    is_same = Q(pk=entry.occupancy) | Q(household__user=None, end=None)
    for occupancy in meter.occupancies.filter(is_same, household__in=_households(entry.home)):
        if occupancy.end is None or end < occupancy.end:
            occupancies.end_occupancy(occupancy, on=end)
    occupancies.reserve_past_days(meter, entry.days.start, end)


@replay.register
def _cancel_link(entry: entries.LinkCancelled) -> None:
    linked = Occupancy.objects.filter(household__user__in=_users(entry.home.account))
    for occupancy in linked.filter(pk=entry.occupancy):
        joining.cancel_occupancy(occupancy, now=entry.given_at)
    # Also a link that the backup never had, or the utility's sign-in could make it again.
    for meter in Meter.objects.filter(owner=None, identifier=entry.meter):
        for household in Household.objects.filter(user__in=_users(entry.home.account)):
            if not meter.cancelled_links.filter(household=household).exists():
                meter.cancelled_links.create(household=household)


@contextmanager
def _study_open() -> Iterator[None]:
    """Let readings change in a closed study, which was open when they did."""
    with transaction.atomic():
        closed_at = current_study().closed_at
        Study.objects.filter(purged_at=None).update(closed_at=None)
        yield
        Study.objects.update(closed_at=closed_at)


def _users(account: entries.Account | None) -> QuerySet[User]:
    if account is None:
        return User.objects.none()
    return User.objects.filter(pk=account[0], joined_at=account[1])


def _households(home: entries.Home) -> QuerySet[Household]:
    imported = Q(survey_id=home.survey, user=None) & ~Q(survey_id="")
    return Household.objects.filter(Q(user__in=list(_users(home.account))) | imported)


def _at_an_old_address(entry: entries.NewAddress) -> list[User]:
    return [user for user in _users(entry.account) if checksum(user.email) != entry.address]


def _without_a_password() -> Iterable[str]:
    users = User.objects.filter(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    return users.values_list("email", flat=True)


def _require_a_reset(user: User) -> None:
    user.set_unusable_password()
    user.save(update_fields=["password"])
