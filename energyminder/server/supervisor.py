"""Keeping the pages and the schedule running, and starting other workers when they have work."""

import logging
import math
import threading
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from django import db
from django.utils import timezone

from energyminder.server import memory
from energyminder.server.children import WEB, Child, stop
from jobs import operations, queries
from jobs.models import Lane
from jobs.queries import Backlog

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_CHECKS = 0.5
SECONDS_AFTER_A_FAILURE = 3
ALWAYS_RUNNING = [WEB, Lane.QUICK]


class Supervisor:
    """Runs each child whenever it is needed, and stops them all at the end of its `with`."""

    def __init__(self, children: Sequence[Child]) -> None:
        self._permanent = [each for each in children if each.role in ALWAYS_RUNNING]
        self._on_call = {
            uuid.uuid4().hex: each for each in children if each.role not in ALWAYS_RUNNING
        }
        self._signed_in_at = -math.inf
        self._stopping = threading.Event()
        # The database may keep a thread waiting, so the end waits for this and not for threads.
        self._starting = threading.Lock()

    def __enter__(self) -> None:
        self._start_the_permanent()
        self._keep_doing(self._start_the_permanent)
        if self._on_call:
            self._keep_doing(self._call_workers)

    def __exit__(self, *error: object) -> None:
        self._stopping.set()
        with self._starting:
            stop([*self._permanent, *self._on_call.values()])
        with suppress(db.Error):  # then their signs of life run out
            for name in self._on_call:
                operations.sign_off(name)

    def _start_the_permanent(self) -> None:
        with self._starting:
            if not self._stopping.is_set():
                for child in self._permanent:
                    child.start()

    def _call_workers(self) -> None:
        if time.monotonic() - self._signed_in_at >= operations.SECONDS_BETWEEN_SIGNS_OF_LIFE:
            for name, child in self._on_call.items():
                operations.sign_in(name, Lane(child.role), now=timezone.now())
            self._signed_in_at = time.monotonic()
        backlogs = queries.backlogs()
        with self._starting:
            if not self._stopping.is_set():
                dispatch(list(self._on_call.values()), backlogs, memory.rivals())

    def _keep_doing(self, action: Callable[[], None]) -> None:
        def repeat() -> None:
            while not self._stopping.is_set():
                try:
                    action()
                except Exception:
                    logger.exception("Starting processes failed, and will be tried again")
                    db.connection.close()
                    self._stopping.wait(SECONDS_AFTER_A_FAILURE)
                self._stopping.wait(SECONDS_BETWEEN_CHECKS)

        threading.Thread(target=repeat, daemon=True).start()


def dispatch(
    workers: Sequence[Child], backlogs: Mapping[Lane, Backlog], rivals: Mapping[Lane, Lane]
) -> None:
    """Start a worker for each job that waits, as far as there are any and their turn has come."""
    running = [each for each in workers if each.is_running()]
    # The older job goes first, but nobody waits for the long lane's.
    places = {
        lane: math.inf if lane == Lane.LONG else backlog.first
        for lane, backlog in backlogs.items()
        if any(each.role == lane for each in workers)
    }
    for lane, place in places.items():
        rival = rivals.get(lane)
        if rival in places and places[rival] < place:
            continue
        in_the_way = [each for each in running if each.role == rival]
        if rival == Lane.LONG:
            stop(in_the_way)
        elif in_the_way:
            for each in in_the_way:
                each.ask_to_leave()
            continue
        own = [each for each in workers if each.role == lane]
        own.sort(key=lambda each: not each.is_running())
        for each in own[: backlogs[lane].jobs]:
            each.start()
