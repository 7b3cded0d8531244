"""Running one claimed job, in a worker or in the command that asked for it."""

import logging
import threading
import uuid
from contextlib import suppress

from django import db
from django.db import transaction
from django.utils import timezone

from jobs import operations, registry
from jobs.models import Job, JobRecord, Status
from jobs.registry import JobKind, Progress

logger = logging.getLogger(__name__)

THIS_WORKER = uuid.uuid4().hex
SECONDS_BETWEEN_HEARTBEATS = 5


class Cancelled(Exception):
    pass


def execute(job: Job, watch: Progress = lambda share: None) -> None:
    def progress(share: float) -> None:
        watch(share)
        if not operations.record_progress(job, share):
            raise Cancelled

    try:
        progress(0)
        registry.kinds()[job.kind].run(progress, **job.arguments)
    except Cancelled:
        operations.finish(job, Status.CANCELLED, now=timezone.now())
    except Exception as error:
        logger.exception("Job %s failed", job.key)
        # The message could quote personal data; the log has it, the operator's page does not.
        operations.fail(job, type(error).__name__, now=timezone.now())
    else:
        operations.finish(job, Status.DONE, now=timezone.now())


def run_here(kind: JobKind, record: JobRecord, watch: Progress) -> None:
    """Save the record and do its work now. If this process is killed, the job is marked failed."""
    operations.recover_lost(now=timezone.now())
    with transaction.atomic():  # so that no worker ever sees it queued
        operations.enqueue_for(kind, record, max_attempts=1)
        operations.claim(record.job_id, worker=THIS_WORKER, now=timezone.now())
    job = Job.objects.get(pk=record.job_id)
    ended = threading.Event()
    threading.Thread(target=_beat_until, args=[ended], daemon=True).start()
    try:
        execute(job, watch)
    except KeyboardInterrupt:
        operations.finish(job, Status.CANCELLED, now=timezone.now())
    finally:
        ended.set()
    record.refresh_from_db()


def _beat_until(ended: threading.Event) -> None:
    while not ended.wait(SECONDS_BETWEEN_HEARTBEATS):
        with suppress(db.OperationalError):  # busy; the next beat is soon enough
            operations.beat(worker=THIS_WORKER, now=timezone.now())
    db.connection.close()
