import pytest

from audits.day.queries import day_of
from audits.models import Shape, Tip, TipMark
from audits.tips import conditions
from audits.tips import queries as tip_queries
from modeling.patterns import operations as patterns
from questions.answering import operations as answering
from questions.models import Kind, Question
from questions.moderation import merging
from questions.moderation import operations as moderation
from tests.support import planted, planted_days
from tests.support.factories import NOW, HouseholdFactory, QuestionFactory, UserFactory
from tests.support.pages import queries_for, text_of


@pytest.fixture
def empty_library(no_seeds):
    Tip.objects.all().delete()


def tip(title, kind="habit", **tie):
    return Tip.objects.create(title=title, text="Do it.", kind=kind, **tie)


def titles(household):
    return [each.tip.title for each in tip_queries.fitting(household, day_of(household))]


@pytest.mark.parametrize(
    ("kind", "tie", "fitting", "unfitting"),
    [
        (Kind.YES_NO, {"answers": [0]}, "0", "1"),
        (Kind.AGREE, {"answers": [4, 5]}, "4", "3"),
        (Kind.NUMBER, {"at_least": 4}, "4", "3.5"),
        (Kind.NUMBER, {"at_most": 0}, "0", "1"),
    ],
)
def test_a_tip_is_for_the_homes_that_gave_its_answer(empty_library, kind, tie, fitting, unfitting):
    question = QuestionFactory(kind=kind)
    tip("Ours", question=question, **tie)
    tip("Hidden", question=question, is_active=False, **tie)
    homes = HouseholdFactory.create_batch(3)
    for home, given in zip(homes, [fitting, unfitting], strict=False):
        answering.answer(home, question, given, now=NOW)
    assert [titles(home) for home in homes] == [["Ours"], [], []]


def test_a_guess_brings_tips_until_the_home_says_otherwise(empty_library, household):
    question = QuestionFactory(may_be_guessed=True)
    tip("For yes", question=question, answers=[1])
    tip("For no", question=question, answers=[0])
    planted_days.move_in(household)
    guess = planted_days.guess(household, question)
    assert titles(household) == ["For yes"]
    patterns.record_reaction(guess, is_right=False, now=NOW)
    assert titles(household) == []
    patterns.record_reaction(guess, is_right=None, now=NOW)
    answering.answer(household, question, "0", now=NOW)
    assert titles(household) == ["For no"]


def test_on_your_day_habits_lead_and_the_last_place_is_an_investment(
    empty_library, client, household
):
    question = QuestionFactory()
    answering.answer(household, question, "1", now=NOW)
    planted_days.move_in(household)
    tip("Buy", "investment", shape=Shape.EVENING)
    tip("Answer", question=question, answers=[1])
    tip("Night", shape=Shape.NIGHT)
    for number in "123":
        tip(f"Evening {number}", shape=Shape.EVENING)
    shown = [each.tip.title for each in client.get("/day/").context["tips"]]
    assert shown == ["Answer", "Evening 1", "Evening 2", "Buy"]


def test_a_tip_follows_its_question_through_a_merge(empty_library, household):
    duplicate = QuestionFactory(kind=Kind.CHOICE, options=["Gas", "Wood"])
    stays = QuestionFactory(kind=Kind.CHOICE, options=["Wood", "Oil", "Gas"], text="Fuel?")
    tip("For gas", question=duplicate, answers=[0])
    merging.merge(duplicate, stays, by=UserFactory(), now=NOW)
    answering.answer(household, stays, "2", now=NOW)
    assert titles(household) == ["For gas"]
    assert conditions.in_words(Tip.objects.get()) == "Fuel? → Gas"


def test_a_tip_stops_when_its_question_gets_another_meaning(empty_library, household):
    question = QuestionFactory(text="Do you have a sauna?")
    tip("Sauna", question=question, answers=[1])
    question.text = "Do you live without any heating?"
    moderation.edit(question, by=None, now=NOW)
    answering.answer(household, Question.objects.get(), "1", now=NOW)
    assert titles(household) == []


def test_a_card_shows_its_first_habit_and_then_the_next_tip(empty_library, client, household):
    planted.load()
    planted.catch_up()
    sauna = Question.objects.get(key="sauna")
    answering.answer(household, sauna, "1", now=NOW)
    tip("Insulate it", "investment", question=sauna, answers=[1])
    habit = tip("Share it", question=sauna, answers=[1])

    page = text_of(client.get("/audit/"))
    assert ("Share it" in page, "Insulate it" in page) == (True, False)
    client.post(f"/day/tips/{habit.pk}/", {"state": "done"})
    page = text_of(client.get("/audit/"))
    assert ("Share it" in page, "Insulate it" in page) == (False, True)


@pytest.mark.parametrize("state", TipMark.State.values)
def test_a_mark_hides_a_tip_from_that_home_alone_until_it_is_undone(
    empty_library, client, household, state
):
    url = f"/day/tips/{tip('Lids', shape=Shape.EVENING).pk}/"
    planted_days.move_in(household)
    neighbour = planted_days.move_in(HouseholdFactory(), meter="theirs").household
    assert "Marked by you Habit Lids" in text_of(client.post(url, {"state": state}, follow=True))
    assert (titles(household), titles(neighbour)) == ([], ["Lids"])
    assert client.post(url, {"state": "later"}).status_code == 400
    client.post(url, {"state": ""})
    assert titles(household) == ["Lids"]


def test_a_tap_on_a_tip_that_was_just_hidden_refreshes_the_page(client, household):
    url = f"/day/tips/{tip('Gone', shape=Shape.NIGHT, is_active=False).pk}/"
    assert (
        client.post(url, {"state": "done"}, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    )
    assert not TipMark.objects.exists()


def test_the_api_lists_and_marks(empty_library, api, household):
    lids, hidden = (
        tip("Lids", shape=Shape.EVENING),
        tip("Draft", shape=Shape.EVENING, is_active=False),
    )
    planted_days.move_in(household)
    client = api(household.user)
    (advice,) = client.get("/api/v1/tips/").json()["fitting"]
    assert advice["because"] == "Use is high in the evening, going by your readings."
    assert client.post(f"/api/v1/tips/{hidden.pk}/", {"state": "done"}).status_code == 404
    client.post(f"/api/v1/tips/{lids.pk}/", {"state": "done"})
    marked = [{"tip": advice["tip"], "state": "done"}]
    assert client.get("/api/v1/tips/").json() == {"fitting": [], "marked": marked}


def test_more_guesses_and_tips_cost_no_more_queries(empty_library, client, household):
    def add_one():
        question = QuestionFactory(may_be_guessed=True)
        planted_days.guess(household, question)
        tip(question.key, question=question, answers=[1])

    planted_days.move_in(household)
    add_one()
    for_one = queries_for(client, "/day/")
    add_one()
    add_one()
    assert queries_for(client, "/day/") == for_one
