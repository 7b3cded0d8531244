"""What the site makes of a provider that is absent, down or wrong."""

import time

import pytest
from django.contrib.auth import get_user
from django.test import Client

from energyminder.checks import check_environment
from tests.support import openid_provider
from tests.support.openid_provider import ADA, DISCOVERY, join, key, sign_in, way_back
from tests.support.pages import text_of
from tests.support.processes import Installation

FAILED = "Signing in with Town Power did not work"


def is_refused(page):
    return (page.status_code, FAILED in text_of(page)) == (502, True)


def test_while_it_is_off_no_page_offers_it(client, open_study):
    for page in ["/account/login/", "/account/signup/"]:
        assert "/account/utility/" not in client.get(page).text
    assert client.post("/account/utility/").status_code == 404


def test_a_process_starts_without_its_libraries(tmp_path):
    code = (
        "import sys, energyminder.asgi, energyminder.urls; "
        "print(settings.OIDC, {'jwt', 'oauthlib', 'energyminder.sign_in.provider'} "
        "& set(sys.modules))"
    )
    site = Installation(tmp_path, ENERGYMINDER_OIDC_NAME=" Town Power")
    printed = site.python(f"from django.conf import settings; {code}")
    assert printed == "{'NAME': 'Town Power'} set()"


def test_half_a_configuration_names_what_is_missing(settings):
    settings.OIDC = {"ISSUER": "https://login.example.org/", "CLIENT_ID": "a", "NAME": "b"}
    assert [each.msg for each in check_environment()] == [
        "The utility's sign-in also needs "
        "ENERGYMINDER_OIDC_CLIENT_SECRET, ENERGYMINDER_OIDC_METER_CLAIM."
    ]
    settings.OIDC |= {"CLIENT_SECRET": "c", "METER_CLAIM": "d"}
    assert check_environment() == []
    for issuer in ["login.example", "http://login.example", "https://[", f"https://a/{DISCOVERY}"]:
        settings.OIDC["ISSUER"] = issuer
        assert "ISSUER must look like" in check_environment()[0].msg


def test_the_policy_stays_as_it_is_and_the_next_page_stays_here(client, provider):
    join(Client())
    leaving = client.post("/account/utility/?scope=all", {"next": "https://elsewhere.example/"})
    assert "form-action 'self'" in leaving["Content-Security-Policy"].split("; ")
    assert "elsewhere" not in repr(dict(client.session))
    client.get(way_back(leaving))
    assert set(provider.asked[-1]["scope"].split()) == {"openid", "email"}


def test_a_provider_that_is_down(client, provider, settings, caplog):
    with openid_provider.serving() as stopped:
        settings.OIDC = stopped.settings
        back = way_back(client.post("/account/utility/"))
    assert is_refused(client.get(back))
    assert is_refused(sign_in(client))
    assert "sign-in failed at discovery: ConnectionError" in caplog.text


@pytest.mark.parametrize("endpoint", [DISCOVERY, "token", "jwks", "userinfo"])
def test_nonsense_from_any_endpoint(client, provider, endpoint):
    for answer in [(500, {}), (200, b"<html>"), (200, {}), (200, [1]), (200, None), (200, "keys")]:
        provider.instead[endpoint] = answer
        assert is_refused(sign_in(client)), answer


def test_a_discovery_that_leads_elsewhere(client, provider):
    for found in [
        {"issuer": "https://elsewhere.example"},
        {"authorization_endpoint": "javascript:alert(1)"},
        {"authorization_endpoint": None},
        {"token_endpoint": 5},
    ]:
        provider.discovered = found
        assert is_refused(sign_in(client)), found


def test_only_an_id_token_that_is_right_signs_in(client, provider):
    join(Client())
    now, ours = int(time.time()), provider.signing
    for wrong in [{"iss": "x"}, {"aud": "x"}, {"exp": now - 120}, {"nonce": "x"}, {"sub": "c-2"}]:
        provider.signed = wrong
        assert is_refused(sign_in(client)), wrong
    provider.signed = {}
    for secret, algorithm in [(key("another"), "RS256"), (None, "none"), ("s" * 32, "HS256")]:
        provider.signing = {"key": secret, "algorithm": algorithm}
        assert is_refused(sign_in(client)), algorithm
    assert get_user(client).is_anonymous
    provider.signing, provider.signed = ours, {"iat": now + 30}  # its clock is a little ahead
    sign_in(client)
    assert get_user(client).email == "ada@example.org"


def test_odd_claims(client, provider):
    for email in [None, "nonsense"]:
        provider.customer["email"] = email
        assert sign_in(client).context["form"]["email"].value() == ""
    for odd in [{"email": 5}, {"sub": "c" * 192}, {"sub": "c\x00"}]:
        provider.customer = ADA | odd
        assert is_refused(sign_in(client)), odd


def test_an_answer_counts_once_and_only_in_the_browser_that_asked(client, provider):
    back = way_back(client.post("/account/utility/"))
    assert "Please start again" in text_of(Client().get(back))
    assert client.get(back).url == "/account/utility/join/"
    assert "Please start again" in text_of(client.get(back))


@pytest.mark.parametrize(
    ("error", "says"), [("access_denied", "You did not sign in"), ("server_error", FAILED)]
)
def test_the_provider_says_no(client, provider, error, says):
    back = way_back(client.post("/account/utility/"))
    assert says in text_of(client.get(f"{back}&error={error}", follow=True))
