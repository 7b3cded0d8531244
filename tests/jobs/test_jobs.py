import json
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from redis import Redis

from jobs import operations, queries
from jobs.models import Job, Lane
from jobs.registry import Rest, Schedule, job, kinds
from jobs.tasks import run_job
from jobs.worker import beat_schedule
from tests.support import services
from tests.support.factories import NOW

pytestmark = pytest.mark.django_db


@job("Divide", Lane.LONG, Schedule(every=7, when=lambda now: True, rest=Rest(times=2)))
def divide(progress, by):
    progress(1 / by)


@job("Cancel itself", Lane.LONG)
def cancel_itself(progress):
    operations.cancel(Job.objects.get(), now=NOW)
    progress(0.5)


def state():
    return Job.objects.values_list("status", "attempts").get()


def test_a_job_runs_once_in_its_lane():
    queued = operations.enqueue(divide, by=4)
    assert (queries.next_queued(Lane.LONG), queries.next_queued(Lane.QUICK)) == (queued.pk, None)
    run_job(queued.pk)
    run_job(queued.pk)
    assert (*state(), Job.objects.get().progress) == ("done", 1, 0.25)


def test_a_key_has_one_unfinished_job():
    first = operations.enqueue(divide, by=1)
    assert operations.enqueue(divide, by=1) == first
    assert operations.enqueue(divide, key="other", by=1) != first
    run_job(first.pk)
    assert operations.enqueue(divide, by=1) != first


def test_a_failing_job_gives_up_and_the_schedule_rests():
    failing = operations.enqueue(divide, by=0)
    for _ in range(5):
        run_job(failing.pk)
    operations.enqueue_if_due(divide, now=timezone.now())
    assert (*state(), Job.objects.get().error) == ("failed", 3, "ZeroDivisionError")
    operations.enqueue_if_due(divide, now=timezone.now() + timedelta(minutes=6))
    assert Job.objects.count() == 2


def test_a_running_job_stops_when_cancelled():
    run_job(operations.enqueue(cancel_itself).pk)
    assert state() == ("cancelled", 1)


def test_a_job_is_recovered_only_once_its_heartbeat_stops():
    claimed = operations.claim(operations.enqueue(divide, by=1).pk, worker="a", now=NOW)
    operations.heartbeat(claimed, now=NOW + timedelta(seconds=20))
    operations.recover_lost(now=NOW + timedelta(seconds=45))
    assert state() == ("running", 1)

    operations.recover_lost(now=NOW + timedelta(seconds=51))
    operations.claim(claimed.pk, worker="b", now=NOW)
    operations.finish(claimed, "done", now=NOW)
    assert state() == ("running", 2)


def test_an_orderly_stop_costs_no_attempt():
    operations.claim(operations.enqueue(divide, by=1).pk, worker="a", now=NOW)
    operations.sign_off("a")
    assert state() == ("queued", 0)


def test_a_job_does_not_overtake_a_lost_one_in_its_line():
    first, second, other = (
        Job.objects.create(
            kind="divide", key=str(n), lane=Lane.LONG, line=line, arguments={"by": 1}
        )
        for n, line in enumerate(["feed", "feed", "home"])
    )
    operations.claim(first.pk, worker="killed", now=NOW)
    order = []
    for _ in range(3):
        order.append(queries.next_queued(Lane.LONG))
        run_job(order[-1])
        operations.recover_lost(now=timezone.now())
    assert order == [other.pk, first.pk, second.pk]


@pytest.mark.parametrize(
    ("took", "later", "is_queued"), [(4, 0, True), (30, 59, False), (30, 60, True)]
)
def test_long_work_rests_twice_as_long_as_it_took(took, later, is_queued):
    job = operations.claim(operations.enqueue(divide, by=1).pk, worker="a", now=NOW)
    operations.finish(job, "done", now=(ended := NOW + timedelta(seconds=took)))
    operations.enqueue_if_due(divide, now=ended + timedelta(seconds=later))
    assert Job.objects.filter(status="queued").exists() == is_queued


def test_nothing_that_a_household_waits_for_shares_a_lane_with_an_analysis():
    lane = kinds()["run_analysis"].lane
    sharing = {name for name, kind in kinds().items() if kind.lane == lane}
    networks = {"compare_models", "train_serving_networks", "run_forecast_network"}
    assert sharing == {"run_analysis", "find_groups", "evaluate_savings_list", *networks}


def test_nothing_shares_a_lane_with_the_patterns_refit():
    shipped = [kind for kind in kinds().values() if kind not in (divide, cancel_itself)]
    assert [kind.name for kind in shipped if kind.lane == Lane.LONG] == ["refit_patterns"]


def test_a_backlog_counts_what_runs_and_what_could_start():
    _, second, _ = (operations.enqueue(divide, key=key, by=1) for key in "abc")
    Job.objects.filter(key="a").update(status="running")
    Job.objects.create(key="d", lane=Lane.FILES, line="feed", status="running")
    Job.objects.create(key="e", lane=Lane.FILES, line="feed")
    assert queries.backlogs() == {"long": (second.pk, 3)}


def test_a_message_does_not_let_a_job_overtake_in_its_line():
    first, second = (
        Job.objects.create(kind="divide", key=key, line="feed", arguments={"by": 1}) for key in "ab"
    )
    for job_id in [second.pk, first.pk]:
        run_job(job_id)
    assert list(Job.objects.order_by("pk").values_list("status", flat=True)) == ["done", "queued"]


def test_a_declaration_is_all_that_the_schedule_needs():
    entries = {name: (each["task"], each["schedule"]) for name, each in beat_schedule().items()}
    assert [entries.get(name) for name in ["divide", "recover_lost_jobs", "cancel_itself"]] == [
        ("watch", 7),
        ("run_chore", 10),
        None,
    ]


@pytest.mark.django_db(transaction=True)
def test_a_job_is_sent_when_it_commits_and_waits_in_its_row_if_the_broker_is_down(
    settings, service
):
    settings.CELERY_BROKER_URL = (broker := service(services.redis())).url
    with Redis.from_url(broker.url) as redis:
        with transaction.atomic():
            operations.enqueue(divide, key="undone", by=1)
            transaction.set_rollback(True)
        with transaction.atomic():
            sent = operations.enqueue(divide, by=1)
            assert redis.llen("long") == 0
        operations.enqueue(divide, by=1)
        headers = [json.loads(each)["headers"] for each in redis.lrange("long", 0, -1)]
    assert [(each["task"], each["argsrepr"]) for each in headers] == [("run_job", f"[{sent.pk}]")]

    broker.stop()
    assert operations.enqueue(divide, key="unsent", by=1).status == "queued"
