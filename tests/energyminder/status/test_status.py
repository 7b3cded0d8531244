import logging
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from energyminder.server.logs import ImpersonalFormatter
from jobs import operations as jobs
from jobs.models import Job, Lane
from modeling.fits.tasks import refit_audit
from tests.support import services
from tests.support.pages import text_of


@pytest.fixture
def workers(db):
    for lane in Lane:
        jobs.sign_in(lane, lane, now=timezone.now())


def unwell(client):
    response = client.get("/health/all/", headers={"Host": "a-load-balancer"})
    faults = [name for name, is_well in response.json().items() if not is_well]
    assert response.status_code == (503 if faults else 200)
    return faults


def test_a_silent_worker_shows_everywhere_but_in_the_webs_own_check(
    client, operator, workers, command
):
    assert (unwell(client), command("status").count("ok ")) == ([], 9)
    jobs.sign_in("files", Lane.FILES, now=timezone.now() - timedelta(seconds=31))

    assert (unwell(client), client.get("/health/").json()) == (["lane_files"], {"database": True})
    assert "1 thing needs attention" in text_of(client.get("/operate/status/"))
    with pytest.raises(CommandError, match="Not well: Imports"):
        command("status")


def test_a_job_that_nobody_takes_or_that_fails_shows_until_one_is_done(client, workers, work):
    jobs.enqueue(refit_audit)
    Job.objects.update(created_at=timezone.now() - timedelta(minutes=2))
    assert unwell(client) == ["lane_fits"]
    Job.objects.update(status="failed", finished_at=timezone.now())
    assert unwell(client) == ["jobs"]
    jobs.enqueue(refit_audit)
    work()
    assert unwell(client) == []


@pytest.mark.parametrize(("megabytes", "faults"), [("1024", []), ("4096", ["lane_long"])])
def test_waiting_for_its_turn_is_no_fault(client, workers, settings, megabytes, faults):
    settings.MEMORY_MB = megabytes
    Job.objects.create(key="a", lane=Lane.ANALYSES, status="running")
    Job.objects.create(key="b", lane=Lane.LONG, created_at=timezone.now() - timedelta(minutes=2))
    assert unwell(client) == faults


def test_redis_is_asked(client, workers, settings, service):
    settings.CELERY_BROKER_URL = (redis := service(services.redis())).url
    assert unwell(client) == []
    redis.stop()
    assert unwell(client) == ["redis"]


def test_the_log_names_pages_and_places_but_no_person(client, db, caplog, monkeypatch):
    def leak(code):
        raise KeyError(code) from ValueError(code)

    monkeypatch.setattr("meters.invitations.codes.normalise", leak)
    caplog.set_level(logging.INFO, "energyminder")
    caplog.handler.setFormatter(ImpersonalFormatter())
    client.raise_request_exception = False

    client.get("/join/K7M2XP4RT/?who=K7M2XP4RT")

    assert "K7M2XP4RT" not in caplog.text
    for kept in [
        "GET join 500",
        "GET join was refused or failed",
        "in leak",
        "ValueError",
        "KeyError",
    ]:
        assert kept in caplog.text
