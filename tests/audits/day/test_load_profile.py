from datetime import date, timedelta

import numpy as np
import pytest

from audits.day.load_profile import profile_of
from audits.models import Shape
from audits.tips.conditions import shapes_of
from tests.support.factories import LAST_DAY
from tests.support.pages import text_of
from tests.support.planted_days import move_in, store_curves


def day(usual, changes):
    kwh = np.full(24, float(usual))
    for hours, value in changes.items():
        kwh[hours] = value
    return kwh


# From the grid, under panels that cover a part of the morning's and the afternoon's use.
SOLAR = day(0.4, {range(7, 9): 0.05, range(9, 16): 0, range(16, 18): 0.03, range(19, 20): 1})


def test_the_typical_day_and_what_is_always_on(household):
    weekday, weekend = day(0.2, {18: 2.6}), day(0.2, {12: 1.4})
    week = np.array([*[weekday] * 5, *[weekend] * 2])
    week[0, 3] = 0  # a power cut
    move_in(household, week, last_day=date(2025, 2, 23), days=7)
    profile = profile_of(household)
    assert (profile.weekdays[18], profile.weekends[12], profile.busiest_hour) == (2.6, 1.4, "18:00")
    assert profile.always_on_watts == 200
    assert profile.always_on_kwh_a_year == profile.always_on_kwh_bought_a_year == 1750


@pytest.mark.parametrize(
    ("kwh", "watts"),
    [
        (SOLAR, 400),
        (day(0.3, {range(9, 13): 0.01}), 300),
        (day(0.1, {range(6): 5}), 100),
        (day(0.01, {range(6): 5, range(21, 24): 5}), 10),
        (day(0.3, {range(5): 5, range(10, 14): 0}), 300),
        (day(2, {range(11, 12): 0.25}), 250),
    ],
    ids=["solar", "nearly covered", "storage heater", "alone", "with panels", "pump off at noon"],
)
def test_neither_panels_nor_night_loads_hide_the_base_load(household, kwh, watts):
    move_in(household, kwh)
    assert profile_of(household).always_on_watts == watts


def test_panels_that_only_lower_the_day_are_known_by_their_export_and_lower_the_cost(household):
    kwh = np.tile(day(0.4, {range(8, 16): 0.1}), (14, 1))
    move_in(household, kwh)
    assert profile_of(household).always_on_watts == 100
    store_curves({"mine": day(np.nan, {range(12, 14): -0.5})})
    profile = profile_of(household)
    assert (profile.always_on_watts, profile.always_on_kwh_a_year) == (400, 3500)
    assert profile.always_on_kwh_bought_a_year == pytest.approx(profile.total * 365)


def test_your_day_the_tips_and_the_api_state_one_profile(client, api, household):
    """Its evening peak has lately moved, so that four weeks and eight would not agree."""
    kwh = np.array([*[SOLAR + day(0, {21: 2})] * 28, *[SOLAR] * 28])
    move_in(household, kwh, days=56)
    usage, your_day = (text_of(client.get(page)) for page in ["/usage/", "/day/"])
    assert "your busiest hour starts at 21:00" in your_day
    assert "Always on: 400 watts" in your_day
    assert "busiest hour" not in usage
    assert "A lot stays on around the clock" in your_day
    stated = {
        "start": "2025-01-04",
        "end": "2025-03-01",
        "busiest_hour": "21:00",
        "always_on_watts": 400,
    }
    for endpoint, part in {"usage": "typical_day", "day": "curve"}.items():
        assert (
            api(household.user).get(f"/api/v1/{endpoint}/").json()[part].items() >= stated.items()
        )


def test_a_faulty_reading_is_not_the_busiest_hour(household):
    kwh = np.tile(day(0.2, {18: 1}), (14, 1))
    kwh[3, 4] = 900
    move_in(household, kwh)
    assert profile_of(household).busiest_hour == "18:00"


def test_it_is_of_the_newest_eight_weeks_and_needs_five_days(household):
    move_in(household, day(9, {}), last_day=LAST_DAY - timedelta(60))
    store_curves({"mine": day(0.2, {})}, days=4)
    assert profile_of(household) is None
    store_curves({"mine": day(0.2, {})}, days=5)
    profile = profile_of(household)
    assert (len(profile.period), profile.total) == (5, pytest.approx(4.8))


@pytest.mark.parametrize(
    ("changes", "shapes"),
    [
        ({}, []),
        ({range(24): 0.2}, [Shape.ALWAYS_ON]),
        ({range(24): 0.004, range(3, 4): 0.02}, []),
        ({range(5): 2}, [Shape.NIGHT]),
        ({range(7, 8): 1, range(18, 20): 1}, [Shape.MORNING, Shape.EVENING]),
        ({range(9, 16): 0.4}, [Shape.DAYTIME]),
        ({range(24): 0.2, range(10, 12): 0}, [Shape.ALWAYS_ON]),
    ],
    ids=["flat", "always on", "empty", "night", "two peaks", "by day", "solar panels"],
)
def test_the_shapes_of_a_day(household, changes, shapes):
    move_in(household, day(0.1, changes))
    assert shapes_of(profile_of(household)) == shapes
