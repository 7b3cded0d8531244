import re

import pytest
from django.test import Client
from django.utils import translation

from energyminder.setup.queries import steps
from households.consent.operations import give_consent, withdraw
from households.consent.queries import sharing_hours
from households.languages.operations import choose_for_study
from households.models import ConsentText, Household
from households.queries import current_consent_text, current_study
from tests.support.factories import NOW, PASSWORD, UserFactory
from tests.support.pages import text_of

URL = "/operate/study/consent/"
FRENCH = {"text": "Nous gardons tout. Vos heures.", "hours_clause": "Vos heures."}
JOINING = {"email": "new@example.org", "password1": PASSWORD, "consent": "on"}

pytestmark = pytest.mark.usefixtures("open_study")


@pytest.fixture
def own_text():
    choose_for_study("en", ["fr", "de"])
    return ConsentText.objects.create(text="We keep it all.", translations={"fr": FRENCH})


def hidden_in(page):
    return dict(re.findall(r'name="(version|wording)" value="(\w+)"', page.text))


def as_shown(client):
    return {field.name: field.value() or "" for field in client.get(URL).context["form"]}


def test_the_record_is_of_the_page_that_was_read_whatever_changed_since(own_text):
    browser = Client(headers={"Accept-Language": "fr"})
    form = JOINING | hidden_in(browser.get("/account/signup/"))
    ConsentText.objects.create(text="A newer text.")
    browser.post("/language/", {"language": "en"})
    refused = browser.post("/account/signup/", form | {"password1": "short"})
    assert FRENCH["text"] in text_of(refused)
    browser.post("/account/signup/", form | hidden_in(refused))
    home = Household.objects.get()
    assert (home.consent_text, home.consent_language) == (own_text, "fr")
    withdraw(home.user)
    assert home.withdrawals.get().agreed_wording.text == FRENCH["text"]
    assert FRENCH["text"] in text_of(browser.get("/account/data/"))


def test_a_wording_that_the_text_lacks_is_never_recorded(client, own_text):
    page = client.post("/account/signup/", JOINING | {"version": own_text.pk, "wording": "de"})
    assert "Please read it again" in text_of(page)
    assert not Household.objects.exists()


def test_reader_and_operator_are_told_of_a_missing_language(client, operator, own_text):
    page = Client(headers={"Accept-Language": "de"}).get("/account/signup/")
    assert '<ul class="points" lang="en"><li>We keep it all.' in page.text
    assert "Englisch" in text_of(page)
    assert hidden_in(page)["wording"] == "en"
    client.post(URL, {"text": "We keep it all.", "text_fr": "Nous gardons tout."})
    assert "no wording in: Deutsch." in text_of(client.get(URL))
    (step,) = (each for each in steps(current_study(), operator) if each.url == URL)
    assert not step.is_done
    assert "no wording in: Deutsch." in step.hint


def test_hours_are_shared_only_by_the_wording_that_was_agreed_to(own_text):
    french, _english = (
        give_consent(UserFactory(), own_text, each, now=NOW) for each in ("fr", "en")
    )
    assert list(sharing_hours()) == [french]


def test_the_default_is_stored_in_english_and_gains_languages():
    choose_for_study("fr")
    with translation.override("fr"):
        french = current_consent_text().wordings["fr"]
    choose_for_study("fr", ["de"])
    text = ConsentText.objects.get()
    assert text.text.startswith("We store your email address")
    assert (sorted(text.wordings), text.wordings["fr"]) == (["de", "en", "fr"], french)
    assert all(f"\n{each['hours_clause']}\n" in each["text"] for each in text.wordings.values())


@pytest.mark.parametrize(("ending", "gained"), [("", {"fr": ""}), ("\r\nAsk the mayor.", {})])
def test_an_earlier_text_gains_a_language_only_if_it_is_the_default(ending, gained):
    ConsentText.objects.create(text=current_consent_text().text.replace("\n", "\r\n") + ending)
    choose_for_study("en", ["fr"])
    translations = current_consent_text().translations
    assert {code: each["hours_clause"] for code, each in translations.items()} == gained


def test_a_changed_wording_makes_a_version_and_names_those_left_behind(client, operator, own_text):
    form = {"text": "We keep it all.", "text_fr": "Nous gardons tout."}
    assert "still agree: English." in text_of(client.post(URL, form, follow=True))
    client.post(URL, as_shown(client))
    assert [each.wording_for("fr").text for each in ConsentText.objects.order_by("pk")] == [
        FRENCH["text"],
        "Nous gardons tout.",
    ]


@pytest.mark.parametrize(
    ("english", "french", "problem"),
    [("all.", "all.", "not in the consent text"), ("", "Vos heures.", "in every language")],
)
def test_each_wording_must_hold_its_own_clause(
    client, operator, own_text, english, french, problem
):
    form = as_shown(client) | {"hours_clause": english, "hours_clause_fr": french}
    assert problem in client.post(URL, form).context["form"].errors["hours_clause_fr"][0]


def test_a_wording_that_was_not_on_the_form_stays_out_of_the_next_version(
    client, operator, own_text
):
    choose_for_study("fr")
    client.post(URL, {"text": "Tout autre chose."})
    assert current_consent_text().wordings == {
        "fr": {"text": "Tout autre chose.", "hours_clause": ""}
    }
