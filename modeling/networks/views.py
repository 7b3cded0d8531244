"""The analyst's page that compares the forest with neural networks."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

import jobs.operations
import jobs.queries
from common.refusals import show_refusal
from households.access import for_role, signed_in_user
from households.models import Role
from modeling import neural
from modeling.methods.patterns.results import Model
from modeling.models import ModelComparison, PatternRun, ServingNetwork
from modeling.networks import operations, queries
from modeling.networks.forms import ComparisonForm
from modeling.networks.tables import QuestionTables


@for_role(Role.ANALYST)
def networks(request: HttpRequest) -> HttpResponse:
    """Show each question's newest comparison, and start another."""
    live, form = jobs.queries.live_context(), ComparisonForm(request.POST or None)
    if form.is_valid():
        with show_refusal(form):
            operations.start(form.instance, by=signed_in_user(request))
            return redirect("networks")
    newest, has_forest = queries.newest_comparison(), PatternRun.objects.exists()
    serving = ServingNetwork.objects.in_bulk(field_name="question_id")
    context = {
        "form": form,
        "is_installed": neural.is_installed(),
        "newest": newest,
        "has_forest": has_forest,
        "questions": [
            QuestionTables(each, serving.get(each.question_id)) for each in queries.compared()
        ],
    }
    context |= live if not has_forest or (newest and newest.job.is_unfinished) else {}
    return render(request, "modeling/networks/networks.html", context)


@for_role(Role.ANALYST)
@require_POST
def cancel(request: HttpRequest, comparison_id: int) -> HttpResponse:
    comparison = get_object_or_404(ModelComparison, pk=comparison_id)
    jobs.operations.cancel(comparison.job, now=timezone.now())
    return redirect("networks")


@for_role(Role.ANALYST)
@require_POST
def choose_model(request: HttpRequest, question_id: int) -> HttpResponse:
    """Let a network serve a question, or the forest again."""
    compared = get_object_or_404(queries.compared(), question=question_id)
    if (model := request.POST.get("model")) not in list(Model):
        raise BadRequest("Unknown model")
    with show_refusal(request):
        if model == Model.FOREST:
            operations.stop_serving(compared.question)
            messages.success(request, _("The forest serves this question again."))
        else:
            operations.let_serve(compared, Model(model))
            messages.success(request, _("The network will serve once it has made its guesses."))
    return redirect("networks")
