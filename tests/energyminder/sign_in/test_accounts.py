"""Whom the utility's sign-in lets in, what it stores, and what stands in for a password."""

import io
import time
from zipfile import ZipFile

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from allauth.socialaccount.models import SocialAccount, SocialToken
from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.db import transaction
from django.test import Client
from django.utils import timezone

from energyminder.privacy import ledger, replay
from households.models import Household, Study, User
from households.queries import current_consent_text
from tests.support import openid_provider
from tests.support.factories import NOW, PASSWORD, UserFactory
from tests.support.openid_provider import agree, join, sign_in
from tests.support.pages import text_of
from tests.support.signing_in import code_for, give_password, link_in, signed_in_as


@pytest.fixture
def mail(outbox, settings):
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    return outbox


@pytest.fixture
def ada(client, provider):
    join(client)
    return User.objects.get()


def in_sessions():
    return repr([each.get_decoded() for each in Session.objects.all()])


def later(monkeypatch, seconds):
    then = time.time() + seconds
    monkeypatch.setattr(time, "time", lambda: then)


def test_it_joins_only_by_consent_and_little_is_kept(client, provider):
    page = sign_in(client)
    assert [word for word in ["Needless", "access-", "eyJ"] if word in in_sessions()] == []
    assert "only include you if you agree" in text_of(agree(client, page, consent=""))
    assert not User.objects.exists()

    agree(client, page)

    assert Household.objects.get().consent_text == current_consent_text()
    assert not get_user(client).has_usable_password()
    kept = SocialAccount.objects.values_list("provider", "uid", "extra_data").get()
    assert kept == (provider.url, "c-1", {"meters": ["M-1"]})
    assert not SocialToken.objects.exists()
    sign_in(Client())
    assert [word for word in ["Needless", "access-", "eyJ"] if word in in_sessions()] == []
    assert set(provider.asked[0]["scope"].split()) == {"openid", "email"}


@pytest.mark.parametrize("sends_mail", [False, True])
def test_an_address_opens_no_existing_account(client, provider, request, sends_mail):
    if sends_mail:
        request.getfixturevalue("mail")
    operator = User.objects.create_superuser("ada@example.org", PASSWORD)
    provider.customer["email"] = "ADA@example.org"
    page = text_of(join(client))
    assert ("An account already exists" in page) != sends_mail
    assert get_user(client).is_anonymous
    assert (User.objects.get(), SocialAccount.objects.count()) == (operator, 0)


def test_a_verified_address_needs_no_email(client, provider, mail):
    assert "says that meter M-1 is yours" in text_of(join(client))
    assert mail == []


@pytest.mark.parametrize(("verified", "typed"), [(False, "ada"), (True, "other")])
def test_any_other_address_is_confirmed_first(client, provider, mail, verified, typed):
    provider.customer["email_verified"] = verified
    join(client, email=f"{typed}@example.org")
    assert get_user(client).is_anonymous
    assert EmailAddress.objects.values_list("email", "verified").get() == (mail[0].to[0], False)
    assert mail[0].to == [f"{typed}@example.org"]
    assert "says that meter M-1" in text_of(client.post(link_in(mail[0]), follow=True))


@pytest.mark.parametrize(
    ("state", "says"), [({"opened_at": None}, "not opened yet"), ({"closed_at": NOW}, "has ended")]
)
def test_only_an_open_study_takes_sign_ups(client, provider, state, says):
    form = sign_in(client)
    Study.objects.update(**state)
    assert says in text_of(agree(client, form))
    assert "its customer" not in text_of(sign_in(Client()))
    assert not User.objects.exists()


def test_a_form_that_was_left_open_expires(client, provider, monkeypatch):
    page = sign_in(client)
    later(monkeypatch, 3601)
    assert "Please start again" in text_of(agree(client, page))
    assert not User.objects.exists()


def test_joining_in_two_browsers_makes_one_account(client, provider):
    page = sign_in(client)
    join(Client())
    assert agree(client, page, email="other@example.org").request["PATH_INFO"] == "/account/login/"
    assert User.objects.get().email == "ada@example.org"


def test_a_second_factor_is_still_asked_for(ada):
    TOTP.activate(ada, secret := generate_totp_secret())
    page = sign_in(client := Client())
    assert get_user(client).is_anonymous
    page = client.post(page.request["PATH_INFO"], {"code": code_for(secret)}, follow=True)
    assert (get_user(client), page.request["PATH_INFO"]) == (ada, "/meter/utility/")
    by_code = "/account/second-factor/reauthenticate/"
    assert client.post("/account/utility/confirm/").url == by_code


