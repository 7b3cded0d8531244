import io
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pytest
from django.urls import reverse
from django.utils import timezone

from audits.comparison import operations as comparison
from audits.models import Alert, UsageSummary
from audits.queries import page_revision
from audits.summary import operations, queries
from audits.summary.cards import cards_of
from audits.summary.wording import in_a_range
from energyminder.privacy import download
from households.models import Household, Study
from meters.models import Occupancy
from questions.answering.operations import answer
from tests.support.factories import (
    NOW,
    HouseholdFactory,
    QuestionFactory,
    house,
    neighbours,
    store_days,
)
from tests.support.pages import queries_for, text_of
from tests.support.planted_days import store_curves
from tests.support.planted_meters import COLD, PERIOD, TABLE, at, plain_hours, since
from weather import operations as weather

pytestmark = pytest.mark.usefixtures("open_study")

DAYS = 59  # January and February
A_FIFTH_MORE = np.where(since("2025-02-01"), 12, 10)[-DAYS:]


def refresh():
    operations.refresh(now=NOW)


@pytest.fixture
def page(client):
    return lambda name="usage", **query: text_of(client.get(reverse(name), query))


@pytest.fixture
def heated(household):
    weather.store(TABLE)
    store_days({"mine": list(10 + 2 * COLD)}, days=len(PERIOD))
    house(household, "mine")
    refresh()
    return household


@pytest.fixture
def with_a_timer(household):
    """Its timer began on Wednesday 12 February."""
    kwh = plain_hours() + 2 * at(1, 2) * since("2025-02-12")[:, None]
    store_curves({"mine": kwh[-DAYS:]}, days=DAYS)
    house(household, "mine")
    refresh()
    return household


def others_part(household):
    refresh()
    return queries.summary_of(household).newest_month.from_last_month.by_others


def test_a_studys_first_home_learns_where_it_goes_and_since_when(with_a_timer, page):
    text = page()
    assert "February 2025: 342 kWh Always on 134 kWh · 39%" in text
    assert "Mostly from 01:00 to 03:00. Something large runs on a timer, or charges." in text
    assert "January 2025 304 3 days fewer −29 Your home and the season" in text
    assert (
        "higher since about Wednesday 12 February, mostly at night. +67 February 2025 342" in text
    )
    assert "This study has no weather records" in text
    assert "readings for these dates to say what all homes did." in text
    assert "March 2025 will probably come to about" in text


@pytest.mark.parametrize(
    ("today", "is_told"), [(date(2025, 3, 31), False), (date(2025, 4, 1), True)]
)
def test_a_forecast_for_a_month_that_is_over_says_so(
    with_a_timer, page, monkeypatch, today, is_told
):
    monkeypatch.setattr(timezone, "localdate", lambda *_, **__: today)
    assert ("and not from today. March 2025 will probably" in page()) == is_told


def test_a_block_is_named_only_after_what_the_home_says_it_has(with_a_timer, page):
    car = QuestionFactory(text="Do you charge an electric car at home?")
    answer(with_a_timer, car, 0, now=NOW)
    assert "your car" not in page()
    answer(with_a_timer, car, 1, now=NOW)
    assert "It may be your car." in page()


def test_heating_goes_as_soon_as_the_home_says_it_has_none(heated, page, api):
    assert "Heating took about 75% of your electricity." in page()
    answer(heated, QuestionFactory(text="Do you have electric heating?"), 0, now=NOW)
    text, shown = page(), api(heated.user).get(reverse("v1:summary")).json()
    assert "Heating" not in text
    assert "kWh came with cold days" in text
    assert (shown["year"]["heating"], shown["year"]["other"]) == (None, shown["year"]["kwh"])


def test_the_cards_follow_the_month_that_the_history_shows(heated, client):
    july = {"zoom": "month", "day": "2024-07-10"}
    text = text_of(
        client.get(reverse("usage"), july, headers={"HX-Request": "true", "HX-Target": "history"})
    )
    assert "Where it went July 2024: 310 kWh" in text
    assert "1 more day +10" in text


def test_the_audit_has_the_same_outside_factors_beside_the_operators_note(heated, page):
    Study.objects.update(outside_factors="The price rose.")
    by_weather = round(queries.summary_of(heated).newest_month.from_last_month.by_weather)
    signed = f"{by_weather:+}".replace("-", "−")
    assert f"against January 2025: The weather: {signed} kWh." in page("audit")
    assert "The price rose." in page("audit")
    assert f" {signed} " in page()


def test_the_api_adds_up(heated, api):
    shown = api(heated.user).get(reverse("v1:summary")).json()
    assert len(shown["months"]) == 13
    month = shown["months"][-1]
    parts = month["breakdown"]
    assert parts["period"] == {"start": "2025-02-01", "end": "2025-03-01"}
    assert parts["heating"]["kwh"] + parts["other"] == pytest.approx(parts["kwh"])
    for change in (month["from_last_month"], month["from_last_year"]):
        steps = [change[name] for name in ("earlier_kwh", "by_days", "by_weather", "own")]
        assert sum(steps) == pytest.approx(parts["kwh"])
    assert shown["forecast"]["month"]["start"] == "2025-03-01"


def test_a_home_waits_for_its_summary_and_an_open_page_hears_of_it(household, page, api):
    store_days({"mine": 10})
    house(household, "mine")
    before = page_revision()
    assert "We are working out where your electricity goes" in page()
    assert api(household.user).get(reverse("v1:summary")).status_code == 204
    refresh()
    assert "February 2025: 280 kWh" in page()
    assert page_revision() != before


