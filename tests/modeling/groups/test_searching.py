import json
from datetime import date
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from django.core.management import CommandError

from households.models import Household
from meters.models import MeterDay
from modeling.models import Grouping
from modeling.surveys.operations import store_answers
from questions.models import Kind
from tests.support.factories import NOW, QuestionFactory, store_days
from tests.support.pages import text_of
from tests.support.planted_groups import answers_of

pytestmark = pytest.mark.usefixtures("no_seeds")


def settle(days_of_a, days_of_b):
    """Store two groups of homes with two people each, and each group's daily kWh."""
    answers, truth = answers_of([41, 30], questions=20, filled=0.8)
    for key in answers:
        QuestionFactory(key=key)
    QuestionFactory(key="size", kind=Kind.NUMBER, text="How many people live in your home?")
    days = [(days_of_a, days_of_b)[group] for group in truth]
    store_days(dict(zip(answers.index, days, strict=True)), days=len(days_of_a))
    store_answers(answers.assign(size=2.0), now=NOW)


@pytest.fixture
def town():
    settle([10] * 28, [20] * 21 + [None] * 7)
    Household.objects.filter(survey_id="h0").update(consented_at=None)


def test_the_page_starts_a_search_and_shows_its_groups(town, client, analyst, work):
    assert client.get("/groups/").context["form"]["people"].value() is not None
    assert "Looking for groups" in text_of(client.post("/groups/", {"seed": 0}, follow=True))
    assert "under way already" in text_of(client.post("/groups/", {"seed": 0}))
    work()
    page = text_of(client.get("/groups/"))
    assert "The homes fall into 2 groups" in page
    assert "Group A Homes 40 kWh in 30 days 300 Found again 100%" in page
    results, checks = page.split("How the search was checked")
    for term in ("silhouette", "Rand index", "elbow", "t-SNE", "PCA"):
        assert (term in results, term in checks) == (False, True)
    assert "predict a home's usage" in page
    assert "Usage is not adjusted for season. That takes 15 homes" in page


def test_the_command_the_api_and_the_export_agree_and_no_reading_is_made_up(
    town, command, api, analyst, tmp_path
):
    days = MeterDay.objects.count()
    found = json.loads(command("find_groups", "--json"))
    assert (found["verdict"], found["people"], MeterDay.objects.count()) == ("found", "size", days)
    assert found["groups"][0]["usage"]["per_person"] == 150
    assert api(analyst).get(f"/api/v1/groupings/{found['id']}/").json()["summary"] == found

    command("export", "--out", tmp_path / "study.zip")
    archive = ZipFile(tmp_path / "study.zip")
    assert json.loads(archive.read("results/groups.json")) == [found]
    groups = pd.read_csv(archive.open("groups.csv"))
    assert groups.group.value_counts().to_dict() == {"A": 40, "B": 30}
    assert np.isin(groups.household, pd.read_csv(archive.open("answers.csv")).household).all()


def test_usage_per_person_is_adjusted_by_the_past_year(command, client, analyst):
    settle([10] * 365, [10] * 292 + [30] * 73)
    store_days({"h0": 1e7}, last_day=date(2024, 6, 1), days=1)  # a fault, long ago
    found = json.loads(command("find_groups", "--json"))
    assert found["season"] == "past_year"
    usages = [group["usage"] for group in found["groups"]]
    assert [(each["kwh_30d"], each["adjusted_kwh_30d"], each["per_person"]) for each in usages] == [
        (300, 300, 150),
        (781, 420, 210),
    ]
    page = text_of(client.get("/groups/"))
    assert "for 30 average days of the study's past year" in page
    assert "kWh in 30 days 781 Adjusted for season 420 Per person 210" in page


def test_a_search_from_before_seasons_still_opens(town, command, client, analyst):
    command("find_groups")
    results = Grouping.objects.get().results
    del results["season"]
    for group in results["groups"]:
        del group["usage"]["adjusted_kwh_30d"]
    Grouping.objects.update(results=results)
    assert "not adjusted for season in this search" in text_of(client.get("/groups/"))


def test_an_empty_study_says_why_it_has_no_groups(command, client, analyst):
    assert command("find_groups").startswith("Too few answers to look for groups.")
    assert "It takes three questions" in text_of(client.get("/groups/"))
    with pytest.raises(CommandError, match="no open question for a number has the key 'nobody'"):
        command("find_groups", "--people", "nobody")


def test_the_api_starts_a_search(api, analyst):
    response = api(analyst).post("/api/v1/groupings/", {"seed": 7})
    assert (response.status_code, response.json()["status"]) == (201, "queued")
    assert Grouping.objects.get().seed == 7
