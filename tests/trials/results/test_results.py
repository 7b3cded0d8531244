import json
from datetime import timedelta
from importlib import import_module
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.utils import timezone

from households.models import Household
from tests.support import planted_days
from tests.support.factories import LAST_DAY, NOW, HouseholdFactory, house, store_days
from tests.support.pages import text_of
from tests.support.planted_groups import challenge, grouping_of, started
from trials.design import operations as design
from trials.messages import operations as message_operations
from trials.models import Delivery, Rollout, Trial
from trials.participation import operations as participation
from trials.results import tasks as result_tasks

START = LAST_DAY - timedelta(13)


@pytest.fixture
def trial(db):
    """Two weeks in which the challenge saves a fifth in group B, and nothing in group A."""
    rng = np.random.default_rng(0)
    kwh = rng.lognormal(2, 0.4, (64, 1)) * rng.lognormal(0, 0.1, (64, 42))
    store_days({f"m{n}": row[:28] for n, row in enumerate(kwh)}, last_day=START - timedelta(1))
    homes = [house(HouseholdFactory(), f"m{n}").household for n in range(64)]
    grouping_of(homes[:32], homes[32:])
    trial = started(challenge(name="=Challenge"), start=START, weeks=2)
    saves = [each.arm.position and each.group for each in trial.assignments.order_by("household")]
    store_days({f"m{n}": row[28:] * (1 - 0.2 * saves[n]) for n, row in enumerate(kwh)}, days=14)
    return trial


def scored(trial):
    result_tasks.score(trial, now=NOW)
    return Trial.objects.get(pk=trial.pk)


def test_the_page_the_api_the_export_and_the_command_tell_one_story(
    trial, client, api, analyst, command, write, tmp_path
):
    leaver = trial.assignments.filter(arm__position=1).first().household
    participation.leave(leaver, trial, now=NOW)
    report = scored(trial).report
    assert report.measured == [32, 32]
    assert report.by_group[1][1].total.percent == pytest.approx(-20, abs=2)

    page = text_of(client.get(f"/trials/{trial.pk}/"))
    best = report.recommendations[0].effect.total
    assert f"“=Challenge” saved {-best.percent:.1f}%, or {-best.kwh:,.0f} kWh" in page
    assert "Group A: we cannot yet tell" in page
    assert f"Group B: =Challenge · Portal −{-report.by_group[1][1].total.percent:.1f}%" in page
    found = api(analyst).get(f"/api/v1/trials/{trial.pk}/").json()
    assert (found["status"], found["arms"][1]["left"]) == ("finished", 1)
    assert found["results"]["recommendations"][-1]["group"] == "B"

    command("export", "--out", tmp_path / "study.zip")
    archive = ZipFile(tmp_path / "study.zip")
    assert json.loads(archive.read("results/trials.json")) == [found]
    rows = pd.read_csv(archive.open("assignments.csv"))
    assert rows.groupby(["arm", "group"]).size().to_dict() == {
        (arm, group): 16 for arm in ("'=Challenge", "Control") for group in "AB"
    }
    assert rows.left_on.dropna().tolist() == ["2025-03-01"]

    pairs = trial.assignments.values_list("household__occupancies__meter__identifier", "arm__name")
    arms = write("arms.csv", "meter,arm", *map(",".join, pairs))
    elsewhere = json.loads(
        command("trial_report", arms, "--start", START, "--end", NOW.date(), "--json")
    )
    assert elsewhere["=Challenge"] == pytest.approx(found["results"]["overall"]["=Challenge"])


