import pytest

from households.languages.operations import choose_for_study, remember
from questions.answering import operations as answering
from questions.answering.queries import first_answers
from questions.models import Answer, Decision, Question
from questions.moderation import merging, operations, translating
from questions.moderation.differences import differences
from questions.queries import asked_in, unseen_questions
from questions.starters.operations import turn_on
from tests.support.factories import NOW, QuestionFactory
from tests.support.pages import text_of

GERMAN = {"text": "Wie spülen Sie?", "options": ["Von Hand", "Mit der Maschine"]}
DECIDED = {"by": None, "now": NOW}


def word(client, question, language, text, options=(), action="save", **more):
    fields = {f"option_{place}": option for place, option in enumerate(options)}
    url = f"/moderate/{question.pk}/wording/?language={language}"
    page = client.post(url, {"text": text, "action": action} | fields | more, follow=True)
    question.refresh_from_db()
    return page


def answers_to(question):
    return dict(Answer.objects.filter(question=question).values_list("household", "value"))


def test_a_moderator_adds_the_wording_that_the_queue_says_is_missing(client, moderator, dishes):
    assert "Original: English Lacks: Deutsch" in text_of(client.get("/moderate/?status=unworded"))
    page = client.get(f"/moderate/{dishes.pk}/wording/?language=de")
    assert "OriginalBy hand Option 1 OriginalBy machine Option 2" in text_of(page)
    assert "Two options are the same" in text_of(word(client, dishes, "de", "Wie?", ["A", "a"]))
    assert "Question (Deutsch): Wie spülen Sie?" in text_of(word(client, dishes, "de", **GERMAN))
    assert list(asked_in("de")) == [dishes]
    assert not client.get("/moderate/?status=unworded").context["items"]


def test_a_wording_raises_concerns_like_an_original(client, moderator, dishes):
    page = word(client, dishes, "de", "Wie spült a@example.org?", GERMAN["options"])
    assert "Has contact details" in [str(each) for each in page.context["messages"]]


def test_a_moderator_adds_a_question_in_any_language(client, api, moderator, three_languages):
    form = {"text": "Ein Ofen?", "kind": "yes_no", "category": "other"}
    client.post("/moderate/add/", form | {"language": "de"})
    for given in ({"language": "fr"}, {}, {"language": "es"}):
        api(moderator).post("/api/v1/moderation/questions/", form | given)
    assert [each.language for each in Question.objects.order_by("pk")] == ["de", "fr", "en"]


def test_translating_an_answered_question_takes_the_moderators_word(
    client, moderator, dishes, home_in
):
    answering.answer(home_in("en"), dishes, "0", now=NOW)
    page = text_of(word(client, dishes, "de", "Wie spülen Sie nicht?", GERMAN["options"]))
    assert "seems to have a “not” or “no”" in page
    assert "Confirm that it means the same" in text_of(word(client, dishes, "de", **GERMAN))
    assert "de" not in dishes.translations
    word(client, dishes, "de", **GERMAN, means_the_same="on")
    decision = Decision.objects.get()
    assert decision.action == "confirmed"
    assert decision.changes == {"translations": [{}, {"de": dishes.translations["de"]}]}


@pytest.mark.parametrize(
    ("english", "language", "translated", "doubt"),
    [
        ("On for four hours a day?", "fr", "Allumées 4 heures par jour ?", None),
        ("Over 1,500 m² or 2.5 m?", "de", "Über 1.500 m² oder 2,5 m?", None),
        ("We don't iron.", "fr", "Nous n’utilisons jamais le fer.", None),
        ("On for four hours?", "es", "¿Encendidas seis horas?", "other numbers"),
        ("Loads a week?", "es", "¿Coladas al mes?", "another unit"),
        ("We don't iron.", "de", "Wir bügeln.", "“not”"),
    ],
)
def test_differences_are_pointed_out(english, language, translated, doubt):
    found = differences(Question(text=english), Question(text=translated, language=language))
    assert [doubt in each for each in found] == ([True] if doubt else [])


