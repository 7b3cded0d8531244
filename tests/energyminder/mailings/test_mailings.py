import csv
import io
import json
import re
from datetime import date, timedelta
from zipfile import ZipFile

import numpy as np
import pytest
from django.core.management import CommandError
from django.urls import reverse
from django.utils import timezone

from audits.comparison import operations as comparison
from audits.models import PeerFigures
from audits.summary import operations as summaries
from energyminder.mailings import preparing
from energyminder.models import Disclosure, Mailing, MailingEntry
from energyminder.privacy import download
from energyminder.privacy import operations as privacy
from households.consent.operations import withdraw
from households.languages.operations import choose_for_study
from households.mail import subscriptions
from households.models import Household
from meters.imports.operations import store_readings
from meters.models import Import, Invitation, Meter, Occupancy
from meters.occupancies.operations import invite_unclaimed
from questions.answering.operations import answer
from questions.models import Question
from tests.support.factories import (
    NOW,
    HouseholdFactory,
    UserFactory,
    house,
    neighbours,
    readings_of,
    store_days,
)
from tests.support.pages import text_of
from tests.support.planted_days import store_curves
from tests.support.planted_meters import COLD, PERIOD, TABLE, at, plain_hours
from tests.support.signing_in import signed_in_as
from trials.design import operations as design
from trials.models import MeterAssignment, Trial
from trials.results.tasks import score
from weather import operations as weather

pytestmark = pytest.mark.usefixtures("open_study")

DAYS = 59  # January and February
TOWN = {f"m{number:02}": 5 + number / 10 for number in range(100)}
POSTED = ["--posted", "2025-03-01", "--weeks", 4]


def rows_in(content):
    return {row["meter"]: row for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))}


@pytest.fixture
def merge(command, tmp_path):
    def merge(*options):
        command("home_reports", "--out", tmp_path / "reports.csv", *options)
        return rows_in((tmp_path / "reports.csv").read_bytes())

    return merge


@pytest.fixture
def order(client, operator, work):
    def order(**fields):
        defaults = {"month": "2025-02-01", "hold_back": 20, "posted_on": "2025-03-01", "weeks": 4}
        response = client.post(reverse("mailings"), defaults | fields, follow=True)
        work()
        return response

    return order


def part(client, number=1):
    return client.get(reverse("print_reports", args=[Mailing.objects.get().pk, number]))


def test_a_meter_is_compared_with_the_participants_and_joins_nothing(merge):
    neighbours([10] * 20, days=DAYS)
    store_days({"stranger": 5, "=cmd()": 20}, days=DAYS)
    letter = invite_unclaimed().get(meter__identifier="stranger").code
    rows = merge("--hold-back", 0)
    row = rows["stranger"]
    assert (row["headline"], row["kwh"], row["average_kwh"]) == (
        "You used 50% less than the average home",
        "140",
        "280",
    )
    assert row["code"].replace("-", "") == letter
    assert row["link"].endswith(f"/join/{row['code']}/")
    assert rows["'=cmd()"]["headline"] == "You used 560 kWh in February 2025"
    assert Household.objects.count() == 20
    assert set(PeerFigures.objects.values_list("homes", flat=True)) == {20}
    logged = Disclosure.objects.values_list("channel", "households", "report_month")
    assert list(logged) == [("command", 22, date(2025, 2, 1))]


def test_a_participants_sheet_has_the_portals_figures_and_a_link(merge, household, client):
    weather.store(TABLE)
    neighbours([list(8 + COLD)] * 20, days=len(PERIOD))
    hours = plain_hours() + 2 * at(1, 2) + COLD[:, None] / 24
    store_curves({"mine": hours[-120:]}, days=120)
    house(household, "mine")
    comparison.refresh()
    summaries.refresh(now=NOW)
    own, row = client.get("/api/v1/usage/report/").json(), merge("--hold-back", 0)["mine"]
    for name in ("kwh", "headline", "remark", "why", "where"):
        assert row[name] == str(own[name])
    parts = [int(kwh) for name, kwh in list(row.items())[15:20] if kwh]
    assert sorted(parts) == sorted(each["kwh"] for each in own["parts"])
    assert (row["code"], row["link"]) == ("", "http://127.0.0.1:8000/usage/report/")


