import pytest

from audits.comparison import operations as comparison
from audits.comparison import similar_homes
from questions.answering import operations as answering
from questions.models import Kind
from tests.support.factories import NOW, QuestionFactory, house, neighbours, store_days
from tests.support.pages import text_of

FLAT, HOUSE, BOAT = range(3)


@pytest.fixture
def town(household):
    """Takes rows of homes, their kWh a day, their kind and whether they have a heat pump."""
    kind = QuestionFactory(
        text="What kind of home?", kind=Kind.CHOICE, options=["Flat", "House", "Boat"]
    )
    pump = QuestionFactory(text="A heat pump?")
    similar_homes.pick([kind, pump])
    store_days({"mine": 12})
    house(household, "mine")

    def town(*rows, mine=()):
        each_home = [row[1:] for row in rows for _ in range(row[0])]
        homes = neighbours([kwh for kwh, *_ in each_home])
        for home, answers in [
            *zip(homes, (row[1:] for row in each_home), strict=True),
            (household, mine),
        ]:
            for question, value in zip([kind, pump], answers, strict=False):
                answering.answer(home, question, str(value), now=NOW)
        shown = comparison.refresh().groups.filter(span="window")
        return {tuple(similar_homes.in_words(each, [kind, pump])): each.average for each in shown}

    return town


def test_a_home_is_compared_with_its_narrowest_group_and_told_who_they_are(client, town):
    shown = town((19, 16, FLAT, 1), (20, 8, FLAT, 0), (20, 20, HOUSE), mine=[FLAT, 1])
    assert shown == {("Flat",): 357, ("Flat", "Yes"): 474, ("Flat", "No"): 240, ("House",): 600}
    response = client.get("/usage/")
    text = text_of(response)
    assert "You used 24% less than homes like yours" in text
    assert "the 20 or more that also answered: What kind of home? Flat A heat pump? Yes" in text
    assert response.context["beside"].series[0].values[2:] == [474, 360]


def test_a_group_of_fourteen_is_not_shown_and_its_home_gets_the_wider_one(client, town):
    shown = town((13, 16, FLAT, 1), (20, 8, FLAT), (20, 20, HOUSE), mine=[FLAT, 1])
    assert set(shown) == {("Flat",), ("House",)}
    assert "answered: What kind of home? Flat Your place" in text_of(client.get("/usage/"))


def test_a_few_homes_cannot_be_found_by_subtracting_the_groups_from_the_whole(client, town):
    assert set(town((30, 8, FLAT), (20, 20, HOUSE), mine=[BOAT])) == {("Flat",)}
    text = text_of(client.get("/usage/"))
    assert "than the average home" in text
    assert "once enough homes have answered" in text


def test_a_group_that_one_home_dominates_is_not_shown(town):
    assert set(town((60, 12, HOUSE), (15, 5, FLAT), (1, 60, FLAT), (25, 12))) == {("House",)}


def test_a_home_that_has_not_answered_is_asked(client, town):
    town((20, 8, FLAT), (20, 20, HOUSE))
    assert "To compare with homes like yours, tell us: What kind of home?" in text_of(
        client.get("/usage/")
    )


def test_the_operator_picks_the_questions_and_the_comparison_follows(client, operator):
    first, second, number = QuestionFactory(), QuestionFactory(), QuestionFactory(kind=Kind.NUMBER)
    before = comparison.revision()
    assert client.post("/operate/study/groups/", {"first": number.pk}).status_code == 200
    client.post(
        "/operate/study/groups/", {"first": second.pk, "second": second.pk, "third": first.pk}
    )
    assert (similar_homes.picked_questions(), comparison.revision() != before) == (
        [second, first],
        True,
    )
