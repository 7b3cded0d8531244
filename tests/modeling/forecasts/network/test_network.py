"""The network in a study: the command, the job, and what the analyst gets of it."""

import csv
import io
import json
from datetime import date, timedelta
from zipfile import ZipFile

import numpy as np
import pytest
from django.core.management import CommandError
from django.urls import reverse

from common.period import Period
from households.queries import participants
from jobs.models import Job
from modeling.forecasts import queries, reading
from modeling.forecasts.network import operations
from modeling.forecasts.network.summary import Table
from modeling.methods.forecast_network.results import Explainer, Explanation
from modeling.models import NetworkRun
from tests.support.factories import NOW, HouseholdFactory, house, neighbours, store_days
from tests.support.pages import text_of

pytestmark = pytest.mark.django_db

LAST = date(2025, 5, 31)


@pytest.fixture
def quickly(neural, monkeypatch):
    monkeypatch.setattr("modeling.methods.forecast_network.assessment.EXPLAINED", 20)
    monkeypatch.setattr("modeling.methods.forecast_network.explainers.LIME_SAMPLES", 20)
    monkeypatch.setattr("modeling.methods.forecast_network.explainers.PERMUTATIONS", 1)


def home(meter, kwh, days):
    store_days({meter: kwh}, last_day=LAST, days=days)
    house(HouseholdFactory(user=None), meter)


def roof(command, write, days):
    kwh = np.random.default_rng(0).uniform(14, 16, days).round(1)
    period = zip(Period.window_to(LAST, days).days, kwh, strict=True)
    rows = [f"roof,{day},{day + timedelta(1)},{-each}" for day, each in period]
    command("import_readings", write("usage.csv", "meter,start,end,kwh", *rows))
    house(HouseholdFactory(user=None), "roof")


def printed(command, model, days):
    rows = csv.reader(io.StringIO(command("forecast", "--model", model, "--days", days)))
    return {meter: cells for meter, *cells in rows}


def page(client, name="forecasts"):
    return text_of(client.get(reverse(name)))


def train(client):
    return text_of(client.post(reverse("forecast_network"), follow=True))


@pytest.mark.usefixtures("neural")
def test_homes_without_two_weeks_of_days_get_the_model_and_are_counted(command, write, capsys):
    home("a", np.random.default_rng(0).uniform(9, 11, 40).tolist(), 40)
    home("new", 5, 13)
    home("newer", 5, 2)
    command("import_readings", write("b.csv", "meter,start,end,kwh", "b,2025-04-01,2025-06-01,61"))
    house(HouseholdFactory(user=None), "b")

    network = printed(command, "cnn", 3)
    assert queries.backtest() is None  # the network's scores must not pass for the model's
    model = printed(command, "seasonal", 3)

    assert [meter for meter in model if network[meter] != model[meter]] == ["a"]
    kwh, low, high = map(float, network["a"][:3])
    assert low < kwh == pytest.approx(30, abs=1.5)
    assert kwh < high
    assert network["newer"] == [""] * 4
    assert "forecast instead: 2." in capsys.readouterr().err


@pytest.mark.usefixtures("neural")
def test_after_two_weeks_a_roofs_days_are_the_models(command, write, capsys):
    roof(command, write, 30)

    network, model = (
        np.array([float(printed(command, name, days)["roof"][3]) for days in (14, 366)])
        for name in ("cnn", "seasonal")
    )

    assert network[0] == pytest.approx(14 * 15, rel=0.05)
    assert abs(network[0] - model[0]) > 0.1
    assert np.diff(network) == pytest.approx(np.diff(model), abs=0.002)
    assert capsys.readouterr().err == ""


@pytest.mark.usefixtures("neural")
def test_a_home_that_is_not_admitted_teaches_nothing(command, monkeypatch, capsys):
    home("a", 10, 40)
    monkeypatch.setattr(reading, "admitted", participants().none)

    assert printed(command, "cnn", 1)["a"][0] == "10.000"
    assert "forecast instead: 1." in capsys.readouterr().err