@pytest.mark.parametrize("is_withdrawn", [False, True])
@pytest.mark.parametrize(
    "change", [{"text": "Comment lavez-vous le linge ?"}, {"options": ["En machine", "À la main"]}]
)
def test_an_answered_wording_takes_only_a_mended_typo(dishes, home_in, change, is_withdrawn):
    french, vouched = dishes.translations["fr"], {"means_the_same": True, "keep_answers": True}
    answering.answer(home_in("fr"), dishes, "0", now=NOW)
    if is_withdrawn:
        translating.withdraw(dishes, "fr", **DECIDED)
        assert not asked_in("fr")
    with pytest.raises(translating.WordingIsFrozen):
        translating.save(dishes, "fr", french | change, **vouched, **DECIDED)
    mended = french | {"text": "Comment lavez-vous la vaiselle ?"}
    translating.save(dishes, "fr", mended, means_the_same=is_withdrawn, **DECIDED)
    assert asked_in("fr").get().translations == {"fr": mended}


def test_a_starters_answered_translation_can_be_reworded(client, moderator, home_in):
    car = turn_on("starter_car", **DECIDED)
    word(client, car, "fr", "Rechargez-vous une voiture ?")
    answering.answer(home_in("fr"), car, "1", now=NOW)
    assert "It means the same, so save it" in text_of(word(client, car, "fr", "Une auto ?"))
    word(client, car, "fr", "Une auto ?", action="reword")
    assert (car.translations["fr"]["text"], len(answers_to(car))) == ("Une auto ?", 1)


def test_a_wrong_translations_answers_are_set_apart(client, moderator, dishes, home_in):
    english, french, switched, regretful = map(home_in, ["en", "fr", "en", "fr"])
    for home in (english, french, switched, regretful):
        answering.answer(home, dishes, "0", now=NOW)
    remember(switched.user, "fr")
    answering.answer(switched, dishes, "1", now=NOW)
    remember(regretful.user, "en")
    answering.take_back(regretful, dishes, now=NOW)

    right = {"text": "Et la vaisselle ?", "options": ["Main", "Machine"], "means_the_same": "on"}
    assert "Set the answers apart and save this" in text_of(word(client, dishes, "fr", **right))
    word(client, dishes, "fr", **right, action="correct")

    apart = Question.objects.get(status="retired")
    assert (apart.language, apart.text) == ("fr", "Comment lavez-vous la vaisselle ?")
    assert translating.key_before_setting_apart(apart.key) == dishes.key
    assert answers_to(apart) == {french.pk: 0, switched.pk: 1}
    assert answers_to(dishes) == {english.pk: 0, regretful.pk: None}
    first = {home for home, question, _ in first_answers() if question == dishes.pk}
    assert first == {english.pk, switched.pk}
    assert unseen_questions(french).get().translations["fr"]["text"] == "Et la vaisselle ?"
    assert [each.action for each in dishes.decisions.order_by("pk")] == ["set_apart", "confirmed"]


def test_a_new_meaning_holds_the_translations_until_they_are_confirmed(client, moderator, dishes):
    french = dishes.translations["fr"]
    dishes.text = "How do you wash the dishes"
    operations.edit(dishes, **DECIDED)
    assert asked_in("fr")
    dishes.options = ["By machine", "By hand", "Both"]
    operations.edit(dishes, **DECIDED)
    assert not asked_in("fr")
    dishes.refresh_from_db()
    assert dishes.held_translations["fr"]["options"] == ["En machine", "À la main", ""]

    options = ["En machine", "À la main", "Les deux"]
    word(client, dishes, "fr", french["text"], options, decisions_seen=1)
    assert not asked_in("fr")  # that page was open while the original changed
    word(client, dishes, "fr", french["text"], options, decisions_seen=2)
    assert (dishes.translations["fr"]["options"], dishes.held_translations) == (options, {})


def test_an_answered_translation_can_gain_the_option_that_a_survey_brought(dishes, home_in):
    answering.answer(home_in("fr"), dishes, "0", now=NOW)
    operations.widen(dishes, "choice", [*dishes.options, "Both"], now=NOW)
    assert not asked_in("fr")
    french = dishes.translations["fr"] | {"options": ["À la main", "En machine", "Les deux"]}
    translating.save(dishes, "fr", french, means_the_same=True, **DECIDED)
    assert asked_in("fr")