@pytest.mark.parametrize("change", [{"is_active": False}, {"is_moderator": True}])
def test_it_opens_no_blocked_account_and_none_of_staff(ada, change):
    User.objects.update(**change)
    sign_in(client := Client())
    assert get_user(client).is_anonymous


def test_staff_cannot_connect_it(client, provider, operator):
    assert "Staff sign in with a password" in text_of(sign_in(client))
    assert not SocialAccount.objects.exists()


def test_the_same_id_at_another_provider_is_another_customer(ada, settings):
    with openid_provider.serving() as other:
        settings.OIDC = other.settings
        sign_in(client := Client())
    assert get_user(client).is_anonymous


def test_a_household_turns_it_on_and_off_with_its_password(client, provider, household, mail):
    asking = sign_in(client, next="/meter/utility/")
    assert "Enter your password" in text_of(asking)
    assert not SocialAccount.objects.exists()
    assert give_password(client).url == "/meter/utility/"
    assert (SocialAccount.objects.get().user, len(mail)) == (household.user, 1)
    assert "Sign in with Town Power On" in text_of(client.get("/account/"))

    give_password(neighbour := signed_in_as(UserFactory()))
    assert "already opens another account" in text_of(sign_in(neighbour))

    assert "reauthenticate" in signed_in_as(household.user).post("/account/utility/disconnect/").url
    client.post("/account/utility/disconnect/")
    assert not SocialAccount.objects.exists()


@pytest.mark.parametrize(
    "change",
    [
        lambda user: user.socialaccount_set.get().delete(),
        lambda user: TOTP.activate(user, generate_totp_secret()),
    ],
    ids=["turned off", "second factor"],
)
def test_a_restore_does_not_make_it_enough_again(ada, change, settings, tmp_path):
    settings.DATA_DIR, taken_at = tmp_path, timezone.now()
    with transaction.atomic():
        change(ada)
        transaction.set_rollback(True)
    assert SocialAccount.objects.exists()
    replay.replay_since(taken_at, ledger.own())
    assert not SocialAccount.objects.exists()


def test_without_a_password_it_downloads_and_deletes_in_a_closed_study(ada, provider):
    Study.objects.update(closed_at=timezone.now())
    sign_in(client := Client())
    asking, session = client.post("/account/data/download/").url, client.session.session_key
    assert "Thank you, it is you" in text_of(sign_in(client, asking))
    assert client.session.session_key != session

    archive = ZipFile(io.BytesIO(client.post(asking).getvalue()))
    assert f"{provider.url},c-1," in archive.read("utility_sign_in.csv").decode()
    assert "Set a password first" in text_of(
        client.post("/account/utility/disconnect/", follow=True)
    )
    client.post("/account/data/delete/", {"sure": "on"})
    assert (User.objects.count(), SocialAccount.objects.count()) == (0, 0)


def test_a_first_password_needs_a_confirmation_which_lasts_five_minutes(client, ada, monkeypatch):
    new = {"password1": PASSWORD, "password2": PASSWORD}
    asking = client.post("/account/password/set/", new).url
    assert not User.objects.get().has_usable_password()
    sign_in(client, asking)
    with monkeypatch.context() as patch:
        later(patch, 301)
        assert client.get("/account/data/delete/").url.startswith("/account/utility/confirm/")
    client.post(asking)
    assert User.objects.get().check_password(PASSWORD)


@pytest.mark.parametrize(
    ("customer", "signed", "says"),
    [
        ("c-2", {}, "another customer's account"),
        ("c-1", {"auth_time": int(time.time()) - 600}, "did not confirm that you have just"),
        ("c-1", {"auth_time": None}, "did not confirm that you have just"),
    ],
    ids=["another customer", "old sign-in", "no time"],
)
def test_only_a_fresh_sign_in_of_its_own_confirms(client, ada, provider, customer, signed, says):
    provider.customer["sub"], provider.signed = customer, signed
    assert says in text_of(sign_in(client, "/account/utility/confirm/"))
    assert client.get("/account/data/delete/").url.startswith("/account/utility/confirm/")
    assert get_user(client) == ada


def test_an_email_gives_a_password_once_the_provider_is_gone(client, ada, settings, mail):
    settings.OIDC = {}
    page = text_of(client.get("/account/data/delete/", follow=True))
    assert ("Get an email to set a password" in page, "Sign in again" in page) == (True, False)
    client.post("/account/password/reset/", {"email": ada.email})
    assert "/account/password/reset/key/" in mail[0].body
