import json
from datetime import timedelta

import numpy as np
import pytest
from django.core.management import CommandError
from django.urls import reverse
from django.utils import timezone
from sklearn.ensemble import RandomForestClassifier

from audits.day.queries import day_of
from households.models import Household
from jobs.models import Job
from jobs.operations import enqueue_if_due
from modeling.models import ComparedQuestion, Guess, ModelComparison, Pattern, ServingNetwork
from modeling.networks.tasks import train_serving_networks
from modeling.patterns import fitting, staleness
from modeling.surveys.operations import store_answers
from questions.models import Question
from tests.support import planted_days
from tests.support.factories import LAST_DAY, NOW
from tests.support.pages import text_of

pytestmark = pytest.mark.usefixtures("no_seeds", "open_study")

SETTINGS = {"keys": ["cooks"], "ensemble_size": 1, "epochs": 1, "seed": 0}


@pytest.fixture
def town(neural, monkeypatch):
    """Forty homes, with a small stand-in for InceptionTime and few samples for the explainers."""
    from modeling.methods.networks import classifiers

    monkeypatch.setattr(classifiers, "inception_time", classifiers.cnn)
    monkeypatch.setattr("modeling.methods.patterns.forest.TREES", 31)
    monkeypatch.setattr("modeling.methods.patterns.explainers.LIME_SAMPLES", 20)
    monkeypatch.setattr("modeling.methods.patterns.networks.SHAP_BASELINES", 2)
    monkeypatch.setattr("modeling.methods.patterns.comparing.ASSESSED_PER_CLASS", 8)
    planted_days.load(homes=40)


@pytest.fixture
def blind_forest(monkeypatch):
    def stump(seed):
        return RandomForestClassifier(min_samples_leaf=1000, warm_start=True, random_state=seed)

    monkeypatch.setattr("modeling.methods.patterns.forest._forest", stump)


def test_the_command_adds_each_models_auc_and_the_page_and_api_have_the_tables(
    town, command, client, analyst, monkeypatch
):
    monkeypatch.setattr("modeling.networks.training.newest_curves", None)  # the refit lends them
    monkeypatch.setattr("modeling.methods.patterns.comparing.Learner", None)
    options = ["--compare", "--question", "cooks", "--epochs", 1, "--json"]
    cooks, cat = json.loads(command("fit_patterns", *options))
    assert (cooks["auc"], cooks["models"]["forest"], cooks["models"]["cnn"]) == (1, 1, 1)
    assert cat["models"] == {"forest": cat["auc"], "cnn": None, "inception_time": None}

    text = text_of(client.get(reverse("networks")))
    assert "40 homes, of which 50% said yes, with 80 weeks" in text
    assert "CNN Not clearly different from the forest 1.00 1.00 to 1.00" in text
    assert ("SHAP CNN" in text, "LIME Random forest" in text, "serve" in text) == (
        True,
        True,
        False,
    )
    (found,) = client.get("/api/v1/patterns/networks/").json()
    assert [each["model"] for each in found["models"]] == ["forest", "cnn", "inception_time"]
    best = found["models"][1]["explainers"][0]
    assert 1 < best["intervals"]["faithfulness"][0] < best["faithfulness"]

    url = reverse("choose_model", args=[Question.objects.get(key="cooks").pk])
    refused = client.post(url, {"model": "cnn"}, follow=True)
    assert "only if it is clearly better" in text_of(refused)
    assert not ServingNetwork.objects.exists()


def test_a_better_network_serves_until_it_falls_behind(town, blind_forest, client, analyst, work):
    def train_if_due(days_later=0):
        enqueue_if_due(train_serving_networks, now=timezone.now() + timedelta(days_later))
        queued = Job.objects.filter(status="queued").count()
        work()
        return queued

    question, cook = Question.objects.get(key="cooks"), Household.objects.get(survey_id="h1")
    Question.objects.filter(pk=question.pk).update(may_be_guessed=True)
    fitting.refit()
    assert day_of(cook).lack == "no_model"
    client.post(reverse("networks"), SETTINGS)
    work()
    assert "Let CNN serve" in text_of(client.get(reverse("networks")))
    client.post(reverse("choose_model", args=[question.pk]), {"model": "cnn"})
    assert (train_if_due(), train_if_due(8)) == (1, 0)
    (insight,) = day_of(cook).insights
    assert (insight.says_yes, 36 in insight.half_hours) == (True, True)  # 18:00

    # New days refit the forest alone, and a home whose readings were replaced loses its guess.
    kwh, answers = planted_days.town(homes=40)
    later = dict(zip(answers.index, kwh[:, :3] * 2, strict=True))
    planted_days.store_curves(later, last_day=LAST_DAY + timedelta(3), days=3)
    planted_days.store_curves({"h3": np.full(48, 0.2)})
    fitting.refit()
    assert train_if_due() == 0
    assert day_of(cook).insights[0].guess.score == insight.guess.score
    assert Guess.objects.get(network_last_day=None).household.survey_id == "h3"
    assert "CNN serves" in text_of(client.get(reverse("patterns")))

    store_answers(answers[["cat"]].rename(columns={"cat": "cooks"}), now=timezone.now())
    ServingNetwork.objects.update(trained_at=timezone.now() - timedelta(8))
    assert train_if_due() == 1
    assert "so the forest serves again" in text_of(client.get(reverse("networks")))
    assert (day_of(cook).lack, staleness.is_due(now=NOW)) == ("no_model", False)


def test_a_comparison_runs_alone_and_can_be_cancelled(town, client, analyst, work):
    fitting.refit()
    client.post(reverse("networks"), SETTINGS)
    assert "Cancel" in text_of(client.post(reverse("networks"), SETTINGS))
    client.post(reverse("cancel_comparison", args=[ModelComparison.objects.get().pk]))
    work()
    assert "was cancelled" in text_of(client.get(reverse("networks")))
    assert not ComparedQuestion.objects.exists()


def test_without_the_extra_the_forest_works_and_the_page_says_how_to_add_it(
    without_neural, command, client, analyst
):
    planted_days.pattern_for(Question.objects.create(key="cooks", text="Cook?", kind="yes_no"))
    page = client.post(reverse("networks"), SETTINGS)
    assert "make neural" in text_of(page)
    with pytest.raises(CommandError, match="make neural"):
        command("fit_patterns", "--compare")
    assert (ModelComparison.objects.count(), Pattern.objects.count()) == (0, 1)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--epochs", 3], "need --compare"),
        (["--compare", "--epochs", 0], "--epochs must be from 1 to 100"),
        (["--compare", "--ensemble-size", 6], "--ensemble-size must be from 1 to 5"),
        (["--compare", "--question", "nothing"], "has the key 'nothing'"),
    ],
)
def test_bad_options_are_refused(neural, command, options, words):
    with pytest.raises(CommandError, match=words):
        command("fit_patterns", *options)
