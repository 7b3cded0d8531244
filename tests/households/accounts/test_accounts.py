import re
import socket

import pytest
from django.core.management import CommandError

from households import queries as household_queries
from households.models import Household, User
from households.study import operations as study_operations
from tests.support.factories import NOW, PASSWORD, HouseholdFactory, UserFactory
from tests.support.pages import text_of
from tests.support.signing_in import give_password, sign_up

pytestmark = pytest.mark.usefixtures("open_study")

NEW_PASSWORD = {"password1": "another odd phrase", "password2": "another odd phrase"}


def sign_in(client, user, password):
    return client.post("/account/login/", {"login": user.email.upper(), "password": password})


def test_signing_up_records_the_consent_that_was_shown(client, db):
    shown = household_queries.current_consent_text()
    study_operations.save_consent_text({"en": {"text": "Something newer."}}, now=NOW)
    sign_up(client, version=shown.pk, is_operator="on")
    household = household_queries.participants().get()
    assert (household.user.email, household.consent_text) == ("new@example.org", shown)
    assert household.user.roles == []


@pytest.mark.parametrize(
    ("change", "message"),
    [({"consent": ""}, "only include you if"), ({"password1": "password"}, "too common")],
)
def test_signing_up_needs_consent_and_a_sound_password(client, db, change, message):
    assert message in text_of(sign_up(client, **change))
    assert not User.objects.exists()


def test_with_mail_an_address_must_be_confirmed(client, db, settings, mailoutbox):
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    sign_up(client)
    assert client.get("/usage/").status_code == 302
    client.post(re.search(r"/account/confirm-email/\S+", mailoutbox[0].body)[0])
    assert client.get("/usage/").status_code == 200


def test_signing_in_is_rate_limited(client, db):
    user = UserFactory()
    for _ in range(5):
        sign_in(client, user, "wrong")
    assert "Too many failed login attempts" in text_of(sign_in(client, user, PASSWORD))


def test_a_reset_link_from_the_operator_works_once(client, command):
    user = UserFactory()
    link = command("reset_link", user.email.upper()).strip()
    client.post(client.get(link).url, NEW_PASSWORD)
    assert "no longer works" in text_of(client.get(link, follow=True))
    assert sign_in(client, user, NEW_PASSWORD["password1"]).url == "/"
    with pytest.raises(CommandError, match="No account"):
        command("reset_link", "nobody@example.org")


def test_a_reset_is_mailed_where_there_is_mail(client, db, settings, mailoutbox):
    assert "doesn't send email" in text_of(client.get("/account/password/reset/"))
    settings.SENDS_MAIL = True
    client.post("/account/password/reset/", {"email": UserFactory().email})
    assert "/account/password/reset/key/" in mailoutbox[0].body


def test_a_mail_server_that_is_down_gets_a_sentence(client, db, settings):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = not_listening.getsockname()
        page = client.post("/account/password/reset/", {"email": UserFactory().email}, follow=True)
    assert "could not send the email" in text_of(page)


def test_createsuperuser_makes_an_operator_who_may_also_take_part(client, command):
    command("createsuperuser", "--noinput", "--email", "first@example.org")
    client.force_login(User.objects.get(is_operator=True))
    assert client.get("/").url == "/progress/"
    client.post(
        "/consent/", {"consent": "on", "version": household_queries.current_consent_text().pk}
    )
    assert Household.objects.get().user.email == "first@example.org"


def test_the_operator_gives_out_roles_but_keeps_their_own(client, operator):
    give_password(client)
    person = UserFactory(is_analyst=True)
    client.post(f"/operate/people/{person.pk}/", {"roles": ["moderator"], "active": "on"})
    refusal = client.post(f"/operate/people/{operator.pk}/", {"active": "on"})
    assert User.objects.get(pk=person.pk).roles == ["moderator"]
    assert "Only another operator" in text_of(refusal)


def test_a_withdrawn_household_is_no_participant(client, operator):
    household = HouseholdFactory()
    before = household_queries.revision()
    client.post(f"/operate/people/{household.user.pk}/withdraw/")
    assert not household_queries.participants().exists()
    assert household_queries.revision() != before


def test_settings_save_but_a_locked_zone_stays(client, operator):
    form = {"name": "Town", "currency": "£", "audit_method": "paper", "retention_days": 30}
    form["routing"] = "even"
    client.post("/operate/study/", form | {"time_zone": "Europe/London", "price_per_kwh": "0.25"})
    study_operations.lock_time_zone(household_queries.current_study().zone)
    client.post("/operate/study/", form | {"time_zone": "Asia/Tokyo", "name": "City"})
    study = household_queries.current_study()
    assert (study.name, study.zone.key, study.audit_method) == ("City", "Europe/London", "paper")
    assert (study.routing, study.retention_days) == ("even", 30)
    assert "above zero" in text_of(client.post("/operate/study/", form | {"price_per_kwh": "-1"}))
