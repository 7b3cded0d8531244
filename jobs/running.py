"""Running one claimed job, in a worker or in the command that asked for it."""

import logging
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from django import db
from django.conf import settings
from django.db import transaction
from django.utils import timezone, translation

from common.progress import Progress
from jobs import operations, registry
from jobs.models import Job, JobRecord, Status
from jobs.registry import JobKind

logger = logging.getLogger(__name__)

THIS_WORKER = uuid.uuid4().hex
SECONDS_BETWEEN_HEARTBEATS = 5


class Cancelled(Exception):
    pass


def execute(job: Job, watch: Progress = lambda share: None, **at_hand: object) -> None:
    """Run a claimed job and record how it ended. If that fails, it is recovered as lost."""

    def progress(share: float) -> None:
        watch(share)
        if not operations.record_progress(job, share):
            raise Cancelled

    try:
        # What a job stores must not depend on the language of whoever started it.
        with _heartbeat(job), translation.override(settings.LANGUAGE_CODE):
            progress(0)
            registry.kinds()[job.kind].run(progress, **job.arguments, **at_hand)
    except Cancelled:
        operations.finish(job, Status.CANCELLED, now=timezone.now())
    except Exception as error:
        logger.exception("Job %s (%s) failed in attempt %s", job.pk, job.kind, job.attempts)
        # Its message could quote personal data.
        operations.fail(job, type(error).__name__, now=timezone.now())
    else:
        operations.finish(job, Status.DONE, now=(now := timezone.now()))
        seconds = (now - (job.started_at or now)).total_seconds()
        logger.info("Job %s (%s) was done in %.1f s", job.pk, job.kind, seconds)


def run_here(kind: JobKind, record: JobRecord, watch: Progress, **at_hand: object) -> None:
    """Save the record and do its work now. If this process is killed, the job is marked failed.

    The job also gets what is `at_hand`, which it would otherwise compute again.
    """
    operations.recover_lost(now=timezone.now())
    with transaction.atomic():  # so that no worker ever sees it queued
        operations.enqueue_for(kind, record, max_attempts=1)
        operations.claim(record.job_id, worker=THIS_WORKER, now=timezone.now())
    job = Job.objects.get(pk=record.job_id)
    try:
        execute(job, watch, **at_hand)
    except KeyboardInterrupt:
        operations.finish(job, Status.CANCELLED, now=timezone.now())
    record.refresh_from_db()


@contextmanager
def _heartbeat(job: Job) -> Iterator[None]:
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(SECONDS_BETWEEN_HEARTBEATS):
            try:
                operations.heartbeat(job, now=timezone.now())
            except db.Error:
                logger.warning("Job %s missed a heartbeat", job.pk)
            finally:
                db.connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