def test_nothing_that_a_household_added_is_on_its_sheet(merge, household):
    weather.store(TABLE)
    store_days({"mine": [*(10 + 2 * COLD)[:-2], None, None]}, days=len(PERIOD))
    house(household, "mine")
    before = merge()["mine"]
    store_readings(
        [readings_of("meter,start,end,kwh", "x,2025-02-27,2025-03-01,99")], owner=household
    )
    answer(household, Question.objects.get(key="starter_heating"), 1, now=NOW)  # gas
    assert before["heating_kwh"]
    assert merge()["mine"] == before


def test_only_readings_since_the_last_known_move_are_shown(merge):
    names = ["moved_in", "moved_out", "erased_and_left", "just_came"]
    store_days(dict.fromkeys(names, [77] * 45 + [10] * 14), days=DAYS)
    moved = date(2025, 2, 15)
    house(HouseholdFactory(), "moved_in", start=moved)
    house(HouseholdFactory(consented_at=None), "moved_out", end=moved)
    privacy.erase_account(
        house(HouseholdFactory(), "erased_and_left", end=moved).household.user, now=NOW
    )
    house(HouseholdFactory(), "just_came", start=date(2025, 3, 2))
    rows = merge()
    assert {name: (row["kwh"], row["dates"], row["why"][:16]) for name, row in rows.items()} == (
        dict.fromkeys(names[:3], ("140", "15–28 February 2025", "We can tell once"))
    )


def test_last_year_is_shown_only_where_the_residents_are_known(merge, command, write):
    names = ["unknown", "linked", "settled", "newcomer"]
    store_days(dict.fromkeys(names, [77] * 31 + [None] * 341 + [10] * 28), days=400)
    house(HouseholdFactory(), "linked")
    moves = write("moves.csv", "meter,day", "settled,2019-05-01", "newcomer,2024-09-01")
    command("import_moves", moves)
    told = {name: "February 2024" in row["why"] for name, row in merge().items()}
    assert told == {"unknown": False, "linked": True, "settled": True, "newcomer": False}


@pytest.mark.parametrize(("heated", "is_divided"), [(20, True), (14, False)])
def test_a_meter_is_set_beside_those_that_heat_as_it_does(merge, heated, is_divided):
    weather.store(TABLE)
    plain, heating = list(8 + 0.1 * (-1) ** np.arange(len(PERIOD))), list(8 + 2 * COLD)
    neighbours([plain] * 25 + [heating] * heated, days=len(PERIOD))
    store_days({"gas": plain, "electric": heating}, days=len(PERIOD))
    rows = merge("--hold-back", 0)
    for meter, words in [("gas", "25 or more whose meters also show little"), ("electric", "20")]:
        row = rows[meter]
        assert row["similar_kwh"] == (row["kwh"] if is_divided else "")
        assert (f"Homes like yours are the {words}" in row["comparison_note"]) == is_divided
        assert (row["headline"] == "You used about as much as homes like yours") == is_divided


LEAVING = {
    "withdraws": withdraw,
    "is erased": lambda user: privacy.erase_account(user, now=timezone.now()),
    "declines": lambda user: subscriptions.choose(user, "paper", wanted=False),
    "moves": lambda user: Occupancy.objects.update(end=date(2025, 3, 2)),
}


@pytest.mark.parametrize("leave", LEAVING.values(), ids=LEAVING)
def test_a_home_that_leaves_gets_no_report_not_even_a_prepared_one(order, client, merge, leave):
    store_days({"leaver": 10, "other": 10}, days=DAYS)
    user = house(HouseholdFactory(), "leaver").household.user
    order()
    assert "Meter leaver" in text_of(part(client))
    leave(user)
    assert "Meter leaver" not in text_of(part(client))
    privacy.discard_copies(now=timezone.now())
    assert [each.meter.identifier for each in MailingEntry.objects.all()] == ["other"]
    assert list(merge()) == ["other"]


def test_prepared_reports_go_after_a_day_or_with_an_undone_import(order, client):
    store_days({"a": 10}, days=DAYS)
    order()
    privacy.discard_copies(now=timezone.now() + timedelta(hours=23))
    assert part(client).status_code == 200
    Import.objects.update(undone_at=timezone.now())
    assert part(client).status_code == 404
    Import.objects.update(undone_at=None)
    privacy.discard_copies(now=timezone.now() + timedelta(days=1))
    assert (Mailing.objects.count(), MailingEntry.objects.count()) == (0, 0)


