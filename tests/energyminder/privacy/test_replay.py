"""What was taken away after a backup stays away. A rollback stands in for the restore."""

from contextlib import contextmanager, nullcontext
from datetime import date, timedelta
from functools import partial
from typing import get_args

import pandas as pd
import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.apps import apps
from django.db import transaction
from django.utils import timezone

from energyminder.joining import operations as joining
from energyminder.privacy import entries, ledger, replay, retention, upgrade
from energyminder.privacy import operations as privacy
from households.accounts import operations as accounts
from households.accounts import tokens
from households.consent.operations import give_consent, withdraw
from households.consent.queries import sharing_hours
from households.mail import subscriptions
from households.models import ConsentText, Household, User
from households.queries import current_consent_text, current_study, participants
from households.study import operations as study
from meters.imports import operations as imports
from meters.models import Bill, Import, Invitation, Meter, MeterDay, Occupancy, TypedEntry
from meters.occupancies import operations as occupancies
from meters.typed import operations as typed
from modeling.surveys.operations import store_answers
from questions.answering import operations as answering
from questions.queries import modelled_values
from tariffs.choosing import operations as choosing
from tariffs.models import Choice, PriceList, Tariff
from tests.support import planted_groups
from tests.support.factories import (
    NOW,
    PASSWORD,
    HouseholdFactory,
    QuestionFactory,
    UserFactory,
    house,
    readings_of,
    store_days,
)
from tests.support.tariffs import ONE_PRICE, offer
from trials.participation import operations as participation

MOVE = date(2025, 2, 11)


