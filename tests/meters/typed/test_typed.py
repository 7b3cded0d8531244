from datetime import date

import pytest
from django.utils import translation

from common.period import Period
from households.queries import participants
from meters.imports.operations import store_readings
from meters.models import Import
from meters.typed.forms import ReadingForm
from meters.usage.queries import daily_usage
from tests.support.factories import readings_of
from tests.support.pages import text_of

URL = "/usage/typed/"


@pytest.fixture
def read(client, household):
    def read(day, kwh, **more):
        return text_of(client.post(URL, {"day": f"2025-{day}", "kwh": kwh, **more}, follow=True))

    return read


@pytest.fixture
def bill(client, household):
    def bill(first, last, kwh):
        values = {"first_day": f"2025-{first}", "day": f"2025-{last}", "kwh": kwh}
        return text_of(client.post(f"{URL}?kind=bill", values, follow=True))

    return bill


def kwh():
    usage = daily_usage(participants(), Period(date(2025, 1, 1), date(2025, 4, 1)))
    return usage.kwh[0].round(6).tolist()


def test_readings_in_any_order_give_the_use_between_them(client, household, read):
    read("01-31", "12 300")
    assert "One more meter reading" in text_of(client.get("/usage/"))
    read("01-01", "12,000")
    assert "200 kWh since 11 Jan 2025" in read("01-11", "12.100,0 kWh")
    assert kwh()[:31] == [10] * 30 + [0]
    assert "You used about 300 kWh" in text_of(client.get("/usage/"))

    for entry in household.typed_entries.all()[:2]:
        client.post(f"{URL}{entry.pk}/remove/")
    assert (sum(kwh()), Import.objects.count()) == (0, 0)


def test_a_new_meter_leaves_a_gap(read):
    read("01-01", "500")
    assert "running backwards, next to your reading of 1 January 2025" in read("01-03", "3")
    read("01-03", "3", is_new_meter="on")
    read("01-05", "13")
    assert kwh()[:5] == [0, 0, 5, 5, 0]


def test_a_bill_includes_its_last_day_unless_the_next_begins_on_it(bill):
    bill("01-01", "01-10", "100")
    assert kwh()[:11] == [10] * 10 + [0]
    bill("01-10", "01-11", "4")
    assert kwh()[8:12] == pytest.approx([100 / 9, 2, 2, 0])


def test_a_typed_reading_replaces_no_measurement(household, read):
    store_readings(
        [readings_of("meter,start,end,kwh", "a,2025-01-01,2025-01-02,7")], owner=household
    )
    read("01-01", "0")
    read("01-02", "9")
    assert kwh()[0] == 7


@pytest.mark.parametrize(
    ("earlier", "number", "question"),
    [
        ([], "19945", "7,300 kWh since 31 January 2025, or about 243 a day. Few homes use so much"),
        (["12345"], "13945", "about 43 a day. You usually use about 10."),
        (["12345"], "12695", "about 2 a day. You usually use about 10."),
    ],
)
def test_an_unusual_reading_is_kept_only_once_confirmed(household, read, earlier, number, question):
    for each in earlier:
        read("01-01", each)
    read("01-31", "12645")
    asked = read("03-02", number)
    assert question in asked
    assert "I have checked" in asked
    assert not household.typed_entries.filter(kwh=number).exists()
    assert "Saved" in read("03-02", number, is_confirmed="on")


def test_a_reading_before_the_others_and_a_bill_are_questioned_too(read, bill):
    assert "I have checked" not in read("03-02", "12945")
    assert "Few homes use so much" in read("01-31", "2645")
    assert "Saved" in read("01-31", "12645")
    assert "You usually use about 10." in bill("01-01", "01-30", "3000")
    assert "Saved" in bill("01-01", "01-30", "700")


@pytest.mark.parametrize(
    ("day", "number", "message"),
    [
        ("01-01", "600", "a reading for that day already"),
        ("01-02", "5000", "far more than a home uses"),
        ("01-09", "1.234", "Is that 1234 or about 1?"),
        ("01-09", "lots", "Please type a number"),
        ("01-09", "-5", "Please type a number"),
    ],
)
def test_a_doubtful_reading_is_not_kept(household, read, day, number, message):
    read("01-01", "500")
    assert message in read(day, number)
    assert household.typed_entries.count() == 1


@pytest.mark.parametrize(
    ("first", "last", "message"),
    [
        ("01-20", "02-10", "overlaps your bill up to 31 January"),
        ("03-02", "03-01", "comes after its first"),
    ],
)
def test_a_doubtful_bill_is_not_kept(household, bill, first, last, message):
    bill("01-01", "01-31", "300")
    assert message in bill(first, last, "10")
    assert household.typed_entries.count() == 1


@pytest.mark.parametrize(
    ("language", "typed", "kwh"),
    [
        ("de", "12.345", 12345),
        ("de", "12.345,6", 12345.6),
        ("de", "12,345", None),
        ("fr", "12\u202f345,6", 12345.6),
        ("fr", "12,345", None),
        ("fr", "12.345", None),
    ],
)
def test_thousands_are_read_as_the_readers_pages_write_them(language, typed, kwh):
    with translation.override(language):
        form = ReadingForm({"day": "2025-01-31", "kwh": typed})
        form.is_valid()
    assert form.cleaned_data.get("kwh") == kwh
