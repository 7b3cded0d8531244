import logging
import uuid

from celery import shared_task
from django.utils import timezone

from jobs import operations, registry
from jobs.models import Status

logger = logging.getLogger(__name__)

THIS_WORKER = uuid.uuid4().hex


class Cancelled(Exception):
    pass


@shared_task
def run_job(job_id: int) -> None:
    job = operations.claim(job_id, worker=THIS_WORKER, now=timezone.now())
    if job is None:
        return

    def progress(share: float) -> None:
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


@shared_task
def recover_lost_jobs() -> None:
    operations.recover_lost(now=timezone.now())


@shared_task
def forget_old_jobs() -> None:
    operations.forget_old(now=timezone.now())
