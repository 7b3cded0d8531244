from datetime import date, timedelta

import pandas as pd
import pytest
from django.core.management import CommandError
from django.utils import timezone

from common.period import Period
from households.queries import current_study, participants
from households.study import operations as study
from meters.formats.intake.rows import CORRECTED, ESTIMATE
from meters.formats.readings import Readings
from meters.imports import operations as imports
from meters.imports.operations import store_readings, would_contradict
from meters.models import Import, Meter
from meters.usage.queries import daily_usage
from tests.support.factories import NOW, HouseholdFactory, house, readings_of
from tests.support.pages import asks_first, text_of
from tests.support.uploads import FEED, UTILITY, post

FIRST = date(2025, 1, 1)
MIDNIGHT = 1_735_689_600


def series(values, hours=24, marks=0, after=0):
    start = pd.Series(range(len(values))) * hours * 3600 + MIDNIGHT + after * 3600
    rows = {"meter": "a", "start": start, "end": start + hours * 3600, "kwh": values}
    return Readings.of("file", pd.DataFrame(rows).assign(marks=marks))


def lines(**kwh_a_day):
    days = [(FIRST + timedelta(n), FIRST + timedelta(n + 1)) for n in range(7)]
    rows = (f"{meter},{a},{b},{kwh}" for meter, kwh in kwh_a_day.items() for a, b in days)
    return ["meter,start,end,kwh", *rows]


def first_day():
    return daily_usage(participants(), Period.window_to(FIRST, 1)).kwh[:, 0].tolist()


@pytest.fixture
def stored(db):
    store_readings([readings_of(*lines(a=10, b=20))])
    for meter in "ab":
        house(HouseholdFactory(), meter)


TEN = {"values": [10.0] * 14}


@pytest.mark.parametrize(
    ("old", "new", "is_contradicted"),
    [
        (TEN, {"values": [3] * 7}, True),
        (TEN, {"values": [0] * 14}, True),
        (TEN, {"values": [3] * 8 + [10] * 6}, True),
        (TEN, {"values": [3] * 60, "after": 7 * 24}, True),
        (TEN, {"values": [1] * 168, "hours": 1}, True),
        ({"values": [-10.0] * 7}, {"values": [-3.0] * 7}, True),
        ({"values": [300] * 3, "hours": 720}, {"values": [90] * 3, "hours": 720}, True),
        (TEN, TEN, False),
        (TEN, {"values": [10.3] * 14}, False),
        (TEN, {"values": [3] * 6}, False),
        (TEN, {"values": [3] * 7 + [10] * 7}, False),
        (TEN, {"values": [3] * 60, "after": 8 * 24}, False),
        (TEN, {"values": [0, 10] * 14, "hours": 12}, False),
        (TEN, {"values": [-3.0] * 14}, False),
        (TEN, {"values": [3] * 14, "marks": ESTIMATE}, False),
        (TEN, {"values": [3] * 14, "marks": CORRECTED}, False),
        (TEN, {"values": [900], "hours": 14 * 24}, False),
        (TEN | {"marks": ESTIMATE}, {"values": [3] * 14}, False),
        ({"values": [0] * 14}, TEN, False),
        ({"values": [300], "hours": 720}, {"values": [250], "hours": 720}, False),
    ],
)
def test_only_most_of_a_week_or_more_is_a_contradiction(db, old, new, is_contradicted):
    store_readings([series(**old)])
    assert would_contradict(series(**new), None) == ["a"] * is_contradicted


def test_the_command_stores_nothing_until_it_may_replace(stored, command, write):
    file = write("other.csv", *lines(a=3, b=20, new=1))
    assert "a real run will need --replace" in command("import_readings", file, "--dry-run")
    with pytest.raises(CommandError, match=r"other.csv: contradicts .* meter 'a'\. .* --replace"):
        command("import_readings", file)
    assert (first_day(), Import.objects.count(), Meter.objects.count()) == ([10, 20], 1, 2)

    command("import_readings", file, "--replace")
    assert first_day() == [3, 20]
    with pytest.raises(CommandError, match="--replace"):
        command("import_readings", write("first.csv", *lines(a=10, b=20)))


def test_files_of_one_command_may_not_contradict_each_other(command, write):
    with pytest.raises(CommandError, match=r"2\.csv: contradicts"):
        command("import_readings", write("1.csv", *lines(a=10)), write("2.csv", *lines(a=3)))
    assert not Import.objects.exists()


def test_the_page_asks_before_it_replaces(client, household, send):
    send(*lines(a=10)).confirm()
    page = send(*lines(a=3))
    assert "Should this replace the stored readings?" in page.text
    assert "Please say whether" in page.confirm()
    assert first_day() == [10]
    client.post(f"{page.url}confirm/1/", {"replace": ""})
    assert "The readings are stored" in page.text
    assert first_day() == [3]


def test_the_page_also_asks_about_what_came_after_its_preview(operator, send):
    page = send(*lines(a=3), to=UTILITY)
    assert "Does this look right?" in page.text
    store_readings([readings_of(*lines(a=10))])
    assert "what is stored for meter a." in page.confirm()
    assert Import.objects.count() == 1


@pytest.fixture
def deliver(stored, feed, work):
    def deliver(**kwh_a_day):
        sent = post(feed, "\n".join(lines(**kwh_a_day)).encode())
        work()
        return feed.get(f"{FEED}{sent.json()['id']}/").json()

    return deliver


@pytest.mark.parametrize(("decision", "kwh"), [("accept", 3), ("undo", 10)])
def test_the_feed_holds_that_meter_and_stores_the_rest(deliver, client, decision, kwh):
    for _ in range(2):
        delivery = deliver(a=3, b=20.25)
    assert (delivery["status"], delivery["held"]) == ("stored", ["a"])
    assert (delivery["result"]["meters"], delivery["result"]["import_kwh"]) == (1, 7 * 20.25)
    imports.clear_away(now=timezone.now() + timedelta(90))
    assert first_day() == [10, 20.25]
    for page in ("/operate/data/", "/operate/status/"):
        assert "They are held for you" in text_of(client.get(page))
    assert "what is stored for meter a." in text_of(client.get(UTILITY))
    assert asks_first(client.get(UTILITY), f"{UTILITY}undo/{imports.held_imports().get().pk}/")

    decided = client.post(f"{UTILITY}{decision}/{imports.held_imports().get().pk}/", follow=True)
    assert first_day() == [kwh, 20.25]
    assert "meter is held" not in text_of(decided)


def test_a_file_of_nothing_but_held_meters_is_held(deliver, client):
    delivery = deliver(a=3, b=4)
    assert (delivery["status"], delivery["held"], delivery["result"]) == ("held", ["a", "b"], None)
    assert "2 meters, including a, b" in text_of(client.get(f"{UTILITY}{delivery['id']}/"))

    imports.undo(Import.objects.get(held_at=None), now=NOW)
    assert current_study().time_zone_locked
    study.close_study(now=NOW)
    assert "Replace them" not in text_of(client.get(UTILITY))
