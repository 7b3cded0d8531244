"""What an author is told of a question that the audit has judged."""

import pytest

from questions.models import Question
from questions.moderation import merging
from tests.support.factories import NOW, QuestionFactory, UserFactory
from tests.support.pages import text_of

pytestmark = pytest.mark.usefixtures("no_seeds")

COVER = "Do you heat with <b>electricity</b>?"


@pytest.fixture
def cover():
    return QuestionFactory(text=COVER)


@pytest.fixture
def pose(household):
    def pose(**fields):
        return QuestionFactory(text="Wires?", author=household, has_news_for_author=True, **fields)

    return pose


@pytest.fixture
def told(client, api, household):
    """Return the author's news, page and API row."""

    def told():
        [row] = api(household.user).get("/api/v1/questions/mine/").json()["results"]
        return text_of(client.get("/usage/")), text_of(client.get("/ask/mine/")), row

    return told


@pytest.mark.parametrize(
    ("fields", "in_news", "on_page", "in_api"),
    [
        (
            {"matters": True, "adds_something": True},
            "turned out to matter, and tells us something new",
            "That is new: it explains something that no other question does.",
            ("matters", "new"),
        ),
        (
            {"matters": True},
            "turned out to matter",
            "It is too early to say whether that is new.",
            ("matters", "matters"),
        ),
        ({"shows_no_link": True}, "is being asked", "No link with", ("no_link", "no_link")),
        ({}, "is being asked", "Not clear yet.", ("too_early", "too_early")),
    ],
)
def test_an_author_is_told_the_outcome(pose, told, fields, in_news, on_page, in_api):
    pose(**fields)
    news, page, row = told()
    assert f"Your question “Wires?” {in_news}" in news
    assert on_page in page
    assert (row["verdict"], row["outcome"], row["covered_by"]) == (*in_api, None)


@pytest.mark.parametrize(("matters", "verdict"), [(True, "matters"), (False, "too_early")])
def test_a_covered_question_names_its_cover(pose, told, cover, matters, verdict):
    pose(covered_by=cover, matters=matters)
    news, page, row = told()
    assert f"“Wires?” goes with electricity use, but “{COVER}” already covers it" in news
    assert f"Another question already covers it: “{COVER}”" in page
    assert (row["verdict"], row["outcome"]) == (verdict, "covered")
    assert (row["covered_by"]["id"], row["covered_by"]["text"]) == (cover.pk, COVER)


@pytest.mark.parametrize("status", ["pending", "rejected", "retired"])
def test_a_cover_that_is_not_open_stays_unnamed(pose, told, cover, status):
    pose(covered_by=cover)
    Question.objects.filter(pk=cover.pk).update(status=status, rejected_for="identifying")
    news, page, row = told()
    assert "but another already covers it" in news
    assert "Another question already covers it." in page
    assert ("heat with" in news + page, row["covered_by"]) == (False, None)


def test_a_merged_question_shares_the_outcome_of_the_one_that_stayed(pose, told, cover):
    merging.merge(pose(), into=QuestionFactory(covered_by=cover), by=UserFactory(), now=NOW)
    _news, page, row = told()
    assert f"already covers it: “{COVER}”" in page
    assert (row["outcome"], row["covered_by"]["id"]) == ("covered", cover.pk)


def test_a_merged_cover_is_named_as_it_is_now_asked_but_never_as_the_question_itself(
    pose, cover, moderator
):
    posed, other, stays = pose(covered_by=cover), QuestionFactory(), QuestionFactory()
    merging.merge(cover, into=stays, by=moderator, now=NOW)
    assert Question.objects.get(pk=posed.pk).open_cover == stays
    merging.merge(other, into=posed, by=moderator, now=NOW)
    Question.objects.filter(pk=posed.pk).update(covered_by=other)
    assert Question.objects.get(pk=posed.pk).open_cover is None


def test_the_routing_page_shows_what_each_question_adds(client, analyst, cover):
    Question.objects.update(adds_something=True)
    QuestionFactory(covered_by=cover, matters=True)
    page = text_of(client.get("/routing/"))
    assert "It explains something new" in page
    assert f"adds little to “{COVER}” Already covered" in page
