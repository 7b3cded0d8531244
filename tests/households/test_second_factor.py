import time

import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value

from tests.factories import PASSWORD, UserFactory


def sign_in(client, user):
    client.logout()
    return client.post("/account/login/", {"login": user.email, "password": PASSWORD})


def code_for(secret, *, steps_later=0):
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30 + steps_later))


@pytest.fixture
def protected(client, db):
    sign_in(client, user := UserFactory(is_analyst=True))
    client.post("/account/reauthenticate/", {"password": PASSWORD})
    secret = client.get("/account/second-factor/totp/activate/").context["form"].secret
    page = client.post(
        "/account/second-factor/totp/activate/", {"code": code_for(secret)}, follow=True
    )
    return user, secret, page.context["unused_codes"]


def test_the_password_alone_opens_nothing(client, protected):
    user, secret, recovery = protected
    for code, status in [
        ("000000", 302),
        (code_for(secret, steps_later=1), 200),
        (recovery[0], 200),
        (recovery[0], 302),
    ]:
        asking = sign_in(client, user).url
        assert client.get("/analyses/").status_code == 302
        client.post(asking, {"code": code})
        assert client.get("/analyses/").status_code == status


def test_a_reset_link_keeps_it_unless_the_operator_drops_it(client, protected, command):
    user = protected[0]
    command("reset_link", user.email)
    assert "second-factor" in sign_in(client, user).url
    command("reset_link", user.email, "--drop-second-factor")
    assert sign_in(client, user).url == "/"
