"""One lane's worker process. It runs the jobs that Celery brings, and polls for any others.

Only the quick lane's stays. The others leave when idle, which alone gives their memory back.
"""

import logging
import os
import threading
import time
from collections.abc import Callable
from typing import Any

from celery.beat import ScheduleEntry, Scheduler, Service
from celery.signals import task_postrun
from django.db import connection
from django.utils import timezone

from jobs import operations, queries, registry
from jobs.celery import app
from jobs.models import Lane
from jobs.operations import has_broker
from jobs.running import THIS_WORKER
from jobs.tasks import desk, run_job

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_POLLS = 0.5
SECONDS_BETWEEN_POLLS_WITH_A_BROKER = 5
SECONDS_AFTER_A_FAILURE = 3
# Pages come first, then what a household waits for.
NICENESS = {Lane.FILES: 5, Lane.FITS: 10, Lane.EXPORTS: 15, Lane.LONG: 19, Lane.ANALYSES: 19}
# An upload's steps follow each other, as do refits. Other lanes' jobs come alone.
IDLE_SECONDS = {Lane.FILES: 15, Lane.FITS: 15}
IDLE_SECONDS_OTHERWISE = 2

asked_to_leave = threading.Event()


class LocalScheduler(Scheduler):
    """A Celery beat that runs its quick tasks itself, so that the schedule needs no broker."""

    producer: Any = None

    def apply_entry(self, entry: ScheduleEntry, producer: Any = None) -> None:
        app.tasks[str(entry.task)].apply(entry.args)


def work(lane: Lane) -> None:
    """Run the lane's jobs until the process is stopped, or leaves."""

    def poll() -> None:
        while job_id := queries.next_queued(lane):
            run_job(job_id)
            _close_connection()
            time.sleep(SECONDS_BETWEEN_POLLS)  # or a failure would use up its attempts at once

    def sign_in() -> None:
        operations.sign_in(THIS_WORKER, lane, now=timezone.now())

    def leave_if_done() -> None:
        patience = IDLE_SECONDS.get(lane, IDLE_SECONDS_OTHERWISE)
        # With the lock, no job is claimed meanwhile. One that is queued gets a new worker.
        with desk.lock:
            is_idle = time.monotonic() - desk.used_at > patience
            if asked_to_leave.is_set() or (is_idle and not queries.next_queued(lane)):
                stop()

    def schedule() -> None:
        # Every quick worker keeps the schedule, so none is special. Its tasks can run twice.
        Service(app, max_interval=1, scheduler_cls=LocalScheduler).start()

    os.nice(NICENESS.get(lane, 0))
    # A thread that spins while its partner gives way to pages would use up the job's turns.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    task_postrun.connect(_close_connection)
    if lane == Lane.QUICK:
        app.conf.beat_schedule = beat_schedule()
        _keep_doing(sign_in, operations.SECONDS_BETWEEN_SIGNS_OF_LIFE)
        _keep_doing(schedule, SECONDS_AFTER_A_FAILURE)
    else:
        _keep_doing(leave_if_done, SECONDS_BETWEEN_POLLS)
    if has_broker():
        # The job that this worker was started for waits in the broker.
        _keep_doing(poll, SECONDS_BETWEEN_POLLS_WITH_A_BROKER, starts_with_a_pause=True)
        app.WorkController(pool_cls="solo", queues=[lane.value], hostname=THIS_WORKER).start()
    else:
        _keep_doing(poll, SECONDS_BETWEEN_POLLS)
        threading.Event().wait()


def beat_schedule() -> dict[str, dict[str, Any]]:
    """Return an entry for each scheduled job and each periodic function."""
    kinds = registry.kinds().values()
    calls = [("watch", kind.name, kind.schedule.every) for kind in kinds if kind.schedule]
    calls += [("run_chore", name, every) for name, (every, _) in registry.chores().items()]
    return {name: {"task": task, "args": [name], "schedule": every} for task, name, every in calls}


def stop() -> None:
    try:
        operations.sign_off(THIS_WORKER)
    finally:
        # A job's writes are transactions, so there is nothing to wait for.
        os._exit(0)


def _close_connection(**signal: Any) -> None:
    connection.close()


def _keep_doing(
    action: Callable[[], None], seconds: float, *, starts_with_a_pause: bool = False
) -> None:
    def repeat() -> None:
        time.sleep(seconds if starts_with_a_pause else 0)
        while True:
            try:
                action()
            except Exception:
                logger.exception("The worker's %s failed, and will be tried again", action.__name__)
                connection.close()
                time.sleep(SECONDS_AFTER_A_FAILURE)
            time.sleep(seconds)

    threading.Thread(target=repeat, daemon=True).start()