@pytest.fixture(autouse=True)
def own_ledger(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path


@contextmanager
def under_the_first_release():
    ledger.path().unlink(missing_ok=True)
    with ledger.paused():
        yield
    upgrade.note_state(apps, at=timezone.now())


@pytest.fixture(params=[nullcontext, under_the_first_release], ids=["today", "first release"])
def lost_in_either_version(request):
    return partial(lost_in_a_restore, request.param)


@contextmanager
def lost_in_a_restore(version=nullcontext):
    taken_at = timezone.now()
    with transaction.atomic():
        with version():
            yield (reports := [])
        transaction.set_rollback(True)
    noted = ledger.own()
    reports += [replay.replay_since(taken_at, noted) for _cut_off_and_rerun in range(2)]
    assert ledger.own() == noted


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def link(household, meter="m", **details):
    code = occupancies.reissue(Meter.objects.get(identifier=meter)).code
    joining.start_occupancy(household, code, address="", now=NOW, **details)
    return household.occupancies.get(end=None)


def change_password(user):
    (user := fresh(user)).set_password("another long phrase")
    user.save()


@pytest.fixture
def surveyed():
    store_days({"m": 10})
    QuestionFactory(key="a")
    store_answers(pd.DataFrame({"a": 1.0}, index=["m"]), now=NOW)
    return Household.objects.get(survey_id="m")


def test_every_kind_of_entry_can_be_repeated():
    kinds = set(get_args(entries.Known))
    assert kinds - set(replay.replay.registry) == {entries.BackupTaken}


def test_a_withdrawal_stands_unless_the_home_came_back(lost_in_either_version):
    left, back, stayed = HouseholdFactory.create_batch(3)
    with lost_in_either_version():
        withdraw(left.user)
        withdraw(back.user)
        give_consent(back.user, current_consent_text(), now=timezone.now())
    assert set(participants()) == {back, stayed}
    assert left.withdrawals.get().consented_at == NOW


def test_blocks_and_lost_roles_stand_and_nothing_is_granted(lost_in_either_version):
    blocked, demoted, pardoned = UserFactory.create_batch(3, is_moderator=True, is_analyst=True)
    operator = UserFactory(is_operator=True)
    with lost_in_either_version():
        for user in (blocked, pardoned):
            accounts.set_access(user, ["analyst"], active=False, by=operator)
        accounts.set_access(pardoned, ["moderator", "analyst"], active=True, by=operator)
        accounts.set_access(demoted, ["analyst", "operator"], active=True, by=operator)
    assert [(fresh(u).is_active, fresh(u).roles) for u in (blocked, demoted, pardoned)] == [
        (False, ["analyst"]),
        (True, ["analyst"]),
        (True, ["moderator", "analyst"]),
    ]


def test_a_revoked_token_stays_revoked(household, lost_in_either_version):
    revoked, kept = (tokens.issue(household.user, name, now=NOW) for name in "ab")
    with lost_in_either_version():
        household.user.api_tokens.filter(name="a").delete()
    assert [bool(tokens.use(each, today=MOVE)) for each in (revoked, kept)] == [False, True]


def test_a_replaced_password_opens_nothing_but_a_stronger_hash_changes_nothing(settings):
    before, changed, rehashed = UserFactory.create_batch(3)
    change_password(before)
    with lost_in_a_restore() as reports:
        change_password(changed)
        settings.PASSWORD_HASHERS = [
            "django.contrib.auth.hashers.ScryptPasswordHasher",
            *settings.PASSWORD_HASHERS,
        ]
        assert fresh(rehashed).check_password(PASSWORD)
        assert fresh(rehashed).password.startswith("scrypt")
    assert [fresh(u).has_usable_password() for u in (before, changed, rehashed)] == [1, 0, 1]
    assert reports[0].need_a_password == [changed.email]


def test_an_old_address_gets_no_way_in(lost_in_either_version):
    moved, doubted = UserFactory.create_batch(2)
    pending = EmailAddress.objects.create(user=doubted, email="stranger@example.org")
    with lost_in_either_version() as reports:
        (user := fresh(moved)).email = "new@example.org"
        user.save()
        pending.delete()
    assert (fresh(moved).is_active, fresh(doubted).is_active) == (False, True)
    assert (reports[0].have_another_address, EmailAddress.objects.count()) == ([moved.email], 0)
    assert "example.org" not in ledger.path().read_text()


def test_second_factors_are_no_weaker_than_they_had_become(lost_in_either_version):
    added, dropped, used = UserFactory.create_batch(3)
    for user in (dropped, used):
        TOTP.activate(user, generate_totp_secret())
        codes = RecoveryCodes.activate(user)
    first, *others = codes.get_unused_codes()
    with lost_in_either_version():
        TOTP.activate(added, generate_totp_secret())
        accounts.drop_second_factor(dropped)
        assert codes.validate_code(first)
    assert [fresh(u).has_usable_password() for u in (added, dropped, used)] == [0, 1, 1]
    assert list(Authenticator.objects.values_list("user", flat=True)) == [used.pk] * 2
    assert RecoveryCodes.activate(used).get_unused_codes() == others


def test_stopped_mail_stays_stopped(lost_in_either_version):
    user = UserFactory()
    for topic in ("news", "trials"):
        subscriptions.choose(user, topic, wanted=True)
    with lost_in_either_version():
        for topic in ("news", "queue", "trials"):
            subscriptions.choose(user, topic, wanted=False)
        subscriptions.choose(user, "trials", wanted=True)
    assert [subscriptions.wants(user, topic) for topic in ("news", "queue", "trials")] == [0, 0, 1]


def test_a_home_stays_out_of_a_trial_that_it_left_and_stays_dismissed():
    home = HouseholdFactory(admitted_at=NOW)
    planted_groups.grouping_of([home])
    trial = planted_groups.started()
    with lost_in_a_restore():
        participation.leave(home, trial, now=NOW)
        home.admitted_at = None
        home.save()
    assert (home.departure_set.get().trial, fresh(home).admitted_at) == (trial, None)


def test_answers_and_readings_that_were_taken_back_stay_out(lost_in_either_version):
    home, (gone, again) = HouseholdFactory(), (QuestionFactory(key=key) for key in "ab")
    for question in (gone, again):
        answering.answer(home, question, 1, now=NOW)
    answering.take_back(home, again, now=NOW)
    answering.answer(home, again, 0, now=timezone.now())
    typed.add(bill := TypedEntry(household=home, first_day=date(2025, 1, 1), day=MOVE, kwh=300))
    file = readings_of("meter,start,end,kwh", "own,2025-02-20,2025-02-21,5")
    (source,) = imports.store_readings([file], owner=home).imports
    with lost_in_either_version():
        answering.take_back(home, gone, now=timezone.now())
        typed.remove(bill)
        imports.undo(source, now=timezone.now())
    assert modelled_values(home) == {"b": 0}
    assert [model.objects.count() for model in (TypedEntry, Bill, MeterDay)] == [0, 0, 0]


def test_prices_and_choices_that_were_removed_stay_out(db):
    home, day = HouseholdFactory(), NOW.date()
    choosing.choose(home, offer("Plain", ONE_PRICE), None, today=day)
    choosing.save_own_prices(home, prices := PriceList.of(ONE_PRICE, day), today=day)
    with lost_in_a_restore():
        home.tariff_choices.get(start=None).delete()
        choosing.remove_own_prices(home, prices)
    assert ([each.name for each in Tariff.objects.all()], Choice.objects.count()) == (["Plain"], 0)


def test_used_and_replaced_codes_stay_dead(lost_in_either_version):
    store_days({"kept": 1, "replaced": 1, "used": 1})
    kept, replaced, used = occupancies.invite_unclaimed()
    with lost_in_either_version():
        occupancies.reissue(replaced.meter)
        joining.start_occupancy(HouseholdFactory(), used.code, address="", now=NOW)
    assert list(Invitation.objects.values_list("code", flat=True)) == [kept.code]
    assert kept.code not in ledger.path().read_text()


def test_a_move_stands_unless_it_was_taken_back(lost_in_either_version):
    moved, stayed = (house(HouseholdFactory(), meter) for meter in "mn")
    with lost_in_either_version():
        for stay in (moved, stayed):
            occupancies.end_occupancy(stay, on=MOVE)
        occupancies.reopen_occupancy(stayed)
    assert list(Occupancy.objects.order_by("pk").values_list("end", flat=True)) == [MOVE, None]


def test_a_tenant_who_came_and_went_since_keeps_its_days_from_the_next(lost_in_either_version):
    store_days({"m": 10})
    with lost_in_either_version():
        occupancies.end_occupancy(link(HouseholdFactory()), on=MOVE)
    assert (participants().count(), link(HouseholdFactory()).start) == (0, MOVE)


def test_a_cancelled_link_gives_the_meter_and_the_survey_back(surveyed, lost_in_either_version):
    stay = link(wrong := HouseholdFactory())
    with lost_in_either_version():
        joining.cancel_occupancy(fresh(stay), now=NOW)
    assert (wrong.occupancies.count(), modelled_values(wrong)) == (0, {})
    assert modelled_values(Occupancy.objects.get().household) == {"a": 1}


def test_a_link_that_was_made_and_cancelled_since_still_takes_a_code(db):
    store_days({"m": 10})
    wrong = HouseholdFactory()
    with lost_in_a_restore():
        joining.cancel_occupancy(fresh(link(wrong)), now=NOW)
    assert "removed your link" in occupancies.why_not_without_code(Meter.objects.get(), wrong)


def test_what_an_imported_home_did_with_its_new_account_reaches_its_imported_self(
    surveyed, lost_in_either_version
):
    with lost_in_either_version():
        occupancies.end_occupancy(fresh(link(home := HouseholdFactory())), on=MOVE)
        withdraw(home.user)
    assert (participants().count(), surveyed.occupancies.get().end) == (0, MOVE)


def test_an_imported_home_that_only_got_an_account_is_as_it_was(surveyed, lost_in_either_version):
    with lost_in_either_version():
        link(HouseholdFactory())
    assert (participants().get(), surveyed.occupancies.get().end) == (surveyed, None)


def test_a_closed_study_stays_closed_and_a_reopened_one_is_not_purged(
    open_study, household, lost_in_either_version
):
    with lost_in_either_version():
        study.close_study(now=NOW)
    assert current_study().closed_at == NOW
    with lost_in_either_version():
        study.open_study(now=NOW)
    assert not retention.is_due(now=NOW + timedelta(days=4000))


def test_a_purge_stands_and_so_does_what_became_of_the_staff(open_study):
    store_days({"SECRET-METER": 10, "n": 10})
    erased = house(HouseholdFactory(), "SECRET-METER").household
    HouseholdFactory()
    operator, blocked, gone = UserFactory.create_batch(3, is_operator=True, is_analyst=True)
    with transaction.atomic():
        for user in (erased.user, gone):
            privacy.erase_account(user, now=timezone.now())
        accounts.set_access(blocked, ["analyst"], active=False, by=operator)
        study.close_study(now=timezone.now())
        retention.purge(lambda share: None, now=timezone.now())
        transaction.set_rollback(True)
    assert "SECRET-METER" not in ledger.path().read_text()

    replay.replay_since(NOW, ledger.own())

    assert dict(User.objects.values_list("pk", "is_active")) == {operator.pk: 1, blocked.pk: 0}
    assert (Household.objects.count(), MeterDay.objects.count()) == (0, 0)


def test_whoever_gets_a_lost_homes_number_gets_neither_its_pseudonym_nor_its_fate():
    with lost_in_a_restore():
        withdraw((lost := HouseholdFactory()).user)
    later = HouseholdFactory(pk=lost.pk, user__pk=lost.user_id)
    replay.replay_since(NOW, ledger.own())
    assert (participants().get(), later.pseudonym == lost.pseudonym) == (later, False)


def test_an_upgrade_notes_a_new_password_and_a_departure():
    changed, home = UserFactory(), HouseholdFactory(admitted_at=NOW)
    planted_groups.grouping_of([home])
    trial = planted_groups.started()
    with lost_in_a_restore(under_the_first_release) as reports:
        change_password(changed)
        participation.leave(home, trial, now=timezone.now())
    assert (reports[0].need_a_password, home.departure_set.get().trial) == ([changed.email], trial)


def test_an_upgrade_takes_nothing_from_a_later_backup(household):
    upgrade.note_state(apps, at=timezone.now())
    token = tokens.issue(household.user, "a", now=NOW)
    with lost_in_a_restore() as reports:
        pass
    assert (bool(tokens.use(token, today=MOVE)), reports[0].upgraded_at) == (True, None)


def test_a_held_import_that_was_discarded_is_not_held_again():
    store_days({"m": 10})
    Import.objects.update(published_at=None, held_at=NOW)
    with lost_in_a_restore():
        imports.undo(imports.held_imports().get(), now=timezone.now())
    assert (imports.held_imports().count(), MeterDay.objects.count()) == (0, 0)


def test_readings_that_were_taken_back_while_a_study_was_reopened_stay_out(
    open_study, household, lost_in_either_version
):
    store_days({"m": 10})
    bills = [
        TypedEntry(household=household, first_day=date(2025, m, 1), day=date(2025, m, 20), kwh=300)
        for m in (1, 2)
    ]
    for bill in bills:
        typed.add(bill)
    study.close_study(now=NOW)
    with lost_in_either_version():
        study.open_study(now=NOW)
        typed.remove(bills[0])
        imports.undo(Import.objects.get(owner=None), now=timezone.now())
        study.close_study(now=NOW)
    assert (TypedEntry.objects.count(), MeterDay.objects.count()) == (1, 0)
    assert current_study().closed_at == NOW


def test_a_restore_shares_no_hours_of_a_home_that_came_back_to_another_wording():
    silent = {"fr": {"text": "Rien.", "hours_clause": ""}}
    text = ConsentText.objects.create(text="Hours.", hours_clause="Hours.", translations=silent)
    same, french, newer, wider = (
        give_consent(UserFactory(), text, each, now=NOW) for each in ("en", "en", "en", "fr")
    )
    with lost_in_a_restore():
        lost = ConsentText.objects.create(text="A text that the backup lacks.")
        for home, *wording in [(same, text), (french, text, "fr"), (newer, lost), (wider, text)]:
            withdraw(home.user)
            give_consent(home.user, *wording, now=timezone.now())
    assert list(sharing_hours()) == [same]
    records = participants().order_by("pk").values_list("consent_text", "consent_language")
    assert list(records) == [(text.pk, "en"), (text.pk, "fr"), (None, ""), (text.pk, "fr")]
    assert french.withdrawals.get().consent_language == "en"
