from datetime import date, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from households.queries import current_study, participants
from meters.days import cut_into_days, midnights
from meters.formats import usage_csv
from meters.importing import store_readings
from meters.readings import daily_usage, newest_common_day
from meters.usage import Period
from tests.factories import LAST_DAY, HouseholdFactory, house, neighbours, source, store_days

JANUARY = Period(date(2025, 1, 1), date(2025, 2, 1))


@pytest.fixture
def home(db):
    return house(HouseholdFactory(), "a").household


def store(*rows):
    file = source(
        "meter,start,end,kwh", *(f"a,2025-{start},2025-{end},{kwh}" for start, end, kwh in rows)
    )
    store_readings([usage_csv.read(file, current_study().zone)])


def usage(period=JANUARY):
    return daily_usage(participants(), period)


def outcome():
    return usage(Period.window_to(LAST_DAY)).outcome(LAST_DAY)


def test_the_outcome_is_28_days_scaled_to_30(home):
    store_days({"a": [1000] + [10] * 28}, days=29)
    assert outcome() == pytest.approx([300])


@pytest.mark.parametrize(("missing", "expected"), [(2, 300), (3, np.nan)])
def test_a_missing_day_is_never_a_zero(home, missing, expected):
    store_days({"a": [None] * missing + [10] * (28 - missing)})
    assert outcome() == pytest.approx([expected], nan_ok=True)


def test_a_bill_counts_by_its_share_of_the_window(home):
    store(("01-16", "02-15", 300), ("02-15", "03-17", 600))
    assert outcome() == pytest.approx([(14 * 10 + 14 * 20) * 30 / 28])


def test_a_bill_only_fills_the_gaps_between_intervals(home):
    store(("01-01", "01-02", 4), ("01-02", "01-02 12:00", 1))
    store(("01-01", "02-01", 310))
    assert usage().kwh[0, :3] == pytest.approx([4, 1 + 5, 10])
    assert [usage().metered(day)[0] for day in JANUARY.days[:3]] == pytest.approx(
        [4, np.nan, np.nan], nan_ok=True
    )


def test_two_files_can_share_a_day(home):
    store(("01-01", "01-01 12:00", 6))
    store(("01-01 06:00", "01-02", 1))
    assert (usage().kwh[0, 0], usage().coverage[0, 0]) == (3 + 1, 1)


def test_export_neither_replaces_nor_reduces_import(home):
    store(("01-01", "01-02", 8))
    store(("01-01", "01-02", -20))
    assert usage().kwh[0, 0] == 8


def test_hours_of_pure_export_are_not_a_gap(home):
    store(
        ("01-01", "01-01 10:00", 3), ("01-01 10:00", "01-01 16:00", -9), ("01-01 16:00", "01-02", 4)
    )
    assert usage().metered(date(2025, 1, 1)) == [7]


@pytest.mark.parametrize("last_day", [date(2025, 3, 30), date(2025, 10, 26)])
def test_a_day_of_23_or_25_hours_is_whole(home, settings, last_day):
    settings.NEW_STUDY_TIME_ZONE = "Europe/London"
    store_days({"a": 10}, last_day=last_day)
    assert usage(Period.window_to(last_day)).coverage.tolist() == [[1] * 28]


def test_tenants_see_only_their_own_days(db):
    move = date(2025, 1, 11)
    house(HouseholdFactory(), "a", end=move)
    house(HouseholdFactory(), "a", start=move)
    store_days({"a": range(1, 32)}, last_day=JANUARY.last_day, days=31)
    assert usage().kwh.tolist() == [[*range(1, 11), *[0] * 21], [*[0] * 10, *range(11, 32)]]


def test_a_bill_that_spans_a_move_belongs_to_neither(db):
    house(HouseholdFactory(), "a", end=date(2025, 1, 15))
    house(HouseholdFactory(), "a", start=date(2025, 1, 15))
    store(("01-01", "01-10", 9), ("01-10", "01-20", 1000), ("01-20", "02-01", 24))
    assert usage().kwh.sum(axis=1) == pytest.approx([9, 24])


def test_the_window_ends_where_most_participants_have_data(db):
    assert newest_common_day(participants()) is None
    neighbours([[1] * 28, [1] * 25 + [None] * 3, [1] * 20 + [None] * 8])
    store_days({"n0": 1, "not a participant": 1}, last_day=date(2030, 1, 1), days=1)
    assert newest_common_day(participants()) == LAST_DAY - timedelta(3)


def test_those_who_moved_out_do_not_hold_the_window_back(home):
    store_days({"a": 1, "b": 1, "c": 1})
    for meter in "bc":
        house(HouseholdFactory(), meter, end=date(2025, 2, 10))
    assert newest_common_day(participants()) == LAST_DAY


def test_a_day_that_has_only_begun_does_not_end_the_window(home):
    store(("01-01", "01-02", 5), ("01-02", "01-02 03:00", 1))
    assert newest_common_day(participants()) == date(2025, 1, 1)


@given(
    zone=st.sampled_from(["UTC", "Europe/London", "Asia/Kolkata", "America/Santiago"]).map(
        ZoneInfo
    ),
    first=st.dates(date(2025, 1, 1), date(2025, 12, 31)),
    periods=st.lists(st.tuples(st.integers(1, 1500), st.floats(-50, 50)), min_size=1, max_size=40),
)
def test_cutting_into_days_keeps_energy_and_time(zone, first, periods):
    minutes, kwh = np.array(periods).T
    edges = midnights(first, 0, ZoneInfo("UTC"))[0] + 60 * np.r_[0, minutes.cumsum()].astype(int)
    rows = pd.DataFrame(pairwise(edges), columns=["start", "end"])
    days = list(cut_into_days(rows.assign(meter=pd.Categorical(["a"] * len(rows)), kwh=kwh), zone))

    assert sum(day.import_kwh for day in days) == pytest.approx(kwh[kwh > 0].sum())
    assert sum(day.export_kwh for day in days) == pytest.approx(-kwh[kwh < 0].sum())
    assert sum(day.import_seconds for day in days) == 60 * minutes[~np.signbit(kwh)].sum()
    assert all(day.import_seconds <= np.diff(midnights(day.day, 1, zone)) for day in days)
