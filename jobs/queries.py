import hashlib
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Max, Min, QuerySet

from jobs.models import UNFINISHED, Job, Lane, Status, Worker
from jobs.operations import LOST_AFTER


class Backlog(NamedTuple):
    first: int  # the id of the oldest job that could start
    jobs: int  # that could start, or are running


def backlogs() -> dict[Lane, Backlog]:
    """Return the work of each lane in which a job could start."""
    ready = Job.objects.ready().values_list("lane").annotate(Min("pk"), Count("pk"))
    running = Job.objects.filter(status=Status.RUNNING)
    return {
        Lane(lane): Backlog(first, count + running.filter(lane=lane).count())
        for lane, first, count in ready
        if lane in Lane.values
    }


def next_queued(lane: Lane) -> int | None:
    return Job.objects.ready().filter(lane=lane).order_by("pk").values_list("pk", flat=True).first()


def recent(limit: int = 15) -> list[Job]:
    """Return the newest jobs, with the unfinished and failed ones that those would hide."""
    newest = Job.objects.order_by("-pk")
    shown = {
        *newest.filter(status__in=UNFINISHED),
        *newest.filter(status=Status.FAILED)[:limit],
        *newest[:limit],
    }
    return sorted(shown, key=lambda job: (not job.is_unfinished, -job.pk))


def live_workers(*, now: datetime) -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=now - LOST_AFTER)


def revision() -> str:
    """Return a text that changes when any job is queued, moves on or ends."""
    unfinished = Job.objects.filter(status__in=UNFINISHED).order_by("pk")
    state = list(unfinished.values_list("pk", "status", "progress", "cancel_requested"))
    return hashlib.sha256(repr([state, Job.objects.aggregate(Max("pk"))]).encode()).hexdigest()


def live_context() -> dict[str, str]:
    """Return what a page needs to follow jobs. Call it first, so that no change is missed."""
    return {"socket": "/ws/jobs/", "revision": revision()}