def test_the_page_prints_in_parts_and_starts_the_trial_with_the_first(order, client, monkeypatch):
    monkeypatch.setattr(preparing, "SHEETS_IN_A_PART", 50)
    store_days(TOWN | {"dead": 0, "new": [None] * 55 + [5] * 4}, days=DAYS)
    order()
    text = text_of(client.get(reverse("mailings")))
    assert "Print 50 reports" in text
    assert "Print 30 reports" in text
    assert "Meters held back as the control: 20." in text
    assert "or since a move: 1. Meters left out, as their readings are implausible" in text
    assert (Trial.objects.count(), Disclosure.objects.count()) == (0, 0)

    page = part(client, 2).text
    assert (page.count("<article"), "<script" in page) == (30, False)
    rows = rows_in(client.get(reverse("reports_csv", args=[Mailing.objects.get().pk])).content)
    mailed = Trial.objects.get().meter_assignments.filter(arm__name="Home report")
    assert list(rows) == sorted(mailed.values_list("meter__identifier", flat=True))
    assert "80 home reports for February 2025" in text_of(client.get(reverse("mailings")))
    assert part(client, 0).status_code == part(client, 3).status_code == 302
    assert list(Disclosure.objects.values_list("households", flat=True)) == [30, 80]


def test_a_prepared_draw_gives_way_to_one_that_went_out(order, client, merge):
    store_days(TOWN, days=DAYS)
    order()
    merge()
    assert part(client).status_code == 302
    assert Trial.objects.count() == 1


def test_the_control_stays_the_same_and_the_trial_is_scored(merge, command, write):
    store_days(TOWN, days=DAYS)
    first = merge(*POSTED)
    march = {"last_day": date(2025, 3, 31), "days": 31}
    store_days({name: kwh * (0.9 if name in first else 1) for name, kwh in TOWN.items()}, **march)
    store_days({"newcomer": 7}, **march)
    assert (len(first), set(merge("--hold-back", 50))) == (80, {*first, "newcomer"})

    score(trial := Trial.objects.get(), now=NOW)
    analyst = signed_in_as(UserFactory(is_analyst=True))
    text = text_of(analyst.get(reverse("trial", args=[trial.pk])))
    assert "“Home report” saved 10.0%" in text
    assert "100 homes were drawn" in text
    assert not any(word in text for word in [*TOWN, "Roll it out"])
    assert "Home reports by post" in text_of(analyst.get(reverse("trials")))
    arms = write(
        "arms.csv", "meter,arm", *(f"{m},{'r' if m in first else 'control'}" for m in TOWN)
    )
    elsewhere = command(
        "trial_report", arms, "--start", "2025-03-01", "--end", "2025-03-29", "--json"
    )
    results = analyst.get(f"/api/v1/trials/{trial.pk}/").json()["results"]
    assert results["overall"]["Home report"]["kwh"] == pytest.approx(
        json.loads(elsewhere)["r"]["kwh"],
        rel=2.5 / 80,  # half a step of five homes
    )


def test_withdrawn_and_erased_meters_drop_out_of_the_trial(merge):
    store_days(TOWN, days=DAYS)
    users = [house(HouseholdFactory(), meter).household.user for meter in ("m00", "m01")]
    merge(*POSTED)
    store_days(TOWN, last_day=date(2025, 3, 31), days=31)
    own = ZipFile(io.BytesIO(download.response(users[0], now=NOW).getvalue()))
    assert "Home reports by post,2025-03-01,m00," in own.read("report_trials.csv").decode()
    withdraw(users[0])
    privacy.erase_account(users[1], now=timezone.now())
    score(Trial.objects.get(), now=NOW)
    report = Trial.objects.get().report
    assert (sum(report.assigned), sum(report.measured)) == (98, 98)
    assert not MeterAssignment.objects.filter(meter__identifier="m01").exists()


def test_no_meter_can_be_had_by_subtracting_results(merge):
    store_days(TOWN, days=DAYS)
    mailed = list(merge(*POSTED))
    users = [house(HouseholdFactory(), meter).household.user for meter in mailed[:5]]
    march = {name: kwh * (0.9 if name in mailed else 1) for name, kwh in TOWN.items()}
    store_days(march, last_day=date(2025, 3, 31), days=31)

    def scored():
        score(Trial.objects.get(), now=NOW)
        return Trial.objects.get().report

    first = scored()
    totals = [each[1].total for each in (first.overall, first.by_week[0])]
    assert [round(9 * -each.kwh, -1) for each in totals] == [20_000, 5000]  # the arm's use
    withdraw(users[0])
    privacy.erase_account(users[1], now=timezone.now())
    store_days({mailed[-1]: 30}, last_day=date(2025, 3, 9), days=1)
    withdraw(users[2])
    assert scored() == first
    withdraw(users[3])
    assert scored().measured == [20, 76]


