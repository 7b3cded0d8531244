import pytest

from audits.models import Tip
from audits.tips.operations import mark
from questions.models import Kind
from questions.moderation import operations as moderation
from tests.support.factories import NOW, HouseholdFactory, QuestionFactory
from tests.support.pages import queries_for, text_of

WORDS = {"title": "Air it", "text": "Open a window.", "kind": "habit", "is_active": "on"}
TIE = ["shape", "question", "answers", "at_least", "at_most"]


def newest_tie():
    return Tip.objects.values_list(*TIE).order_by("pk").last()


def test_a_tip_can_be_tied_anew_and_keeps_nothing_of_its_old_tie(client, moderator):
    agree, number = QuestionFactory(kind=Kind.AGREE), QuestionFactory(kind=Kind.NUMBER)
    client.post("/tips/add/", WORDS | {"tie": agree.pk, "answers": [4, 5]})
    assert newest_tie() == ("", agree.pk, [4, 5], None, None)
    url = f"/tips/{Tip.objects.get(title='Air it').pk}/"
    assert client.get(url).context["form"]["answers"].value() == [4, 5]
    assert client.get(url, {"tie": QuestionFactory().pk}).context["form"]["answers"].value() is None

    client.post(url, WORDS | {"tie": number.pk, "answers": [4], "at_least": "2,5"})
    assert newest_tie() == ("", number.pk, [], 2.5, None)
    client.post(url, WORDS | {"tie": "night", "at_least": "3"})
    assert newest_tie() == ("night", None, [], None, None)


@pytest.mark.parametrize(
    ("kind", "given", "problem"),
    [
        (Kind.YES_NO, {}, "Choose the answers that this tip is for."),
        (Kind.YES_NO, {"answers": [7]}, "7 is not one of the available choices"),
        (Kind.YES_NO, {"tie": "9" * 30}, "That question is not being asked."),
        (Kind.YES_NO, {"tie": ""}, "This field is required."),
        (Kind.NUMBER, {"at_least": "70"}, "Please give a number up to 30."),
        (Kind.NUMBER, {}, "Give a lowest answer, a highest one, or both."),
        (Kind.NUMBER, {"at_least": "5", "at_most": "2"}, "This is below the lowest answer."),
    ],
)
def test_a_bad_tie_is_named_and_what_was_typed_stays(client, moderator, kind, given, problem):
    page = client.post(
        "/tips/add/", WORDS | {"tie": QuestionFactory(kind=kind, maximum=30).pk} | given
    )
    assert problem in text_of(page)
    assert "Open a window." in page.text
    assert not Tip.objects.filter(title="Air it").exists()


def test_the_library_counts_marks_and_points_out_gaps(client, moderator):
    sauna = QuestionFactory(text="A sauna?", matters=True)
    assert "1 question goes with usage, but has no tip A sauna?" in text_of(client.get("/tips/"))

    tip = Tip.objects.create(
        title="Share it", text="Do.", subject="rest", question=sauna, answers=[1]
    )
    for home in [*HouseholdFactory.create_batch(2), HouseholdFactory(consented_at=None)]:
        mark(home, tip, "done", now=NOW)
    page = text_of(client.get("/tips/", {"q": "sauna"}))
    assert "Share it Everything else · A sauna? → Yes · done by 2, declined by 0 Habit" in page
    assert "has no tip" not in page

    moderation.retire(sauna, by=moderator, now=NOW)
    assert "Not shown: its question has changed or closed" in text_of(client.get("/tips/"))


def test_the_library_costs_as_many_queries_for_all_tips_as_for_one(client, moderator):
    assert queries_for(client, "/tips/") == queries_for(client, "/tips/?q=waterlogged")


WORTH = {
    "tie": "subject",
    "subject": "dryer",
    "saves_low": 10,
    "saves_high": 12.5,
    "source_title": "A guide",
    "source_url": "https://example.org/guide",
    "cost": 40,
    "rebate_url": "http://example.org/rebate",
}


def test_a_tip_can_have_a_saving_a_cost_and_a_rebate_and_no_tie(client, moderator):
    client.post("/tips/add/", WORDS | WORTH)
    url = f"/tips/{Tip.objects.get(title='Air it').pk}/"
    assert newest_tie() == ("", None, [], None, None)
    form = client.get(url).context["form"]
    assert {name: str(form[name].value()) for name in WORTH} == {
        name: str(value) for name, value in WORTH.items()
    }
    assert "Tumble dryer 10–12.5% · Every home that has it" in text_of(client.get("/tips/"))


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"source_title": " "}, "source_title"),
        ({"source_url": ""}, "source_url"),
        ({"source_url": "ftp://example.org/guide"}, "source_url"),
        ({"rebate_url": "javascript:alert(1)"}, "rebate_url"),
        ({"saves_low": ""}, "saves_low"),
        ({"saves_low": 20}, "saves_high"),
        ({"saves_low": "nan"}, "saves_low"),
        ({"saves_high": 101}, "saves_high"),
        ({"moves_use": "on"}, "moves_use"),
        ({"cost": -1}, "cost"),
        ({"cost": "9" * 30}, "cost"),
        ({"subject": "sauna"}, "subject"),
    ],
)
def test_a_bad_figure_or_address_is_refused(client, moderator, given, field):
    form = client.post("/tips/add/", WORDS | WORTH | given).context["form"]
    assert list(form.errors) == [field]


def test_a_question_counts_as_covered_by_the_tips_for_what_it_tells_of(client, moderator):
    QuestionFactory(text="Do you heat with a heat pump?", matters=True)
    assert "has no tip" not in text_of(client.get("/tips/"))
