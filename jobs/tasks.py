from celery import shared_task
from django.utils import timezone

from jobs import operations, running


@shared_task
def run_job(job_id: int) -> None:
    if job := operations.claim(job_id, worker=running.THIS_WORKER, now=timezone.now()):
        running.execute(job)


@shared_task
def recover_lost_jobs() -> None:
    operations.recover_lost(now=timezone.now())


@shared_task
def forget_old_jobs() -> None:
    operations.forget_old(now=timezone.now())
