"""The operator's status page, and the websocket that tells pages of jobs' progress."""

from importlib.metadata import version

from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from energyminder.models import Backup
from energyminder.progress import funnel
from energyminder.status.queries import check_services
from households.access import for_role, has_role
from households.admission.queries import waiting
from households.models import Role
from jobs import operations, queries, registry
from jobs.models import Job
from jobs.relay import RevisionConsumer
from meters.imports.operations import held_imports
from meters.queries import invitations, published_imports


@for_role(Role.OPERATOR)
def status(request: HttpRequest) -> HttpResponse:
    live = queries.live_context()
    found = check_services(now=timezone.now())
    titles = {name: kind.title for name, kind in registry.kinds().items()}
    context = {
        "checks": found,
        "faults": sum(not check.is_well for check in found),
        "joined": funnel.joined().count(),
        "imported": funnel.imported().count(),
        "waiting": waiting().count(),
        "has_held": held_imports().exists(),
        "codes": invitations().count(),
        "last_import": published_imports().filter(owner=None).last(),
        "backed_up_at": Backup.objects.aggregate(at=Max("taken_at"))["at"],
        "version": version("energyminder"),
        "jobs": [(titles.get(job.kind, job.kind), job) for job in queries.recent()],
    }
    return render(request, "energyminder/status/status.html", context | live)


@for_role(Role.OPERATOR)
@require_POST
def cancel_job(request: HttpRequest, job_id: int) -> HttpResponse:
    operations.cancel(get_object_or_404(Job, pk=job_id), now=timezone.now())
    return redirect("status")


class JobsConsumer(RevisionConsumer):
    revision = staticmethod(queries.revision)

    def is_allowed(self) -> bool:
        return has_role(self.scope["user"], Role.ANALYST)
