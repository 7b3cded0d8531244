"""One order and one figure, on every page that names a tip."""

import pytest

from audits.models import Tip
from audits.tips import queries
from questions.answering import operations as answering
from questions.models import Question
from tests.support.factories import NOW, house, set_price, store_days
from tests.support.pages import queries_for, text_of
from tests.support.tariffs import DAY_AND_NIGHT, ONE_PRICE, offer

SENSOR = "Stop the dryer as soon as the clothes are dry"
SAVING = "This could save 100 to 390 kWh a year"


@pytest.fixture
def dryer(household):
    question = Question.objects.get(key="starter_dryer")
    answering.answer(household, question, "10", now=NOW)
    return question


def test_every_page_leads_with_the_same_tip(client, api, household, dryer):
    assert f"What to do first {SENSOR} {SAVING}" in text_of(client.get("/usage/"))
    assert f"What to do first {SENSOR}. {SAVING}" in text_of(client.get("/day/tips/"))
    assert client.get("/day/").context["tips"][0].tip.title == SENSOR
    assert queries.for_cards(household, [dryer])[dryer.pk].tip.title == SENSOR
    first = api(household.user).get("/api/v1/tips/").json()["fitting"][0]
    assert (first["tip"]["subject"], first["kwh"]) == ("dryer", {"low": 100, "high": 390})


def test_a_marked_tip_makes_way_on_the_usage_page(client, household, dryer):
    url = f"/day/tips/{Tip.objects.get(title=SENSOR).pk}/"
    htmx = {"HX-Request": "true", "HX-Current-URL": "http://testserver/day/tips/"}
    page = client.post(url, {"state": "done"}, headers=htmx)
    assert "You have done this. Did it save? Undo Find out what stays on at night" in text_of(page)
    assert "What to do first Find out what stays on at night" in text_of(client.get("/usage/"))


def test_a_card_has_its_source_cost_and_rebate(client, household, dryer):
    Tip.objects.filter(title=SENSOR).update(
        source_title="<b>A guide</b>", cost=1200, rebate_url="https://example.org/?a=1&b=2"
    )
    page = client.get("/day/tips/")
    assert "It costs about $1,200. See the local rebate" in text_of(page)
    assert "This saves 10% to 15% of your dryer's electricity." in text_of(page)
    assert 'href="https://example.org/?a=1&amp;b=2"' in page.text
    assert "&lt;b&gt;A guide" in page.text


def test_more_tips_cost_no_more_queries(client, household, dryer):
    before = queries_for(client, "/day/tips/")
    for key in ("starter_car", "seed_electric_water", "starter_heaters"):
        answering.answer(household, Question.objects.get(key=key), "1", now=NOW)
    assert queries_for(client, "/day/tips/") == before


def test_money_is_at_the_homes_tariff(client, household, dryer):
    offer("Day and night", DAY_AND_NIGHT)
    answering.answer(household, Question.objects.get(key="starter_car"), "1", now=NOW)
    page = text_of(client.get("/day/tips/"))
    assert "Charge the car in your cheapest hours. This could save up to $560 a year." in page
    assert f"{SAVING}, or $23 to $91 a year." in page


def test_only_a_home_without_readings_is_asked_for_some(client, household):
    assert "Add your readings" in text_of(client.get("/day/tips/"))
    store_days({"mine": 20})
    house(household, "mine")
    assert "We are working out where" in text_of(client.get("/day/tips/"))


def test_a_cheaper_tariff_is_named_among_the_tips(client, household):
    set_price("0.30")
    store_days({"mine": 10}, days=50)
    house(household, "mine")
    assert "Another tariff" not in text_of(client.get("/day/tips/"))
    offer("Cheap", ONE_PRICE)
    text = text_of(client.get("/day/tips/"))
    assert "last 50 days of readings would cost about $25 less on “Cheap”. Compare tariffs" in text
