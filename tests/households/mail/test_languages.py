import gettext
from pathlib import Path

import allauth
import pytest
import rest_framework
from django.test import Client
from django.utils import translation

from households.accounts.library_texts import LIBRARY_TEXTS
from households.accounts.operations import password_reset_path
from households.languages.operations import choose_for_study
from households.models import User


def in_german(text):
    with translation.override("de"):
        return translation.gettext(text)


@pytest.fixture
def german(db):
    choose_for_study("en", ["fr", "de"])
    return User.objects.create_user("de@example.org", language="de")


def test_a_reset_goes_in_the_accounts_language_whoever_asks(german, outbox):
    french = Client(headers={"Accept-Language": "fr"})
    page = french.post("/account/password/reset/", {"email": german.email}, follow=True)
    assert page["Content-Language"] == "fr"
    assert outbox[0].subject == f"EnergyMinder: {in_german('Password Reset Email')}"


def test_an_operators_reset_link_opens_in_the_persons_language(german, client):
    page = client.get(password_reset_path(german), follow=True)
    assert page["Content-Language"] == "de"
    assert "password1" in page.context["form"].fields


def test_a_link_in_a_language_leads_to_no_other_site(german, client):
    assert client.get("/de//example.org/").status_code == 404


def test_the_libraries_still_use_the_texts_that_we_translate_for_them():
    catalogues = [
        gettext.translation("django", Path(library.__file__).parent / "locale", ["de"])
        for library in (allauth, rest_framework)
    ]
    known = {text for catalogue in catalogues for text in catalogue._catalog}
    assert set(LIBRARY_TEXTS) - known == set()
