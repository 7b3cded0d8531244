from jobs.models import Job, Lane, Status


def next_queued(lane: Lane) -> int | None:
    queued = Job.objects.filter(lane=lane, status=Status.QUEUED)
    return queued.order_by("pk").values_list("pk", flat=True).first()


def recent(limit: int = 50) -> list[Job]:
    return list(Job.objects.order_by("-pk")[:limit])
