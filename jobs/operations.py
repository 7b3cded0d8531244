"""Queueing, claiming and ending jobs. Each is a conditional UPDATE, so workers can race."""

import uuid
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet

from jobs.models import UNFINISHED, Job, JobRecord, Lane, Status, Worker
from jobs.registry import JobKind, Rest

SECONDS_BETWEEN_SIGNS_OF_LIFE = 10
LOST_AFTER = timedelta(seconds=30)
REST_AFTER_FAILURE = Rest(at_least=timedelta(minutes=5))
KEPT_FOR = timedelta(days=7)


def has_broker() -> bool:
    return not settings.CELERY_BROKER_URL.startswith("memory")


def enqueue(kind: JobKind, *, key: str = "", **arguments: Any) -> Job:
    """Queue a job, or return the unfinished one with the same key."""
    job, is_new = Job.objects.filter(status__in=UNFINISHED).get_or_create(
        key=key or kind.name,
        defaults={"kind": kind.name, "lane": kind.lane, "arguments": arguments},
    )
    if is_new:
        _send_on_commit(job)
    return job


@transaction.atomic
def enqueue_for(kind: JobKind, record: JobRecord, **options: Any) -> None:
    """Save a new record with a job of its own, which is called with the record's `pk`."""
    key = f"{kind.name}-{uuid.uuid4().hex}"
    record.job = job = Job.objects.create(kind=kind.name, key=key, lane=kind.lane, **options)
    record.save()
    job.arguments = {"pk": record.pk}
    job.save()
    _send_on_commit(job)


def enqueue_if_due(kind: JobKind, *, now: datetime) -> None:
    """Queue a scheduled job if its condition holds and it has rested since its last run."""
    if not kind.schedule or not kind.schedule.when(now):
        return
    ended = Job.objects.filter(kind=kind.name).exclude(finished_at=None)
    if (last := ended.order_by("pk").last()) and last.finished_at:
        rest = kind.schedule.rest if last.status == Status.DONE else REST_AFTER_FAILURE
        if now < rest.ends(last.started_at or last.finished_at, last.finished_at):
            return
    enqueue(kind)


def claim(job_id: int, *, worker: str, now: datetime) -> Job | None:
    """Take a queued job, or return None if another worker has it or it is not next in line."""
    if not Job.objects.ready().filter(pk=job_id).exists():
        return None
    claimed = Job.objects.filter(pk=job_id, status=Status.QUEUED).update(
        status=Status.RUNNING,
        worker=worker,
        started_at=now,
        heartbeat_at=now,
        attempts=F("attempts") + 1,
    )
    return Job.objects.get(pk=job_id) if claimed else None


def heartbeat(job: Job, *, now: datetime) -> None:
    if (running := _running(job.worker).filter(pk=job.pk)).exists():
        running.update(heartbeat_at=now)


def sign_in(worker: str, lane: Lane, *, now: datetime) -> None:
    """Record that a worker is alive, for the status page."""
    if not Worker.objects.filter(name=worker).update(seen_at=now):
        Worker.objects.create(name=worker, lane=lane, seen_at=now)


def record_progress(job: Job, share: float) -> bool:
    """Store the share that is done. Return False if the job was cancelled or taken away."""
    mine = _running(job.worker).filter(pk=job.pk, cancel_requested=False)
    return bool(mine.update(progress=share))


def finish(job: Job, status: Status, *, now: datetime) -> None:
    _running(job.worker).filter(pk=job.pk).update(status=status, finished_at=now, error="")


def fail(job: Job, error: str, *, now: datetime) -> None:
    _retry_or_give_up(_running(job.worker).filter(pk=job.pk), error, now)


def cancel(job: Job, *, now: datetime) -> None:
    same = Job.objects.filter(pk=job.pk)
    same.filter(status=Status.QUEUED).update(status=Status.CANCELLED, finished_at=now)
    same.filter(status=Status.RUNNING).update(cancel_requested=True)


def sign_off(worker: str) -> None:
    """Queue a stopping worker's job again. That is not the job's fault, so it costs no attempt."""
    _running(worker).update(status=Status.QUEUED, progress=0, attempts=F("attempts") - 1)
    Worker.objects.filter(name=worker).delete()


def recover_lost(*, now: datetime) -> None:
    """Retry or fail the running jobs whose heartbeat has stopped."""
    lost = Job.objects.filter(status=Status.RUNNING, heartbeat_at__lt=now - LOST_AFTER)
    if lost.exists():
        _retry_or_give_up(lost, "The worker stopped.", now)


def forget_old(*, now: datetime) -> None:
    """Delete dead workers, and old jobs that no record points to."""
    unrecorded = {relation.name: None for relation in Job._meta.related_objects}
    Job.objects.filter(finished_at__lt=now - KEPT_FOR, **unrecorded).delete()
    Worker.objects.filter(seen_at__lt=now - LOST_AFTER).delete()


def _send_on_commit(job: Job) -> None:
    if has_broker():
        from jobs import celery  # here, so that a command which sends nothing starts sooner

        transaction.on_commit(lambda: celery.send(job))


def _running(worker: str) -> QuerySet[Job]:
    return Job.objects.filter(status=Status.RUNNING, worker=worker)


def _retry_or_give_up(jobs: QuerySet[Job], error: str, now: datetime) -> None:
    jobs.filter(cancel_requested=True).update(status=Status.CANCELLED, finished_at=now)
    jobs.filter(attempts__lt=F("max_attempts")).update(
        status=Status.QUEUED, progress=0, error=error
    )
    jobs.update(status=Status.FAILED, finished_at=now, error=error)
