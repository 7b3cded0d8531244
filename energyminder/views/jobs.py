from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from households.access import for_role
from households.models import Role
from jobs import operations, queries, registry
from jobs.models import Job


@for_role(Role.OPERATOR)
def job_list(request: HttpRequest) -> HttpResponse:
    live = queries.live_context()
    titles = {name: kind.title for name, kind in registry.kinds().items()}
    jobs = [(titles.get(job.kind, job.kind), job) for job in queries.recent()]
    return render(request, "site/jobs.html", {"jobs": jobs, **live})


@for_role(Role.OPERATOR)
@require_POST
def cancel_job(request: HttpRequest, job_id: int) -> HttpResponse:
    operations.cancel(get_object_or_404(Job, pk=job_id), now=timezone.now())
    return redirect("jobs")
