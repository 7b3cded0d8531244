import io
import re
from datetime import timedelta
from random import Random
from zipfile import ZipFile

import pytest
from django.utils import timezone

from audits.experiments import operations, queries, responses
from audits.models import ChoiceTask, MemoryTask, Respondent
from energyminder.privacy import download
from households.models import Study
from tests.support.factories import NOW
from tests.support.pages import text_of

PAGE = "/day/examples/"
INVITATION = "Help us make our charts clearer."
ANSWERS = {"use": "true", "guess": "false", "explanation": "unknown"}
ANSWERS |= {"effort": 7, "understanding": 2}


@pytest.fixture
def first_task(experiment, household):
    operations.accept(experiment, household, rng=Random(4), now=NOW)
    return MemoryTask.objects.get(position=1)


def step_of(client):
    return re.search(r'name="step" value="(.*?)"', client.get(PAGE).text)[1]


def send(client, **fields):
    return client.post(PAGE, {"step": step_of(client), **fields})


def test_a_home_without_readings_does_every_task_and_the_server_takes_the_times(
    client, household, experiment, monkeypatch
):
    clock = [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: clock[0])
    assert INVITATION in text_of(client.get("/usage/"))
    send(client)
    for _ in range(4):
        assert "Simulated" in text_of(client.get(PAGE))
        clock[0] += timedelta(seconds=20)
        send(client)  # after a reload, which does not start the clock again
        clock[0] += timedelta(seconds=12.5)
        send(client, **ANSWERS)
    assert "go on where you left off" in text_of(client.get("/usage/"))
    for chosen in ["first", "second", "neither", "first", "first"]:
        assert not queries.finished()
        send(client, chosen=chosen)

    assert "That was all" in text_of(client.get(PAGE))
    assert INVITATION not in text_of(client.get("/usage/"))
    tasks = responses.memory_rows(queries.finished())
    measures = ["reading_seconds", "answer_seconds", "dont_know", "effort", "understanding"]
    assert tasks[measures].to_numpy().tolist() == [[20, 12.5, 1, 7, 2]] * 4
    truths = [[each["is_true"] for each in statements] for statements in tasks.statements]
    assert tasks.right.tolist() == [use + (not guess) for use, guess, _ in truths]
    chosen = responses.choice_rows(queries.finished()).chosen.tolist()
    assert chosen == [1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0]


def test_a_hidden_view_is_gone_and_the_page_is_the_same_whatever_is_true(client, first_task):
    def source():
        return re.sub(r'(csrfmiddlewaretoken" value=)"\w+"', r"\1", client.get(PAGE).text)

    reading, step = client.get(PAGE), step_of(client)
    assert "looks like homes that" in reading.text
    assert "no-store" in reading["Cache-Control"]
    client.post(PAGE, {"step": step})
    assert "looks like homes that" not in client.post(PAGE, {"step": step}, follow=True).text

    before = source()
    turned = [each | {"is_true": not each["is_true"]} for each in first_task.statements]
    MemoryTask.objects.update(statements=turned, example={})
    assert source() == before


def test_a_download_has_the_statements_only_once_they_are_answered(client, household, first_task):
    def downloaded():
        archive = ZipFile(io.BytesIO(download.response(household.user, now=NOW).getvalue()))
        return archive.read("experiment_memory_tasks.csv").decode()

    statement = responses.statements_of(first_task)[1].text
    send(client)
    assert not re.search("true|false|high|guess", downloaded())
    send(client, **ANSWERS)
    assert statement in downloaded()


def test_forms_that_are_early_late_or_incomplete_change_nothing(client, first_task):
    client.post(PAGE, {"step": f"reading {first_task.pk}"})  # before it was ever shown
    client.post(PAGE, {"step": f"recalling {first_task.pk}", **ANSWERS})
    client.post(PAGE, {"step": f"choosing {ChoiceTask.objects.first().pk}", "chosen": "first"})
    assert not MemoryTask.objects.exclude(shown_at=None, hidden_at=None, answered_at=None)
    assert not ChoiceTask.objects.exclude(chosen="")

    send(client)
    assert "Select a valid choice" in text_of(send(client, **ANSWERS | {"effort": 8}))
    send(client, **ANSWERS)
    client.post(PAGE, {"step": f"recalling {first_task.pk}", **ANSWERS, "effort": 1})
    assert list(MemoryTask.objects.exclude(effort=None).values_list("effort")) == [(7,)]


@pytest.mark.parametrize("has_begun", [False, True])
def test_declining_ends_the_invitation_until_the_next_experiment(
    client, household, experiment, has_begun
):
    if has_begun:
        send(client)
    assert "Have a look" not in text_of(client.post(f"{PAGE}decline/", follow=True))
    assert "no examples for you" in text_of(client.post(PAGE, {"step": "start"}))
    assert queries.turnout(experiment) == {"finished": 0, "unfinished": 0, "declined": 1}

    operations.end(experiment, now=NOW)
    operations.start(by=None, now=NOW)
    assert step_of(client) == "start"


def test_an_experiment_that_has_ended_takes_no_more_answers(client, experiment, first_task):
    step = step_of(client)
    operations.end(experiment, now=NOW)
    assert "that round has ended" in text_of(client.post(PAGE, {"step": step}))
    assert not MemoryTask.objects.exclude(hidden_at=None)


def test_a_closed_study_neither_invites_nor_stores(client, household, experiment):
    Study.objects.update_or_create(pk=1, defaults={"closed_at": NOW})
    assert INVITATION not in text_of(client.get("/usage/"))
    assert client.post(PAGE, {"step": "start"}).status_code == 403
    assert client.post(f"{PAGE}decline/").status_code == 403
    assert not Respondent.objects.exists()
