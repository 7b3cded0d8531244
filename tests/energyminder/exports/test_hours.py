import io
from datetime import date
from zipfile import ZipFile

import pandas as pd
import pytest
from django.core.management import CommandError

from energyminder.models import Disclosure, Export
from households.consent.operations import enrol_surveyed, give_consent, withdraw
from households.models import ConsentText, Study
from households.queries import current_consent_text
from jobs.tasks import run_job
from meters.models import Occupancy
from tests.support.exports import rows_of, table
from tests.support.factories import NOW, HouseholdFactory, house, store_days
from tests.support.pages import text_of
from tests.support.planted_days import store_curves

HOURLY = "hourly_usage.csv"


@pytest.fixture
def silent_text(db):
    """A consent text that says nothing of hours. It is older than the default one."""
    default = current_consent_text()
    silent = ConsentText.objects.create(text="We keep it safe.")
    ConsentText.objects.create(text=default.text, hours_clause=default.hours_clause)
    return silent


@pytest.fixture
def home(db, settings, tmp_path):
    """It agreed to the default text, and used 0.25 kWh in each half hour of two days."""
    settings.DATA_DIR = tmp_path
    store_curves({"mine": [0.25] * 48}, days=2)
    return house(agreeing(), "mine").household


def agreeing():
    return HouseholdFactory(consent_text=current_consent_text())


def test_only_homes_that_agreed_have_their_hours_in_it(export, home, silent_text):
    store_curves(dict.fromkeys(["earlier", "imported", "gone"], (7,) * 24), days=2)
    store_days({"daily": 5})
    house(HouseholdFactory(consent_text=silent_text), "earlier")
    house(enrol_surveyed(["imported"], now=NOW)[0], "imported")
    withdraw(house(agreeing(), "gone").household.user)
    house(agreeing(), "daily")

    archive = export("--hourly")

    hours = table(archive, HOURLY)
    assert (len(hours), set(hours.meter), set(hours.kwh)) == (48, {home.pseudonym}, {"0.5"})
    assert Disclosure.objects.values_list("households", "hourly_households").get() == (4, 1)
    codebook = table(archive, "codebook.csv")
    assert list(codebook.column[codebook.file == HOURLY]) == list(hours)


def test_hours_are_left_out_unless_asked_for(export, home):
    assert HOURLY not in export().namelist()
    assert Disclosure.objects.get().hourly_households == 0


def test_hours_end_with_the_occupancy(export, home, silent_text):
    Occupancy.objects.update(end=date(2025, 2, 28))
    house(HouseholdFactory(consent_text=silent_text), "mine", start=date(2025, 2, 28))
    hours = table(export("--hourly"), HOURLY)
    assert (hours.start.min(), hours.end.max()) == (
        "2025-02-27T00:00:00+00:00",
        "2025-02-28T00:00:00+00:00",
    )


@pytest.mark.parametrize(
    ("day", "length", "third"),
    [
        ("2024-03-31", 23, ["2024-03-31T03:00:00+02:00", "2024-03-31T04:00:00+02:00", "3.0"]),
        ("2024-10-27", 25, ["2024-10-27T02:00:00+02:00", "2024-10-27T02:00:00+01:00", "3.0"]),
    ],
)
def test_a_clock_change_comes_back_the_same(export, command, write, day, length, third):
    Study.objects.update_or_create(pk=1, defaults={"time_zone": "Europe/Zurich"})
    edges = pd.date_range(day, periods=4 * length + 1, freq="15min", tz="Europe/Zurich")
    rows = [f"a,{edges[n]},{edges[n + 1]},{(n // 4 + 1) / 4}" for n in range(4 * length) if n != 21]
    rows.append(f"a,{edges[48]},{edges[49]},-0.125")
    command("import_readings", write("readings.csv", "meter,start,end,kwh", *rows))
    first = house(agreeing(), "a").household

    archive = export("--hourly")

    hours = [row[1:] for row in rows_of(archive, HOURLY)]
    assert hours[2] == third
    # The sixth hour has a gap, and the thirteenth also sent energy out.
    expected = [*range(1, 6), *range(7, 14), -0.125, *range(14, length + 1)]
    assert [float(kwh) for *_, kwh in hours] == expected

    command("import_readings", write(HOURLY, *archive.read(HOURLY).decode().splitlines()))
    house(agreeing(), first.pseudonym)
    withdraw(first.user)
    assert [row[1:] for row in rows_of(export("--hourly"), HOURLY)] == hours


@pytest.mark.parametrize(
    ("is_covered", "reason"),
    [(True, "No home has agreed to a consent text"), (False, "The consent text does not cover")],
)
def test_every_way_refuses_with_the_reason(
    export, client, api, analyst, silent_text, tmp_path, is_covered, reason
):
    HouseholdFactory(consent_text=silent_text)
    if not is_covered:
        ConsentText.objects.create(text="Nothing on hours.")

    with pytest.raises(CommandError, match=reason):
        export("--hourly")
    page = client.post("/exports/", {"hourly": "on"}, follow=True)
    refused = api(analyst).post("/api/v1/exports/", {"hourly": True})

    assert text_of(page).count(reason) == 2  # as the refusal, and in place of the box
    assert (refused.status_code, reason in refused.text) == (400, True)
    assert (Export.objects.count(), Disclosure.objects.count()) == (0, 0)
    assert not (tmp_path / "study.zip").exists()


def test_consent_without_any_hours_is_refused_too(export):
    HouseholdFactory(consent_text=ConsentText.objects.create(text="Hours.", hours_clause="Hours."))
    with pytest.raises(CommandError, match="whose consent covers hourly readings has any"):
        export("--hourly")


def test_the_page_offers_hours_and_the_log_names_them(client, analyst, home):
    assert "Add hourly readings" in text_of(client.get("/exports/"))
    client.post("/exports/")
    client.post("/exports/", {"hourly": "on"})
    run_job((stored := Export.objects.get(hourly=True)).job_id)

    archive = ZipFile(io.BytesIO(client.get(f"/exports/{stored.pk}/file/").getvalue()))

    assert len(table(archive, HOURLY)) == 48
    assert "1 household · Hourly readings of 1 home ·" in text_of(client.get("/exports/"))


def test_it_is_withheld_once_a_home_rejoins_without_its_hours(api, analyst, home, silent_text):
    program = api(analyst)
    url = f"/api/v1/exports/{program.post('/api/v1/exports/', {'hourly': True}).json()['id']}/"
    run_job(Export.objects.get().job_id)
    assert [program.get(url).json()[name] for name in ["hourly", "is_available"]] == [True, True]

    withdraw(home.user)
    give_consent(home.user, silent_text, now=NOW)

    assert program.get(f"{url}file/").status_code == 400
