"""The analyst's pages for starting, following and reading analyses."""

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

import jobs.operations
import jobs.queries
from common.pagination import page_of
from common.refusals import show_refusal
from households.access import for_role, signed_in_user
from households.models import Role
from modeling.analyses import figures, files, operations, queries
from modeling.analyses.forms import DEFAULT_PERIOD_DAYS, AnalysisForm, RepeatForm
from modeling.analyses.report import Report
from modeling.fits import queries as fit_queries
from modeling.methods.expost.findings import Stage
from modeling.models import Analysis

STAGES = {
    Stage.EVIDENCE: _("Testing each question against shuffled usage"),
    Stage.FORESTS: _("Growing ten forests, and ten on shuffled answers"),
    Stage.SKILL: _("Cross-validating four learners"),
    Stage.EFFECTS: _("Measuring and explaining the supported questions"),
}


@for_role(Role.ANALYST)
def analyses(request: HttpRequest) -> HttpResponse:
    """List the analyses, and start one."""
    live = jobs.queries.live_context()
    suggested = fit_queries.recent_period(DEFAULT_PERIOD_DAYS)
    initial = {"first_day": suggested.start, "last_day": suggested.last_day} if suggested else {}
    form = AnalysisForm(request.POST or None, initial=initial)
    if form.is_valid():
        with show_refusal(form):
            started = operations.start(form.instance, by=signed_in_user(request))
            return redirect("analysis", started.pk)
    context = {"form": form, "page": page_of(request, queries.analyses())}
    return render(request, "modeling/analyses/list.html", context | live)


@for_role(Role.ANALYST)
def analysis(request: HttpRequest, analysis_id: int) -> HttpResponse:
    """Show an analysis' report, or its progress until there is one."""
    live = jobs.queries.live_context()
    run = get_object_or_404(queries.analyses(), pk=analysis_id)
    if run.status == Analysis.Status.DONE:
        context = {"form": RepeatForm(initial={"seed": run.seed}), "files": files.NAMES}
        context |= files.context_of(Report(run, translated=True))
        context |= {"figure_formats": figures.FORMATS}
        return render(request, "modeling/analyses/report.html", context)
    stages = [
        (title, stage.value[1] <= run.job.progress, stage == Stage.at(run.job.progress))
        for stage, title in STAGES.items()
    ]
    context = {"analysis": run, "stages": stages, **(live if run.job.is_unfinished else {})}
    return render(request, "modeling/analyses/waiting.html", context)


@for_role(Role.ANALYST)
@require_POST
def cancel(request: HttpRequest, analysis_id: int) -> HttpResponse:
    run = get_object_or_404(queries.analyses(), pk=analysis_id)
    jobs.operations.cancel(run.job, now=timezone.now())
    return redirect("analysis", run.pk)


@for_role(Role.ANALYST)
@require_POST
def repeat(request: HttpRequest, analysis_id: int) -> HttpResponse:
    run = get_object_or_404(queries.analyses(), pk=analysis_id)
    form = RepeatForm(request.POST)
    with show_refusal(request):
        if not form.is_valid():
            raise ValidationError(form.errors["seed"].as_data())
        run = operations.repeat(run, seed=form.cleaned_data["seed"], by=signed_in_user(request))
    return redirect("analysis", run.pk)


@for_role(Role.ANALYST)
@require_POST
def delete(request: HttpRequest, analysis_id: int) -> HttpResponse:
    run = get_object_or_404(queries.analyses(), pk=analysis_id)
    with show_refusal(request):
        operations.delete(run)
    return redirect("analyses")


@for_role(Role.ANALYST)
def download(request: HttpRequest, analysis_id: int, name: str) -> HttpResponseBase:
    return files.download_response(get_object_or_404(queries.analyses(), pk=analysis_id), name)