def test_blank_weeks_have_a_reason(merge):
    town = dict(list(TOWN.items())[:30])
    store_days(town, days=DAYS)
    merge(*POSTED)
    gappy = {"m00": [5] * 9 + [None] * 2 + [5] * 20}
    store_days(town | gappy, last_day=date(2025, 3, 31), days=31)
    score(trial := Trial.objects.get(), now=NOW)
    page = signed_in_as(UserFactory(is_analyst=True)).get(reverse("trial", args=[trial.pk]))
    assert "Some weeks have no figure. A week needs 15 homes" in text_of(page)


def test_the_control_gets_reports_only_once_its_trial_is_stopped_or_over(merge):
    store_days(TOWN, days=DAYS)
    merge()
    with pytest.raises(CommandError, match="The control is held back until"):
        merge("--hold-back", 0)
    design.stop(Trial.objects.get(), now=timezone.now())
    assert len(merge("--hold-back", 0)) == 100
    over = merge(*POSTED)
    assert (len(over), list(merge())) == (80, list(over))
    assert len(merge("--hold-back", 0)) == 100
    assert not Trial.objects.filter(stopped_at=None).exists()


@pytest.mark.parametrize(("meters", "reports"), [(29, 29), (30, 15), (60, 40)])
def test_a_control_is_large_enough_to_score_or_there_is_none(merge, meters, reports):
    store_days(dict(list(TOWN.items())[:meters]), days=DAYS)
    assert (len(merge()), Trial.objects.exists()) == (reports, reports < meters)


def test_the_zip_needs_no_server_and_is_private(command, write, tmp_path):
    store_days({"007": 10, "7": 10}, days=DAYS)
    out, listed = tmp_path / "post" / "reports.zip", write("meters.csv", "meter", "007")
    printed = command(
        "home_reports", "--out", out, "--meters", listed, "--month", "2025-01", "--json"
    )
    assert json.loads(printed) == {
        "month": "2025-01",
        "reports": 1,
        "held_back": 0,
        "left_out": {},
        "trial": None,
    }
    assert ZipFile(out).namelist() == ["reports-001.html", "reports.csv"]
    page = ZipFile(out).read("reports-001.html").decode()
    assert "You used 310 kWh in January 2025" in page
    assert not any(each in page for each in ["/static/", "../vendor", "<script"])
    assert out.stat().st_mode & 0o777 == 0o600


def test_bad_input_is_refused_and_changes_nothing(merge, command, write, order, tmp_path):
    with pytest.raises(CommandError, match="reach the end of no month yet"):
        merge()
    store_days({"a": 10, "dead": 0}, days=DAYS)
    for options, words in [
        (["--month", "2025-03"], "not a month from 2025-01 to 2025-02"),
        (["--posted", "2025-02-28"], "The day of posting must be from 1 Mar 2025"),
        (["--weeks", 0], "--weeks must be from 1 to 52"),
        (["--meters", write("unknown.csv", "meter", "a", "b")], "Unknown meters: 1"),
        (["--meters", write("dead.csv", "meter", "dead")], "No meter gets a report"),
        (["--meters", write("empty.csv", "meter")], "empty.csv"),
        (["--out", tmp_path / "reports.pdf"], "ends in .zip or .csv"),
    ]:
        with pytest.raises(CommandError, match=words):
            merge(*options)
    assert "Unknown meters: 1" in text_of(order(meters="a\nb"))
    assert not any(model.objects.exists() for model in (Disclosure, Mailing, Trial, Invitation))
    assert not list(tmp_path.glob("*reports*"))
    assert Meter.objects.count() == 2


def test_a_participants_sheet_is_in_their_language_and_the_rest_in_the_chosen(client, order, merge):
    choose_for_study("en", ["fr", "de"])
    store_days({"mine": 10, "left": 10, "other": 10}, days=DAYS)
    house(HouseholdFactory(user__language="de"), "mine")
    house(HouseholdFactory(user__language="de"), "left", end=date(2025, 1, 5))
    assert {meter: row["language"] for meter, row in merge().items()} == {
        "left": "en",
        "mine": "de",
        "other": "en",
    }
    assert merge("--language", "fr")["other"]["dates"] == "février 2025"
    with pytest.raises(CommandError, match="'es' is not one of the study's: en, de, fr"):
        merge("--language", "es")
    order(language="fr")
    page = client.get(reverse("print_reports", args=[Mailing.objects.get().pk, 1])).text
    assert re.findall(r'<article[^>]* lang="(..)"', page) == ["fr", "de", "fr"]
    assert "February" not in page
