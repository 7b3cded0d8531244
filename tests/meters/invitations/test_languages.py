import pytest
from django.test import Client

from households.languages.operations import choose_for_study
from households.models import Study
from meters.invitations.wording import default_text
from tests.support.factories import store_days

URL = "/operate/letters/"


@pytest.fixture
def print_page(client, operator, open_study):
    choose_for_study("en", ["fr", "de"])
    Study.objects.update(translations={"de": {"outside_factors": "Kalt."}})
    store_days({"a": 10, "b": 10}, days=7)
    shown = {field.name: field.value() for field in client.get(URL).context["form"]}
    client.post(URL, shown | {"letter_text_fr": "Bonjour."})
    return lambda **only: client.get(f"{URL}print/", {"first": "a", "last": "b"} | only)


def test_only_a_text_of_the_operators_own_is_stored(print_page):
    assert Study.objects.get().wordings == {
        "en": {"letter_text": "", "outside_factors": ""},
        "de": {"letter_text": "", "outside_factors": "Kalt."},
        "fr": {"letter_text": "Bonjour."},
    }


def test_each_language_has_a_side_whose_link_opens_the_site_in_it(print_page):
    page = print_page()
    letter = page.context["letters"][0]
    assert [side.text for side in letter.sides] == [*map(default_text, ["en", "de"]), "Bonjour."]
    assert page.text.count("letter blank") == 2  # so that no sheet has two homes' codes
    for side in letter.sides:
        browser = Client(headers={"Accept-Language": "de"})
        assert browser.get(side.link, follow=True)["Content-Language"] == side.language
        assert browser.session["pending_code"] == letter.code


def test_letters_print_in_one_language_and_outlast_it(print_page):
    (side,) = print_page(language="fr").context["letters"][0].sides
    choose_for_study("en")
    assert side.address.endswith("/fr/")
    assert Client().get(side.link, follow=True).redirect_chain[-1] == ("/account/signup/", 302)
