"""The analyst's pages: starting and ending an experiment, its results, and adopting its winner."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from audits.day.charts import usual_views
from audits.experiments import operations, queries, tables
from audits.experiments.options import VIEWS
from common.pagination import page_of
from common.privacy_gate import MIN_HOMES
from common.refusals import show_refusal
from households.access import for_role, signed_in_user
from households.models import Role
from households.queries import current_study
from jobs.queries import live_context


@for_role(Role.ANALYST)
def experiments(request: HttpRequest) -> HttpResponse:
    """List the experiments, start one, or undo the adoption of a winner."""
    if request.method == "POST":
        if request.POST.get("action") == "restore":
            operations.restore_default_view()
            messages.success(request, _("Your day opens with bars again."))
            return redirect("experiments")
        with show_refusal(request):
            started = operations.start(by=signed_in_user(request), now=timezone.now())
            return redirect("experiment", started.pk)
        return redirect("experiments")
    context = {
        "page": page_of(request, queries.experiments()),
        "is_running": queries.running().exists(),
        "default_view": usual_views(current_study().day_view)[0],
    }
    return render(request, "audits/experiments/list.html", context)


@for_role(Role.ANALYST)
def experiment(request: HttpRequest, experiment_id: int) -> HttpResponse:
    live = live_context()
    shown = get_object_or_404(queries.experiments(), pk=experiment_id)
    memory, conjoint = shown.found.memory, shown.found.conjoint
    context = {
        "experiment": shown,
        "turnout": queries.turnout(shown),
        "is_final": queries.is_final(shown),
        "leading": queries.leading_views(shown),
        "winner": queries.winner(shown),
        "default_view": usual_views(current_study().day_view)[0],
        "views": VIEWS,
        "memory": memory and tables.of_memory(memory),
        "conjoint": conjoint and tables.of_conjoint(conjoint),
        "min_homes": MIN_HOMES,
    }
    return render(request, "audits/experiments/results.html", context | live)


@for_role(Role.ANALYST)
@require_POST
def act(request: HttpRequest, experiment_id: int) -> HttpResponse:
    experiment = get_object_or_404(queries.experiments(), pk=experiment_id)
    with show_refusal(request):
        match request.POST.get("action"):
            case "end":
                operations.end(experiment, now=timezone.now())
            case "adopt":
                operations.adopt_winner(experiment)
            case _:
                raise BadRequest("Unknown action")
    return redirect("experiment", experiment.pk)
