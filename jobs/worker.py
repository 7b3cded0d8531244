"""One lane's worker process: a Celery worker, fed from the job table."""

import logging
import os
import threading
import time
from collections.abc import Callable

from celery import Celery
from celery.beat import Scheduler, Service
from celery.worker import state
from django.db import connection
from django.utils import timezone

from jobs import operations, queries
from jobs.models import Lane
from jobs.running import THIS_WORKER
from jobs.tasks import run_job

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_DISPATCHES = 0.5
SECONDS_BETWEEN_SIGNS_OF_LIFE = 10
SECONDS_AFTER_A_FAILURE = 3
# Pages come first, then what a household waits for.
NICENESS = {Lane.FILES: 5, Lane.FITS: 10, Lane.LONG: 19, Lane.ANALYSES: 19}


def work(app: Celery, lane: Lane) -> None:
    def dispatch() -> None:
        # A second message for the same job is harmless: only one claim succeeds.
        if not state.active_requests and (job_id := queries.next_queued(lane)):
            run_job.apply_async((job_id,), queue=lane.value, expires=5)

    def sign_in() -> None:
        operations.sign_in(THIS_WORKER, lane, now=timezone.now())

    def schedule() -> None:
        # Every quick worker keeps the schedule, so none is special. Its tasks can run twice.
        Service(app, max_interval=1, scheduler_cls=Scheduler).start()

    os.environ["CELERY_SKIP_CHECKS"] = "true"  # the parent has run them
    os.nice(NICENESS.get(lane, 0))
    worker = app.WorkController(pool_cls="solo", queues=[lane.value], hostname=THIS_WORKER)
    _keep_doing(dispatch, SECONDS_BETWEEN_DISPATCHES)
    _keep_doing(sign_in, SECONDS_BETWEEN_SIGNS_OF_LIFE)
    if lane == Lane.QUICK:
        _keep_doing(schedule, SECONDS_AFTER_A_FAILURE)
    worker.start()


def stop() -> None:
    try:
        operations.sign_off(THIS_WORKER)
    finally:
        # A job's writes are transactions, so there is nothing to wait for.
        os._exit(0)


def _keep_doing(action: Callable[[], None], seconds: float) -> None:
    def repeat() -> None:
        while True:
            try:
                action()
            except Exception:
                logger.exception("The worker's %s failed, and will be tried again", action.__name__)
                connection.close()
                time.sleep(SECONDS_AFTER_A_FAILURE)
            time.sleep(seconds)

    threading.Thread(target=repeat, daemon=True).start()