def test_new_weather_or_readings_make_it_outdated(heated):
    assert not queries.is_outdated()
    weather.store(TABLE + 1)
    assert queries.is_outdated()
    refresh()
    store_days({"mine": 3}, days=1)
    assert queries.is_outdated()


@pytest.mark.parametrize(("others", "expected"), [(13, None), (14, pytest.approx(56, abs=2))])
def test_what_all_homes_did_needs_a_crowd(household, others, expected):
    neighbours([list(A_FIFTH_MORE)] * others, days=DAYS)
    store_days({"mine": 10}, days=DAYS)
    house(household, "mine")
    assert others_part(household) == expected


def test_homes_that_have_withdrawn_make_no_crowd(household):
    homes = neighbours([list(A_FIFTH_MORE)] * 15, days=DAYS)
    store_days({"mine": 10}, days=DAYS)
    house(household, "mine")
    Household.objects.filter(pk__in=[home.pk for home in homes[:2]]).update(consented_at=None)
    assert others_part(household) is None


def test_a_newcomer_waits_for_four_more_before_it_moves_the_trend(household):
    neighbours([list(A_FIFTH_MORE)] * 7 + [10] * 7, days=DAYS)
    store_days({"mine": 10}, days=DAYS)
    house(household, "mine")
    before, found = others_part(household), []
    for number in range(5):
        store_days({f"new{number}": list(A_FIFTH_MORE)}, days=DAYS)
        house(HouseholdFactory(), f"new{number}")
        found.append(others_part(household))
    assert found[:4] == [before] * 4
    assert found[4] > before


def test_a_meter_linked_by_mistake_shows_nothing_even_before_the_next_run(heated, page):
    Occupancy.objects.filter(household=heated).delete()
    store_days({"right": 3})
    house(heated, "right")
    assert "Heating" not in page()


def test_it_is_downloaded_and_goes_with_a_withdrawal(heated):
    archive = zipfile.ZipFile(io.BytesIO(download.response(heated.user, now=NOW).getvalue()))
    assert '""heating"": {""kwh"":' in archive.read("usage_summary.csv").decode()
    months = pd.read_csv(archive.open("months.csv"), index_col="start").loc["2024-07-01"]
    assert months[["kwh", "heating", "other", "last_month_by_days"]].tolist() == pytest.approx(
        [310, 0, 310, 10], abs=0.5
    )
    Household.objects.update(consented_at=None)
    refresh()
    assert not UsageSummary.objects.exists()


def test_more_homes_cost_the_page_nothing(heated, client):
    alone = queries_for(client, reverse("usage"))
    neighbours(range(5, 25))
    refresh()
    assert queries_for(client, reverse("usage")) == alone


@pytest.mark.parametrize("kwh", [0, 0.01, 900], ids=["dead", "tiny", "factory"])
@pytest.mark.parametrize("days", [1, DAYS])
def test_odd_meters_get_a_page(household, page, kwh, days):
    weather.store(TABLE)
    store_days({"mine": kwh}, days=days)
    house(household, "mine")
    refresh()
    assert f"February 2025: {round(kwh * min(days, 28)):,} kWh" in page(zoom="month")


def test_using_more_than_others_comes_with_a_reason(heated, page):
    neighbours(range(5, 25))
    comparison.refresh()
    assert "more than the average home Much of your use is heating" in page()


def test_the_headline_is_followed_by_its_own_chart(heated, page):
    neighbours([10] * 20)
    comparison.refresh()
    said = page()
    places = [said.index(each) for each in ("the average home", "Efficient homes", "Where it went")]
    assert places == sorted(places)


def test_a_day_that_has_barely_begun_is_not_in_the_dates_of_a_change(household, page):
    kwh = plain_hours()[-DAYS:]
    kwh[-8, 2:], kwh[-7:] = np.nan, np.nan
    store_curves({"mine": kwh}, days=DAYS)
    house(household, "mine")
    refresh()
    steps = cards_of(household).newest.why.steps
    assert [steps[0].label, steps[-1].label] == ["1–20 January 2025", "1–20 February 2025"]


def test_a_year_that_tells_nothing_has_no_card(household, page):
    store_days({"mine": 10}, days=120)
    house(household, "mine")
    refresh()
    assert cards_of(household).year
    assert "Where it has gone so far" not in page()


def test_a_home_is_not_praised_while_its_use_shoots_up(household, page):
    neighbours(range(30, 50), days=DAYS)
    store_days({"mine": list(5 + 20 * since("2025-02-20")[-DAYS:])}, days=DAYS)
    house(household, "mine")
    comparison.refresh()
    refresh()
    Alert.objects.update(dismissed_at=NOW)
    assert "less than the average home" in page()
    assert "Well done" not in page()
    assert "Excellent" not in page()


def test_the_short_answers_link_to_their_month_from_any_view(heated, client):
    assert 'href="#why"' in client.get(reverse("usage")).text
    elsewhere = client.get(reverse("usage"), {"zoom": "year"}).text
    assert 'href="?zoom=month&amp;day=2025-02-01#why"' in elsewhere


def test_a_month_before_the_summarys_says_so(heated, page):
    assert "for your newest 13 months" in page(zoom="month", day="2024-01-15")


@pytest.mark.parametrize(
    ("figures", "written"),
    [
        ((1231, 1194, 1349), ("1,230", "1,190", "1,350")),
        ((1480, 1130, 1920), ("1,500", "1,100", "1,900")),
        ((457.2, 452.1, 463), ("457", "452", "463")),
        ((0, 0, 0), ("0", "0", "0")),
    ],
)
def test_a_forecast_is_rounded_no_further_than_its_range_allows(figures, written):
    assert in_a_range(*figures) == written