def test_a_new_reason_takes_away_its_old_translation(three_languages):
    question = QuestionFactory(why="Ovens.", translations={"fr": {"text": "?", "why": "Fours."}})
    question.why = "Kettles draw much."
    operations.edit(question, **DECIDED)
    assert Question.objects.get().translations == {"fr": {"text": "?", "why": ""}}


def test_a_merge_offers_its_wording_and_an_undo_takes_it_back(client, moderator, dishes, home_in):
    backwards = GERMAN | {"options": GERMAN["options"][::-1]}
    duplicate = QuestionFactory(kind="choice", language="de", **backwards)
    earlier, later = home_in("de"), home_in("de")
    answering.answer(earlier, duplicate, "0", now=NOW)
    url = client.post("/moderate/merge/", {"duplicate": duplicate.pk, "into": dishes.pk}).url
    pairs = {"version": 1, "option_0": "By machine", "option_1": "By hand"}
    offer = client.post(url, pairs, follow=True).context["draft"]
    assert (offer.state, offer.wording) == ("offered", GERMAN | {"unit": ""})
    assert not asked_in("de")

    word(client, dishes, "de", **GERMAN, means_the_same="on")
    answering.answer(later, dishes, "0", now=NOW)
    assert answers_to(dishes) == {earlier.pk: 1, later.pk: 0}

    operations.reopen(duplicate, by=moderator, now=NOW)
    dishes.refresh_from_db()
    assert (list(dishes.translations), dishes.held_translations) == (["fr"], {})
    assert (answers_to(dishes), answers_to(duplicate)) == ({}, {earlier.pk: 0})
    assert answers_to(Question.objects.get(status="retired")) == {later.pk: 0}


def test_a_merge_across_languages_compares_options_and_units(dishes):
    french = QuestionFactory(kind="choice", language="fr", options=["en machine", "Autre"])
    assert merging.equal_options(french, dishes) == [1, None]
    hours = QuestionFactory(kind="number", unit="hours")
    same, other = (
        QuestionFactory(kind="number", language="de", unit=unit) for unit in ("Stunden", "Minuten")
    )
    assert merging.needs_comparing(same, hours)
    assert merging.mismatch(other, hours) == "They have different units."


def test_the_language_of_many_originals_is_corrected_at_once(client, moderator, dishes):
    wrong = QuestionFactory.create_batch(2)
    starter = turn_on("starter_car", **DECIDED)
    choose_for_study("fr")
    chosen = [each.pk for each in (*wrong, dishes, starter)]
    form = {"action": "relabel", "language": "fr", "questions": chosen}
    client.post("/moderate/many/", form)
    assert list(Question.objects.filter(language="fr").order_by("pk")) == wrong
    assert ": English → Français" in text_of(client.get("/moderate/log/"))


def test_the_api_takes_and_gives_wordings(api, moderator, dishes):
    staff, url = api(moderator), f"/api/v1/moderation/questions/{dishes.pk}/"

    def post(wording=GERMAN, language="de", **more):
        body = {"language": language, "wording": wording, **more}
        return staff.post(f"{url}wordings/", body, format="json")

    assert "as many options" in post(GERMAN | {"options": ["A", "B", "C"]}).json()["options"][0]
    refused = [post(GERMAN | {"text": "x" * 501}), post(version=2), post(language="en")]
    assert [each.status_code for each in [*refused, post(language="es")]] == [400] * 4
    assert post().json()["translations"]["de"]["options"] == GERMAN["options"]
    withdrawn = staff.post(f"{url}withdraw-wording/", {"language": "fr"})
    assert withdrawn.json()["missing_languages"] == ["fr"]
    states = {each["language"]: each["state"] for each in staff.get(f"{url}wordings/").json()}
    assert states == {"fr": "held", "de": "asked"}
    assert staff.post(f"{url}set-apart/", {"language": "de"}).status_code == 400
    assert staff.post(f"{url}relabel/", {"language": "fr"}).json()["language"] == "fr"
