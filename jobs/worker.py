"""One lane's worker process: a Celery worker, fed from the job table."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable

from celery import Celery
from celery.beat import Scheduler, Service
from django.db import close_old_connections
from django.utils import timezone

from jobs import operations, queries
from jobs.models import Lane
from jobs.running import SECONDS_BETWEEN_HEARTBEATS, THIS_WORKER
from jobs.tasks import run_job

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_DISPATCHES = 0.5


def work(app: Celery, lane: Lane) -> None:
    def dispatch() -> None:
        # A second message for the same job is harmless: only one claim succeeds.
        if job_id := queries.next_queued(lane):
            run_job.apply_async((job_id,), queue=lane.value, expires=5)

    def heartbeat() -> None:
        operations.beat(worker=THIS_WORKER, now=timezone.now())

    if lane == Lane.LONG:
        os.nice(10)  # it uses every core, and pages come first
    worker = app.WorkController(pool_cls="solo", queues=[lane.value], hostname=THIS_WORKER)
    _in_background(_repeat, dispatch, SECONDS_BETWEEN_DISPATCHES)
    _in_background(_repeat, heartbeat, SECONDS_BETWEEN_HEARTBEATS)
    _in_background(_stop_when_input_closes)
    if lane == Lane.QUICK:
        _in_background(Service(app, max_interval=1, scheduler_cls=Scheduler).start)
    worker.start()


def _in_background(function: Callable[..., object], *arguments: object) -> None:
    threading.Thread(target=function, args=arguments, daemon=True).start()


def _repeat(action: Callable[[], None], seconds: float) -> None:
    while True:
        try:
            action()
        except Exception:
            logger.exception("The worker's %s failed, and will be tried again", action.__name__)
            close_old_connections()
        time.sleep(seconds)


def _stop_when_input_closes() -> None:
    sys.stdin.read()
    try:
        operations.hand_back(worker=THIS_WORKER)
    finally:
        # A job's writes are transactions, so there is nothing to wait for.
        os._exit(0)
