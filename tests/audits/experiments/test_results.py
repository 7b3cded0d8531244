import csv
import io
import json
from random import Random
from zipfile import ZipFile

import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.test import Client
from django.utils import timezone

from audits.experiments import operations, queries
from audits.experiments.tasks import score_experiments
from audits.models import ChoiceTask, Experiment, MemoryTask
from energyminder.demo.experiments import take_part
from energyminder.privacy import operations as privacy
from energyminder.privacy import retention
from energyminder.setup import operations as setup
from households.models import Household, Study
from households.queries import current_study
from tests.support import planted_groups
from tests.support.factories import NOW, HouseholdFactory
from tests.support.pages import text_of
from trials.models import Assignment, Page, Rollout


def finish(experiment, people, seed=1, **fields):
    homes = HouseholdFactory.create_batch(people, user=None, **fields)
    take_part(experiment, homes, Random(seed))
    return homes


def scored(experiment):
    score_experiments.run(lambda share: None)
    return Experiment.objects.get(pk=experiment.pk).found


def everyone_wants(*views):
    """They choose these views whenever they can, and else neither."""
    tasks = list(ChoiceTask.objects.all())
    for task in tasks:
        wanted = [option["view"] in views for option in task.options] + [True]
        task.chosen = ChoiceTask.Chosen.values[wanted.index(True)]
    ChoiceTask.objects.bulk_update(tasks, ["chosen"])


def test_only_one_experiment_runs_at_a_time(client, analyst):
    assert "Too few people have finished" in text_of(client.post("/experiments/", follow=True))
    assert "running already" in text_of(client.post("/experiments/", follow=True))
    with pytest.raises(IntegrityError):
        Experiment.objects.create(started_at=NOW)


def test_results_need_fifteen_admitted_homes_that_finished(experiment):
    finish(experiment, 14)
    finish(experiment, 3, admitted_at=None)
    finish(experiment, 3, consented_at=None)
    operations.accept(experiment, HouseholdFactory(), rng=Random(1), now=NOW)
    assert scored(experiment).conjoint is None
    assert not queries.outdated()

    finish(experiment, 1)
    found = scored(experiment)
    assert (found.conjoint.people, found.memory) == (15, None)  # some views had fewer


def test_newcomers_count_five_at_a_time(experiment):
    finish(experiment, 30)
    first = scored(experiment)
    finish(experiment, 4, seed=2)
    assert scored(experiment) == first
    finish(experiment, 1, seed=3)
    assert scored(experiment).conjoint.people == 35


def test_a_home_that_withdraws_takes_four_others_out_of_the_results(experiment):
    homes = finish(experiment, 22)
    assert scored(experiment).conjoint.people == 22
    Household.objects.filter(pk=homes[0].pk).update(consented_at=None)
    assert scored(experiment).conjoint.people == 17


def test_a_view_that_one_of_five_newcomers_saw_waits_for_more(experiment):
    finish(experiment, 30)
    before = scored(experiment).memory.regressions[0]
    for place, home in enumerate(finish(experiment, 5, seed=2)):
        tasks = MemoryTask.objects.filter(respondent__household=home)
        stored = list(tasks)
        tasks.delete()
        for task, view in zip(stored, ["bars", "line", "polar", "text"], strict=True):
            task.view = "shap" if (place, view) == (0, "text") else view
            task.save()

    after = scored(experiment).memory.regressions[0]

    assert after.reference_mean == pytest.approx(before.reference_mean)
    assert after.differences[0].estimate.value != pytest.approx(
        before.differences[0].estimate.value
    )


def test_erasure_removes_a_home_from_the_results(experiment):
    finish(experiment, 14)
    take_part(experiment, [leaver := HouseholdFactory()], Random(2))
    assert scored(experiment).conjoint.people == 15
    privacy.erase_account(leaver.user, now=timezone.now())
    assert (MemoryTask.objects.count(), ChoiceTask.objects.count()) == (14 * 4, 14 * 5)
    assert scored(experiment).conjoint is None


