"""Celery's three tasks, and the job table's own clean-ups."""

import threading
import time
from dataclasses import dataclass, field
from datetime import datetime

from django.utils import timezone

from jobs import operations, registry, running
from jobs.celery import app


@dataclass
class Desk:
    """A message and a poll arrive in different threads, and a worker runs one job at a time."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    used_at: float = field(default_factory=time.monotonic)


desk = Desk()


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    with desk.lock:
        if job := operations.claim(job_id, worker=running.THIS_WORKER, now=timezone.now()):
            running.execute(job)
            desk.used_at = time.monotonic()


@app.task(name="watch")
def watch(kind: str) -> None:
    operations.enqueue_if_due(registry.kinds()[kind], now=timezone.now())


@app.task(name="run_chore")
def run_chore(name: str) -> None:
    _, run = registry.chores()[name]
    run(timezone.now())


@registry.periodic(every=10)
def recover_lost_jobs(now: datetime) -> None:
    operations.recover_lost(now=now)


@registry.periodic(every=3600)
def forget_old_jobs(now: datetime) -> None:
    operations.forget_old(now=now)
