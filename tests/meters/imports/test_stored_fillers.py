"""A nightly file's fillers, judged by what is stored for its meters."""

import json
from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from meters.formats.intake.fillers import FILLER
from meters.imports.operations import store_readings
from meters.models import Import, MeterDay
from tests.support.factories import readings_of
from tests.support.uploads import FEED, post

HEADER = "meter,start,end,kwh"
FIRST, NIGHT = date(2025, 1, 1), date(2025, 3, 1)


def day(kwh, on=NIGHT, meter="a", days=1):
    return f"{meter},{on},{on + timedelta(days)},{kwh}"


def store(*kwh, owner=None):
    lines = [day(each, FIRST + timedelta(place)) for place, each in enumerate(kwh)]
    store_readings([readings_of(HEADER, *lines)], owner=owner)


def night(kwh):
    return [HEADER, day(kwh), day(7, meter="b")]


@pytest.fixture
def nightly(command, write):
    def nightly(kwh):
        report = json.loads(command("import_readings", write("night.csv", *night(kwh)), "--json"))
        days = MeterDay.objects.filter(meter__identifier="a", day=NIGHT)
        return [each.import_kwh - each.export_kwh for each in days], report["skipped"]

    return nightly


@pytest.mark.parametrize("filler", [-9998, -5000, 54321, -9999])
def test_a_lone_filler_is_a_gap(nightly, filler):
    store(6, 5, 7, -3)
    days, (reason,) = nightly(filler)
    assert (days, reason.endswith(f"night.csv: 1 row {FILLER}")) == ([], True)


@pytest.mark.parametrize(
    ("stored", "kwh"),
    [
        ([6, 5, 7], 180),  # a car
        ([6, 5, 7], -120),  # new panels
        ([5, -80, -60], -99),  # as a code, it would be dropped if the file were all
        ([900, 950, 940], 999),
        ([2100, 1900], 5000),
        ([3, 2100, 1900, 2000, 2200], 2050),  # a large meter, with one day's standstill
    ],
)
def test_real_peaks_and_exports_stay(nightly, stored, kwh):
    store(*stored)
    assert nightly(kwh) == ([kwh], [])


def test_a_filler_that_was_stored_is_no_precedent(nightly):
    store(-9998)
    store_readings([readings_of(HEADER, day(6, FIRST + timedelta(5)))])
    assert nightly(-9998)[0] == []


def test_bills_count_too(nightly):
    store_readings([readings_of(HEADER, day(180, FIRST, days=30))])
    assert nightly(-5000)[0] == []


def test_earlier_files_of_the_same_command_count_too(command, write):
    files = write("1.csv", HEADER, day(6, FIRST)), write("2.csv", *night(-9998))
    assert json.loads(command("import_readings", *files, "--json"))["export_kwh"] == 0


def test_the_feed_names_it(feed, work):
    store(6, 5, 7)
    post(feed, "\n".join(night(-9998)).encode())
    work()
    result = feed.get(FEED).json()["results"][0]["result"]
    assert (result["export_kwh"], result["skipped"]) == (0, [f"feed: 1 row {FILLER}"])


def test_a_household_is_judged_only_by_its_own_readings(household, send):
    store(6, 5, 7)
    assert "Does this look right?" in send(HEADER, day(-9998)).text
    store(6, 5, 7, owner=household)
    assert f"only 1 row {FILLER}" in send(HEADER, day(-9998)).text


def test_a_plain_file_loads_no_stored_day(nightly):
    store(6, 5, 7)
    with CaptureQueriesContext(connection) as queries:
        nightly(99.9)
    assert not [each for each in queries if "BETWEEN" in each["sql"] and "_kwh" in each["sql"]]
    assert Import.objects.count() == 2
