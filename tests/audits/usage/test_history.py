from datetime import date

import numpy as np
import pandas as pd
import pytest

from meters.formats.readings import Readings
from meters.imports.operations import store_readings
from tests.support.factories import house, readings_of, set_price, store_days
from tests.support.pages import text_of


@pytest.fixture
def look(client, household):
    house(household, "mine")
    return lambda **query: client.get("/usage/", query)


def store_intervals(first, kwh, minutes=60):
    """NaN is a gap."""
    start = int(pd.Timestamp(first).timestamp()) + 60 * minutes * np.arange(len(kwh))
    rows = pd.DataFrame({"meter": "mine", "start": start, "end": start + 60 * minutes, "kwh": kwh})
    store_readings([Readings.of("file", rows.dropna())])


def bars(response):
    return response.context["history_chart"].series[0].values


def test_a_month_is_set_against_the_one_before_and_last_years(look):
    store_days({"mine": [8] * 366 + [20] * 28 + [10] * 28}, days=422)
    set_price("0.25")
    response = look()
    assert (
        "February 2025 Year Month Week Day Used 280 kWh Cost $70.00 "
        "Against the month before 47% less Against a year earlier 25% more"
    ) in text_of(response)
    chart = look(against="last_year").context["history_chart"]
    assert [series.values for series in chart.series] == [[10] * 28, [8] * 28]


def test_a_month_that_has_begun_is_compared_on_the_same_days(look):
    store_days({"mine": [10] * 10 + [99] * 21 + [11] * 10}, last_day=date(2025, 2, 10), days=41)
    response = look()
    assert "Against the month before 10% more From 1 Feb to 10 Feb." in text_of(response)
    assert response.context["history_chart"].gaps == []


@pytest.mark.parametrize(("missing", "percent"), [(2, 0), (3, None)])
def test_missing_days_lower_the_total_but_never_the_comparison(look, missing, percent):
    store_days(
        {"mine": [10] * 8 + [None] * missing + [10] * (6 - missing)},
        last_day=date(2025, 2, 23),
        days=14,
    )
    response = look(zoom="week")
    history = response.context["history"]
    assert (history.kwh, history.previous and history.previous.percent) == (
        70 - 10 * missing,
        percent,
    )
    assert response.context["history_chart"].gaps == list(range(1, 1 + missing))
    assert f"Readings are missing on {missing} days" in text_of(response)


def test_a_week_is_compared_with_the_same_weekdays_last_year(look):
    store_days({"mine": [1, 1, 1, 1, 1, 5, 5] * 54}, last_day=date(2025, 2, 23), days=378)
    chart = look(zoom="week", against="last_year").context["history_chart"]
    assert chart.labels[0] == "Mon 17"
    assert chart.series[1].values == chart.series[0].values == [1, 1, 1, 1, 1, 5, 5]


def test_bills_open_on_the_year_and_never_pose_as_days(look):
    store_readings([readings_of("meter,start,end,kwh", "mine,2025-01-01,2025-03-01,590")])
    assert bars(look()) == [310, 280] + [None] * 10
    month, day = look(zoom="month"), look(zoom="day")
    assert "Used 280 kWh" in text_of(month)
    assert "It says nothing about a single day" in text_of(day)
    assert [month.context["history_chart"], day.context["history"].kwh] == [None, None]


def test_a_day_has_its_own_steps_gaps_and_export(look):
    store_intervals("2025-02-01", [0.5] * 20 + [np.nan] * 2 + [-1] * 2 + [0.5] * 24, minutes=30)
    store_intervals("2025-02-01 11:00", [0.25] * 2, minutes=30)
    response = look(zoom="day", day="2025-02-01")
    chart = response.context["history_chart"]
    assert (chart.labels[20:23], chart.gaps) == (["10:00", "10:30", "11:00"], [20, 21])
    assert [series.values[19:23] for series in chart.series] == [
        [0.5, None, None, 0.25],
        [0, None, None, 1],
    ]
    assert "Used 22.5 kWh Sent to the grid 2 kWh" in text_of(response)


def test_the_day_that_the_clocks_go_back_has_25_hours(look, settings):
    settings.NEW_STUDY_TIME_ZONE = "Europe/London"
    store_intervals("2024-10-25 23:00", np.arange(49.0))
    chart = look(zoom="day", day="2024-10-27").context["history_chart"]
    assert chart.labels[:4] == ["00:00", "01:00", "01:00", "02:00"]
    assert [series.values[:4] for series in chart.series] == [[24, 25, 26, 27], [0, 1, 1, 2]]


def test_a_daily_total_has_no_hours(look):
    store_days({"mine": 10})
    response = look(zoom="day")
    assert "We have only this day's total" in text_of(response)


def test_paging_passes_over_time_without_readings(look):
    store_days({"mine": 10})
    store_days({"mine": 10}, last_day=date(2021, 5, 9), days=1)
    history = look().context["history"]
    assert (history.day_before, history.day_after) == (date(2021, 5, 9), None)
    assert look(day="2021-05-09").context["history"].day_after == date(2025, 2, 1)


@pytest.mark.parametrize(
    "query", [{"day": "0001-01-01"}, {"day": "9999-12-31"}, {"day": "x", "zoom": "y"}]
)
def test_any_address_leads_to_its_readings(look, query):
    store_days({"mine": 10})
    assert bars(look(**query)) == [10] * 28


def test_the_previous_tenants_hours_are_not_shown(client, household):
    house(household, "mine", start=date(2025, 2, 2))
    store_intervals("2025-02-01", [9.0] * 24 + [1.0] * 24)
    chart = client.get("/usage/", {"zoom": "day", "day": "2025-02-01"}).context["history_chart"]
    assert [series.values for series in chart.series] == [[1] * 24]