def test_a_clear_winner_can_be_adopted_once_the_results_are_final_and_undone(
    client, analyst, experiment
):
    page = f"/experiments/{experiment.pk}/"

    def act(action):
        return text_of(client.post(f"{page}act/", {"action": action}, follow=True))

    finish(experiment, 25)
    everyone_wants("polar")
    scored(experiment)
    assert "no clear and final winner" in act("adopt")
    finish(experiment, 1, seed=2)
    assert "The final results are on their way" in act("end")
    assert "no clear and final winner" in act("adopt")
    assert current_study().day_view == ""

    scored(experiment)
    shown = act("adopt")
    assert "People prefer the view “Polar”" in shown
    assert "always or never chosen" in shown
    assert current_study().day_view == "polar"
    client.post("/experiments/", {"action": "restore"})
    assert current_study().day_view == ""


def test_closing_the_study_ends_it_and_its_results_outlast_the_purge(experiment, work):
    finish(experiment, 25)
    everyone_wants("line")
    setup.close(now=NOW)
    work()
    retention.purge(lambda share: None, now=timezone.now())
    assert not ChoiceTask.objects.exists()
    assert not score_experiments.schedule.when(NOW)
    assert queries.winner(Experiment.objects.get()) == "line"


def test_two_views_that_tie_give_no_winner(client, analyst, experiment):
    finish(experiment, 25)
    everyone_wants("bars", "line")
    operations.end(experiment, now=NOW)
    scored(experiment)
    shown = text_of(client.get(f"/experiments/{experiment.pk}/"))
    assert "Any of these could be the favourite: BarsLine" in shown
    assert "Make it the default" not in shown
    with pytest.raises(ValidationError):
        operations.adopt_winner(Experiment.objects.get())


def test_the_default_gives_way_to_a_trial_of_the_page_and_to_a_rollout(db):
    def views(home):
        client = Client()
        client.force_login(home.user)
        return client.get("/day/").context["views"]

    trial = planted_groups.started(start=timezone.localdate())
    control, arm = trial.arms.all()[:2]
    trial.arms.filter(pk=arm.pk).update(kind="page", page=Page.DAY_TEXT, channel="", text="")
    outside, in_control, in_arm = HouseholdFactory.create_batch(3)
    for home, its_arm in [(in_control, control), (in_arm, arm)]:
        Assignment.objects.create(trial=trial, household=home, arm=its_arm, group=0)
    Study.objects.update_or_create(pk=1, defaults={"day_view": "polar"})

    assert views(outside) == ["polar", "bars", "line"]
    assert (views(in_control), views(in_arm)) == (["bars", "line"], ["text"])
    type(trial).objects.update(stopped_at=NOW)
    assert views(in_control) == ["polar", "bars", "line"]
    Rollout.objects.create(arm=arm, start=timezone.localdate())
    assert views(in_control) == ["text"]


def test_a_home_without_a_guess_is_not_offered_a_default_that_needs_one(client, household):
    Study.objects.update_or_create(pk=1, defaults={"day_view": "shap"})
    assert client.get("/day/").context["views"] == ["bars", "line"]


def test_the_api_the_export_and_the_command_on_its_choices_agree(
    experiment, analyst, api, command, tmp_path
):
    homes = finish(experiment, 25)
    operations.accept(experiment, HouseholdFactory(), rng=Random(1), now=NOW)
    found = scored(experiment)
    command("export", "--out", tmp_path / "study.zip")
    archive = ZipFile(tmp_path / "study.zip")

    served = api(analyst).get(f"/api/v1/experiments/{experiment.pk}/").json()
    assert [served] == json.loads(archive.read("results/experiments.json"))
    assert served["turnout"] == {"finished": 25, "unfinished": 1, "declined": 0}
    tasks = list(csv.DictReader(io.StringIO(archive.read("memory_tasks.csv").decode("utf-8-sig"))))
    assert [row["respondent"] for row in tasks] == sorted(4 * [home.pseudonym for home in homes])
    shap = [int(row["right"]) for row in tasks if row["view"] == "shap"]
    assert served["memory"]["regressions"][2]["reference_mean"] == pytest.approx(
        sum(shap) / len(shap)
    )

    printed = command("conjoint_report", archive.extract("choices.csv", tmp_path), "--json")
    ratios = {(row["attribute"], row["level"]): row["odds_ratio"] for row in json.loads(printed)}
    expected = {(each.attribute, each.name): each.odds_ratio for each in found.conjoint.levels}
    expected["neither", "neither"] = found.conjoint.neither
    assert ratios == pytest.approx({key: ratio.value for key, ratio in expected.items()})