def test_results_stored_for_the_typical_home_keep_that_name_until_totals_follow(
    trial, client, api, analyst
):
    old = {"effect": -10.5, "low": -12.8, "high": -8.2, "p": 0.001, "homes": 32}
    results = {"days": 14, "assigned": [32, 32], "measured": [32, 32], "overall": {"1": old}}
    results |= {"by_week": [{"1": old}], "by_group": {"0": {"1": old}}, "successes": []}
    results |= {"by_channel": {"portal": old}, "is_final": True, "comparisons": 2}
    results["recommendations"] = [{"group": None, "arm": 1, "effect": old, "corrected_p": 0.002}]
    promise = {"detectable": 4.2, "detectable_in_a_group": None, "homes_for_usual_saving": 300}
    scored(trial)
    Trial.objects.update(results=results, preview={"homes": 64, "measurable": 64} | promise)
    import_module("trials.migrations.0003_totals").rename_figures(apps, None)

    found = api(analyst).get(f"/api/v1/trials/{trial.pk}/").json()
    effect = found["results"]["overall"]["=Challenge"]
    assert (effect["effect"], effect["kwh"], effect["typical"]) == (None, None, -10.5)
    assert found["results"]["recommendations"] == []
    assert found["results"]["typical_recommendations"][0]["effect"] == effect
    assert (found["outlook"]["detectable"], found["outlook"]["typical"]) == (None, promise)
    page = text_of(client.get(f"/trials/{trial.pk}/"))
    assert page.count("10.5%") == page.count("typical home −10.5%") == 3
    assert "Roll it out" not in page
    assert list(result_tasks.outdated(now=NOW + timedelta(hours=1))) == [trial]


def test_a_home_that_signed_itself_up_counts_once_it_is_admitted(db, command, tmp_path):
    home = HouseholdFactory(admitted_at=None)
    planted_days.store_curves({"own": [0.5] * 24}, days=28, owner=home)
    trial = started(start=START, weeks=2)
    assert sum(scored(trial).report.measured) == 0
    command("export", "--out", tmp_path / "study.zip")
    archive = ZipFile(tmp_path / "study.zip")
    homes = pd.read_csv(archive.open("households.csv"))
    assert homes[["household", "admitted"]].to_numpy().tolist() == [[home.pseudonym, "no"]]
    Household.objects.update(admitted_at=NOW)
    assert sum(scored(trial).report.measured) == 1


def test_a_home_that_withdraws_from_the_study_leaves_the_results(trial):
    scored(trial)
    later = NOW + timedelta(hours=1)
    assert not result_tasks.outdated(now=later).exists()
    Household.objects.filter(pk=trial.assignments.first().household_id).update(consented_at=None)
    assert list(result_tasks.outdated(now=later)) == [trial]
    assert sum(scored(trial).report.assigned) == 63


def test_only_a_saving_can_be_rolled_out_and_it_reaches_its_whole_group(trial, client, analyst):
    with pytest.raises(ValidationError, match="not been shown to save"):
        design.roll_out(scored(trial), 0, 1, by=analyst, now=NOW)
    group = [each.household for each in trial.assignments.filter(group=1)]
    participation.leave(group[0], trial, now=NOW)

    url, wish = f"/trials/{trial.pk}/act/", {"action": "roll_out", "group": 1, "arm": 1}
    assert "Rolled out until" in text_of(client.post(url, wish, follow=True))
    assert "in a rollout already" in text_of(client.post(url, wish, follow=True))
    tomorrow = timezone.now() + timedelta(1)
    for _ in range(2):
        message_operations.deliver(now=tomorrow)
    assert [each.household for each in Delivery.objects.order_by("household")] == group[1:]
    assert participation.trials_of(group[1], now=tomorrow) == [trial]

    client.post(url, {"action": "stop_rollout", "rollout": Rollout.objects.get().pk})
    assert not message_operations.is_due(now=tomorrow + timedelta(7))
    client.post(url, wish)
    assert [message_operations.is_due(now=tomorrow + timedelta(days)) for days in (0, 7)] == [
        False,
        True,
    ]


@pytest.mark.parametrize("homes", [0, 3])
def test_a_trial_without_readings_says_that_it_is_too_early(client, analyst, homes):
    HouseholdFactory.create_batch(homes)
    assert "It is too early to tell" in text_of(client.get(f"/trials/{scored(started()).pk}/"))
