"""The analyst's page for the network: starting it, and reading its explanations."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

import jobs.queries
from common.refusals import show_refusal
from households.access import for_role
from households.models import Role
from modeling import neural
from modeling.forecasts import queries
from modeling.forecasts.network import operations
from modeling.forecasts.network.summary import FEATURES, Report
from modeling.models import NetworkRun


@for_role(Role.ANALYST)
def network(request: HttpRequest) -> HttpResponse:
    """Show the newest run's explanations, or start another."""
    if request.method == "POST":
        with show_refusal(request):
            operations.start()
        return redirect("forecasts")
    run = queries.finished_network_run()
    reports = [Report(each) for each in run.assessments] if run else []
    context = {"run": run, "reports": reports, "features": FEATURES.values()}
    return render(request, "modeling/forecasts/network/page.html", context)


@for_role(Role.ANALYST)
@require_POST
def cancel(request: HttpRequest) -> HttpResponse:
    operations.cancel(now=timezone.now())
    return redirect("forecasts")


def run_context() -> dict[str, Any]:
    """Return what the Forecasts page needs to start a run and to follow it."""
    live, last = jobs.queries.live_context(), NetworkRun.objects.defer("results").last()
    return {
        "job": last and last.job,
        "run": queries.finished_network_run(),
        "has_neural": neural.is_installed(),
        **(live if last and last.job.is_unfinished else {}),
    }
