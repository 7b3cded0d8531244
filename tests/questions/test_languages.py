"""What a household is asked, and asks, in a study with several languages."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import translation

from households.languages.operations import choose_for_study, remember
from questions import queries, values
from questions.answering import operations as answering
from questions.asking.forms import LinesField
from questions.models import Answer, Decision, Question, Showing
from questions.moderation import translating
from questions.routing import operations as routing
from questions.starters import operations as starters
from questions.starters.catalogue import KEYS
from questions.starters.queries import is_starter
from questions.starters.wordings import SEEDS
from questions.templatetags.question_values import has_letter_keys
from tests.support.factories import NOW, HouseholdFactory, QuestionFactory, UserFactory
from tests.support.pages import text_of


def test_a_home_is_drawn_only_what_it_can_read_at_its_true_chance(dishes, home_in):
    own = QuestionFactory(language="fr")
    QuestionFactory(is_pinned=True)
    french, german = home_in("fr"), home_in("de")
    assert routing.next_question(french, now=NOW).question in (dishes, own)
    assert Showing.objects.get().probability == 0.5
    assert routing.current_round(french) == (0, 2)
    assert routing.next_question(german, now=NOW) == (None, [])


def test_no_link_or_post_leads_to_a_question_in_another_language(client, api, dishes, home_in):
    home = home_in("de")
    client.force_login(home.user)
    url = f"/answer/{dishes.pk}/"
    assert client.get(url).url == client.post(url, {"value": 1}).url == "/answer/?unworded=1"
    assert client.get(f"/answer/?only={dishes.pk}").context["question"] is None
    assert client.get(f"{url}report/").status_code == 404
    assert api(home.user).get("/api/v1/questions/").json()["results"] == []
    assert api(home.user).put(f"/api/v1/answers/{dishes.pk}/", {"value": 1}).status_code == 404
    assert Answer.objects.count() == Showing.objects.count() == 0


def test_an_answer_stays_editable_in_the_words_that_were_read(client, dishes, home_in):
    home = home_in("fr")
    answering.answer(home, dishes, "1", now=NOW)
    remember(home.user, "de")
    client.force_login(home.user)
    review = client.get("/answers/?search=vaisselle")
    assert '<span lang="fr">Comment lavez-vous la vaisselle ?</span>' in review.text
    assert "En machine" in text_of(review)
    page = client.get(f"/answer/{dishes.pk}/")
    assert "À la main" in text_of(page)
    client.post(f"/answer/{dishes.pk}/", {"value": 0, "fingerprint": page.context["fingerprint"]})
    assert Answer.objects.values_list("value", "translation").get() == (0, "fr")


def test_an_answer_to_a_wording_that_has_since_changed_is_refused(api, dishes, home_in):
    home = api(home_in("fr").user)
    asked = home.get("/api/v1/questions/next/").json()["question"]
    assert (asked["text"], asked["language"]) == (dishes.text, "en")
    assert asked["wording"]["options"] == ["À la main", "En machine"]
    swapped = dishes.translations["fr"] | {"options": ["En machine", "À la main"]}
    translating.save(dishes, "fr", swapped, by=None, now=NOW)
    reply = {"value": 0, "fingerprint": asked["wording"]["fingerprint"]}
    assert home.put(f"/api/v1/answers/{dishes.pk}/", reply).status_code == 400
    assert not Answer.objects.exists()


def test_a_question_is_new_to_a_home_once_it_has_its_language(dishes, home_in):
    Question.objects.update(opened_at=NOW - timedelta(1))
    later = NOW + timedelta(1)
    mended = dishes.translations["fr"] | {"text": "Comment lavez vous la vaisselle ?"}
    german = {"text": "Wie spülen Sie?", "options": ["Von Hand", "Mit der Maschine"]}
    for language, wording in [("fr", mended), ("de", german)]:
        translating.save(dishes, language, wording, by=None, now=later)
    new = [queries.opened_since_last_visit(home_in(each)).count() for each in ("en", "fr", "de")]
    assert new == [0, 0, 1]


def test_a_home_asks_in_its_language_and_sees_what_is_missing(client, api, dishes, home_in):
    home = home_in("fr")
    client.force_login(home.user)
    client.post("/ask/", {"text": "Avez-vous un sauna ?", "kind": "yes_no"})
    posed = api(home.user).post("/api/v1/questions/", {"text": "Un four ?", "kind": "yes_no"})
    assert list(home.questions.values_list("language", flat=True)) == ["fr", "fr"]
    assert posed.json()["missing_languages"] == ["en", "de"]
    home.questions.update(status="approved")
    assert "English, Deutsch" in text_of(client.get("/ask/mine/"))
    again = {"text": "comment lavez-vous la vaisselle ?", "kind": "choice", "options": "a,b"}
    assert client.post("/ask/", again).context["form"].non_field_errors()


def test_numbers_are_read_and_written_with_the_readers_unit():
    french = {"text": "Âge de la chaudière ?", "unit": "ans"}
    question = Question(kind="number", unit="years", translations={"fr": french})
    assert values.write(question, 2.5) == "2.5 years"
    with translation.override("fr"):
        assert [values.write(question, each) for each in (1, 2.5)] == ["1", "2,5 ans"]
        assert values.read(question, "3 ans") == 3
        assert LinesField().clean("1,5 kW, 2 kW") == ["1,5 kW", "2 kW"]
        with pytest.raises(ValidationError):
            values.read(question, "3 mois")


def test_yes_has_no_letter_key_where_that_would_skip(monkeypatch):
    assert has_letter_keys(Question(kind="yes_no"))
    monkeypatch.setattr(values, "buttons", lambda question: {1: "Sí", 0: "No"})
    assert not has_letter_keys(Question(kind="yes_no"))


@pytest.fixture
def catalogue(db, monkeypatch):
    """One that translates every text, to its language's code and the English."""
    monkeypatch.setattr(
        translation, "gettext", lambda text: text and f"{translation.get_language()}: {text}"
    )


def test_starters_and_seeds_come_translated(catalogue):
    choose_for_study("fr", ["de"])
    starters.choose(on=KEYS, by=None, now=NOW)
    assert {each.key for each in queries.asked_in("de")} == {*KEYS, *SEEDS}
    cooling = Question.objects.get(key="starter_cooling")
    assert (cooling.language, cooling.options) == ("en", ["Central", "Room units", "None"])
    assert cooling.translations["fr"]["options"] == ["fr: Central", "fr: Room units", "fr: None"]
    assert is_starter(cooling)


def test_the_catalogue_leaves_alone_what_staff_have_changed(catalogue):
    choose_for_study("en", ["fr"])
    seeds = Question.objects.in_bulk(field_name="key")
    translating.withdraw(seeds["seed_hot_tub"], "fr", by=UserFactory(), now=NOW)
    Question.objects.filter(key="seed_teenagers").update(text="How many children?")
    Question.objects.filter(key="seed_laundry").update(why="Our own reason.")
    answering.answer(HouseholdFactory(), seeds["seed_laundry"], "3", now=NOW)
    choose_for_study("en", ["fr", "de"])
    seeds = Question.objects.in_bulk(field_name="key")
    assert list(seeds["seed_hot_tub"].translations) == ["de"]
    assert "de" not in seeds["seed_teenagers"].translations
    assert seeds["seed_laundry"].translations["de"]["why"] == ""
    assert Decision.objects.get(action="worded").question == seeds["seed_laundry"]
