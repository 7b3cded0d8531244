"""A household's pages in another language than the one in which the questions were written."""

from datetime import date
from random import Random

import pytest
from django.template import Context, Template
from django.utils import translation

from audits.audit.queries import audit_of
from audits.comparison import operations as comparison
from audits.comparison import similar_homes
from audits.quiz import items
from audits.summary.wording import dates, during
from common.period import Period
from households.languages.operations import choose_for_study, remember
from households.models import Study
from modeling.models import ShownGuess
from questions.answering import operations as answering
from questions.models import Question
from tests.support import planted, planted_days
from tests.support.factories import NOW, QuestionFactory, house, neighbours, store_days
from tests.support.pages import text_of

pytestmark = pytest.mark.usefixtures("no_seeds")


@pytest.fixture
def french(household):
    choose_for_study("en", ["fr"])
    remember(household.user, "fr")
    return household


def word(key, text, **others):
    Question.objects.filter(key=key).update(translations={"fr": {"text": text, **others}})


def answer(household, **given):
    for key, value in given.items():
        answering.answer(household, Question.objects.get(key=key), str(value), now=NOW)


def quiz_of(household, language):
    with translation.override(language):
        return items.about_audit(audit_of(household).audit, Random(0))


def test_a_question_without_a_wording_is_shown_as_it_is_but_never_asked(client, french):
    planted.load()
    planted.catch_up()
    sauna, people = (Question.objects.get(key=key) for key in ("sauna", "people"))
    word("people", "Combien êtes-vous ?")
    assert client.get("/audit/").context["audit"].would_sharpen == [people]
    assert f'<h2 lang="en">{sauna.text}' in client.get("/learned/").text

    remember(french.user, "en")
    answer(french, sauna=1, people=2, decoy_0=1)
    remember(french.user, "fr")
    page = client.get("/audit/").text
    assert f'<h3 lang="en">{sauna.text}' in page
    assert "<h3>Combien êtes-vous ?" in page
    assert [f"/{each.pk}/?back=audit" in page for each in (sauna, people)] == [False, True]
    asked = str(quiz_of(french, "fr"))
    assert "Combien êtes-vous ?" in asked
    assert not [each for each in Question.objects.all() if each.text in asked]

    word("sauna", "Un sauna ?")
    word("decoy_0", "Un leurre ?")
    in_english, in_french = (quiz_of(french, language) for language in ("en", "fr"))
    assert [each.right for each in in_french] == [each.right for each in in_english]
    assert in_french[-1].options[in_french[-1].right] == "Un leurre ?"


def test_the_teams_note_is_shown_only_in_the_readers_language(client, french):
    Study.objects.update(outside_factors="A cold winter.")
    assert "A cold winter." not in text_of(client.get("/audit/"))
    Study.objects.update(translations={"fr": {"outside_factors": "Un hiver froid."}})
    assert "Un hiver froid." in text_of(client.get("/audit/"))


def test_a_guess_waits_for_its_questions_wording(client, french):
    question = QuestionFactory(may_be_guessed=True, homes_if_yes="cook with electricity")
    planted_days.move_in(french)
    planted_days.guess(french, question)
    assert client.get("/day/").context["cards"] == []
    assert not ShownGuess.objects.exists()

    word(question.key, "Une cuisinière ?", homes_if_yes="cuisinent au courant")
    page = text_of(client.get("/day/"))
    assert "cuisinent au courant" in page
    assert "Une cuisinière ?" in page  # for the other homes, which have no phrase
    assert "6,3" in page


def test_similar_homes_ask_only_in_the_readers_language(client, french):
    similar_homes.pick([question := QuestionFactory()])
    store_days({"mine": 12})
    house(french, "mine")
    neighbours([10] * 20)
    comparison.refresh()
    assert question.text not in text_of(client.get("/usage/"))
    word(question.key, "Une maison ?")
    assert comparison.is_outdated(comparison.Comparison.objects.last())
    comparison.refresh()
    assert "Une maison ?" in text_of(client.get("/usage/"))


@pytest.mark.parametrize(
    ("first", "end", "english", "german"),
    [
        (1, date(2026, 4, 1), "in March 2026", "März 2026"),
        (3, date(2026, 3, 4), "on 3 March 2026", "3. März 2026"),
        (3, date(2026, 3, 15), "in 3–14 March 2026", "3.–14. März 2026"),
        (3, date(2026, 5, 6), "in 3 March–5 May 2026", "3. März – 5. Mai 2026"),
    ],
)
def test_a_period_is_named_as_each_language_does(first, end, english, german):
    period = Period(date(2026, 3, first), end)
    assert during(period) == english
    with translation.override("de"):
        assert dates(period) == german


def test_french_has_its_own_first_of_the_month():
    page = Template('{% for day in days %}{{ day|written:"j F" }}, {% endfor %}')
    with translation.override("fr"):
        written = page.render(Context({"days": [date(2026, 3, 1), date(2026, 3, 21)]}))
    assert written == "1er mars, 21 mars, "


def test_numbers_are_local():
    page = Template("{{ n|amount }} {{ n|signed }} {{ n|fixed:2 }} {{ p|chance }}")
    with translation.override("de"):
        written = page.render(Context({"n": -1234.5, "p": 0.00025}))
    assert written == "-1.234,5 −1.234,5 −1234,50 2,5e−4"