@pytest.mark.usefixtures("quickly")
def test_the_analyst_trains_it_and_reads_the_results(client, analyst, api, command, work, tmp_path):
    kwh = np.random.default_rng(0).gamma(20, 0.5, (16, 24)).round(2).tolist()
    neighbours(kwh, last_day=LAST, days=24)
    command("forecast")
    assert "No network has been tested" in page(client, "forecast_network")

    assert "Training the network 0% Waiting for its turn." in train(client)
    assert "being trained already" in train(client)
    work()

    (day,) = api(analyst).get(reverse("v1:forecasts")).json()
    network = day.pop("network")
    assert network["backtest"] == day
    # Of ten days, the first has nothing before it to learn from.
    assert (day["forecasts"], network["own_forecasts"], network["explained"]) == (160, 144, 20)
    errors = {each["method"]: each["error"] for each in [day["model"], *day["rules"]]}
    assert network["error"] < errors["yesterday"]
    for each in network["differences"]:
        assert each["error"] == pytest.approx(network["error"] - errors[each["method"]], abs=0.0015)
    explanations = {each["explainer"]: each for each in network["explanations"]}
    assert list(explanations) == list(Explainer)
    assert (
        explanations["shap"]["remainder"] == explanations["integrated_gradients"]["remainder"] == 0
    )
    table = np.array(explanations["saliency"]["table"])
    assert (table.shape, table[:, 1:4].any()) == ((14, 8), False)  # there is no weather, nor a gap

    row = f"The network {100 * network['error']:.1f} {100 * network['coverage']:.0f}"
    assert row in page(client)
    assert "the model stood in for 16 of them" in page(client)
    assert "The last day: the network is better." in page(client, "forecast_network")
    command("export", "--out", tmp_path / "study.zip")
    exported = json.loads(ZipFile(tmp_path / "study.zip").read("results/forecasts.json"))
    assert exported[0]["network"]["explanations"] == network["explanations"]

    store_days({f"n{number}": 10 for number in range(16)}, last_day=LAST + timedelta(1), days=1)
    command("forecast")
    assert row not in page(client)
    assert "The data has changed since it was trained" in page(client)
    assert row in page(client, "forecast_network")


@pytest.mark.usefixtures("quickly")
def test_a_roof_with_few_days_is_scored_but_not_explained(client, analyst, command, write, work):
    roof(command, write, 40)
    train(client)
    work()

    (found,) = queries.finished_network_run().assessments

    assert (found.backtest.target, found.own_forecasts) == ("export_next_day", 12)
    assert found.explanations == []
    assert "It is not explained" in page(client, "forecast_network")


@pytest.mark.usefixtures("neural")
def test_too_few_days_are_an_outcome_and_only_the_newest_run_is_kept(
    client, analyst, command, work
):
    home("a", 10, 20)
    command("forecast")
    for _time in range(2):
        train(client)
        work()

    assert NetworkRun.objects.get().results == []
    assert "too few daily readings" in page(client)


@pytest.mark.usefixtures("neural")
def test_a_run_can_be_cancelled_before_it_starts_and_under_way(
    client, analyst, command, work, monkeypatch
):
    home("a", 10, 40)
    command("forecast")
    train(client)
    client.post(reverse("cancel_forecast_network"))
    assert "was cancelled" in page(client)

    fit = "modeling.methods.forecast_network.network.Network.fit"
    monkeypatch.setattr(fit, lambda *arguments: operations.cancel(now=NOW))
    train(client)
    work()

    assert [job.status for job in Job.objects.filter(networkrun__isnull=False)] == ["cancelled"] * 2
    assert queries.finished_network_run() is None


@pytest.mark.usefixtures("without_neural")
def test_without_the_extra_everything_says_how_to_add_it(client, analyst, command):
    home("a", 10, 20)
    command("forecast")

    with pytest.raises(CommandError, match="make neural"):
        command("forecast", "--model", "cnn")
    assert "make neural" in page(client)
    assert "Train the network" not in page(client)
    train(client)
    assert not NetworkRun.objects.exists()


def test_a_table_has_the_newest_day_first_and_shades_whatever_it_prints():
    table = np.zeros((14, 8))
    table[-1, :4] = 0.16, -0.04, 0.001, 0.0004

    (back, cells), *_earlier = Table(Explanation(Explainer.SHAP, 1, 1, 0, table.tolist())).rows

    assert back == 1
    assert [(each.points, each.shade) for each in cells[:4]] == [
        (16, 4),
        (-4, -2),
        (0.1, 1),
        (0, 0),
    ]
