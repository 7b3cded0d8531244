import hashlib

from django.db.models import Max

from jobs.models import UNFINISHED, Job, Lane, Status


def next_queued(lane: Lane) -> int | None:
    queued = Job.objects.filter(lane=lane, status=Status.QUEUED)
    return queued.order_by("pk").values_list("pk", flat=True).first()


def recent(limit: int = 50) -> list[Job]:
    return list(Job.objects.order_by("-pk")[:limit])


def edition() -> str:
    """Changes when any job is queued, moves on or ends."""
    unfinished = Job.objects.filter(status__in=UNFINISHED).order_by("pk")
    state = list(unfinished.values_list("pk", "status", "progress", "cancel_requested"))
    return hashlib.sha256(repr([state, Job.objects.aggregate(Max("pk"))]).encode()).hexdigest()


def live_context() -> dict[str, str]:
    """For a page that follows jobs. Read it before the page's data, so that nothing is missed."""
    return {"socket": "/ws/jobs/", "edition": edition()}
