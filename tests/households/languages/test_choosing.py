"""The operator chooses the study's languages, and each person one of those."""

import pytest
from django.core.management import CommandError
from django.test import Client

from households.languages.operations import choose_for_study
from households.models import Study, User
from questions.models import Question
from questions.moderation.translating import relabel
from questions.queries import lacking_a_wording
from tests.support.factories import NOW, PASSWORD, QuestionFactory

SETTINGS = {"name": "Town", "currency": "$", "retention_days": 30}
SETTINGS |= {"audit_method": "screened", "routing": "evidence"}


def language(client, asks="", url="/account/login/"):
    return client.get(url, headers={"Accept-Language": asks})["Content-Language"]


@pytest.fixture
def bilingual(open_study):
    choose_for_study("fr", ["de"])


@pytest.mark.parametrize(
    ("asks", "gets"),
    [
        ("de-CH", "de"),
        ("es,en;q=0.9,DE;q=0.8,fr;q=0.7", "de"),
        ("de;q=0", "fr"),
        ("en", "fr"),
        ("", "fr"),
        (";;,\x7f", "fr"),
    ],
)
def test_a_visitor_gets_the_best_of_the_studys_languages(bilingual, client, asks, gets):
    assert language(client, asks) == gets


def test_a_study_in_one_language_has_no_switch_and_stores_no_choice(client, household):
    page = client.get("/account/", headers={"Accept-Language": "fr"})
    assert (page["Content-Language"], "/language/" in page.text) == ("en", False)
    choose_for_study("en", ["fr"])
    assert language(client, "fr", "/account/") == "fr"


def test_a_choice_follows_the_account_to_another_browser_and_the_api(bilingual, client, api):
    back = client.post("/language/", {"language": "de", "next": "/account/signup/"})
    assert (back.url, language(client, "fr")) == ("/account/signup/", "de")
    version = client.get(back.url).context["form"].shown.version
    joining = {"email": "ada@example.org", "password1": PASSWORD, "consent": "on"}
    client.post(back.url, joining | {"version": version})
    (other := Client()).force_login(user := User.objects.get())
    assert language(other, "fr", "/account/") == "de"
    assert api(user).get("/api/v1/me/")["Content-Language"] == "de"
    other.post("/language/", {"language": "fr"})
    assert language(client, "de", "/account/") == "fr"


def test_the_switch_takes_only_the_studys_languages_and_stays_on_the_site(bilingual, client):
    assert client.post("/language/", {"language": "es"}).status_code == 400
    assert client.post("/language/", {"language": "de", "next": "//example.org"}).url == "/"


def test_changing_the_main_language_keeps_each_wording(client, operator):
    def save(main, *further, **notes):
        chosen = {"main_language": main, "offered_languages": further}
        client.post("/operate/study/", SETTINGS | chosen | notes)
        study = Study.objects.get()
        notes = {code: each["outside_factors"] for code, each in study.wordings.items()}
        return list(study.languages), notes

    save("en", "fr", outside_factors="Cold")
    both = {"en": "Cold", "fr": "Froid"}
    assert save("fr", "en", outside_factors="Cold", outside_factors_fr="Froid") == (
        ["fr", "en"],
        both,
    )
    assert save("fr", outside_factors="Froid", outside_factors_en="Cold") == (["fr"], both)
    assert save("fr", outside_factors="Gel") == (["fr"], both | {"fr": "Gel"})


def test_the_command_sets_them_and_refuses_an_unknown_one(command):
    chosen = ["language,name", "de,Deutsch", "en,English"]
    assert command("study", "languages", "DE", "en").split() == chosen
    with pytest.raises(CommandError, match="no translation for “xx”"):
        command("study", "languages", "fr", "xx")
    assert command("study", "languages").split() == chosen


def test_the_settings_count_the_questions_that_lack_a_wording(no_seeds, client, operator):
    QuestionFactory()
    assert "status=unworded" not in client.get("/operate/study/").text
    choose_for_study("en", ["fr"])
    assert "1 question is not asked in every language" in client.get("/operate/study/").text


def test_a_survey_that_was_taken_for_german_can_be_labelled_english(command, write, moderator):
    choose_for_study("de")
    questions = write("questions.csv", "key,text,kind", "pool,Do you have a pool?,yes_no")
    said = command("import_survey", questions, write("answers.csv", "household,pool", "h,yes"))
    assert "name no language count as Deutsch" in said
    relabel(Question.objects.get(key="pool"), "en", by=moderator, now=NOW)
    assert list(lacking_a_wording().values_list("key", "language")) == [("pool", "en")]
