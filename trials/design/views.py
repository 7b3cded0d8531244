"""The analyst's pages for designing, running and reading trials."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

import jobs.queries
from common import privacy_gate
from common.pagination import page_of
from common.refusals import show_refusal
from households.access import for_role, signed_in_user
from households.models import Role
from jobs.operations import enqueue
from trials import queries
from trials.design import operations
from trials.design.forms import ArmForm, ArmsForm, TrialForm
from trials.design.tasks import prepare_trials
from trials.mailings import queries as mailing_queries
from trials.messages import queries as message_queries
from trials.models import Trial
from trials.quiz import queries as quiz_queries
from trials.results.tables import Tables


@for_role(Role.ANALYST)
def trials(request: HttpRequest) -> HttpResponse:
    page, today = page_of(request, queries.trials()), timezone.localdate()
    rows = [(trial, trial.status_on(today)) for trial in page]
    return render(request, "trials/design/list.html", {"page": page, "rows": rows})


@for_role(Role.ANALYST)
def design(request: HttpRequest, trial_id: int | None = None) -> HttpResponse:
    """Show or save the form for a new trial or a draft."""
    if request.method == "POST":
        return _save(request, trial_id)
    draft = _new_draft(request) if trial_id is None else get_object_or_404(Trial, pk=trial_id)
    if draft.started_at:
        return redirect("trial", draft.pk)
    stored = [ArmForm.initial_for(arm) for arm in draft.arms.all()[1:]] if draft.pk else []
    context = {"form": TrialForm(instance=draft), "arms": ArmsForm(initial=stored), "trial": draft}
    return render(request, "trials/design/design.html", context)


def _save(request: HttpRequest, trial_id: int | None) -> HttpResponse:
    """Save a draft. Whatever happened to it meanwhile, the analyst keeps what they typed."""
    draft = _new_draft(request)
    if trial_id is not None:
        draft = Trial.objects.filter(pk=trial_id).first() or Trial(pk=trial_id)
        draft.version = _version(request)
    form, arms = TrialForm(request.POST, instance=draft), ArmsForm(request.POST)
    context: dict[str, Any] = {"form": form, "arms": arms, "trial": draft}
    if form.is_valid() and arms.is_valid():
        with suppress(ValidationError):  # the page then shows the other version, not a sentence
            operations.save_draft(draft, arms.arms)
            enqueue(prepare_trials)
            return redirect("trial", draft.pk)
        theirs = queries.trials().filter(pk=draft.pk, started_at=None).first()
        context |= {"is_overtaken": True, "theirs": theirs}
    return render(request, "trials/design/design.html", context)


@for_role(Role.ANALYST)
def trial(request: HttpRequest, trial_id: int) -> HttpResponse:
    """Show a draft with its outlook, or a started trial with its results."""
    live, today = jobs.queries.live_context(), timezone.localdate()
    found = get_object_or_404(queries.trials(), pk=trial_id)
    context: dict[str, Any] = {
        "trial": found,
        "status": found.status_on(today),
        "min_homes": privacy_gate.MIN_HOMES,
    }
    if found.assigned_at is None:
        audience = queries.audience(found.audience)
        context["obstacle"] = operations.obstacle(found, now=timezone.now())
        treated = found.arms.all()[1:]
        context["reach"] = [(arm, operations.count_reached(arm, audience)) for arm in treated]
        context["paused"] = queries.rollouts_during(found)
        return render(request, "trials/design/draft.html", context | live)
    drawn = mailing_queries.assignments if found.is_mailing else queries.assignments
    scores = quiz_queries.scores_by_measure(found)
    context |= {
        "tables": found.report and Tables(found, found.report, today),
        "rollouts": message_queries.rollout_rows(found, now=timezone.now()),
        "receipts": message_queries.arm_receipts(found, now=timezone.now()),
        "lacking": queries.languages_lacking(found.arms.all()),
        "homes": drawn(found).count(),
        "scores": [(quiz_queries.MEASURES[measure], row) for measure, row in scores.items()],
    }
    return render(request, "trials/design/trial.html", context | live)


@for_role(Role.ANALYST)
@require_POST
def act(request: HttpRequest, trial_id: int) -> HttpResponse:
    """Start, discard, stop or roll out a trial, or stop one of its rollouts."""
    found, now = get_object_or_404(Trial, pk=trial_id), timezone.now()
    with show_refusal(request):
        match request.POST.get("action"):
            case "start":
                operations.start(found, version=_version(request), now=now)
                enqueue(prepare_trials)
            case "discard":
                operations.discard(found, version=_version(request))
                return redirect("trials")
            case "stop" if found.started_at:
                operations.stop(found, now=now)
            case "roll_out":
                return _roll_out(request, found)
            case "stop_rollout":
                rollouts, pk = queries.rollouts(found), _number(request, "rollout")
                operations.stop(get_object_or_404(rollouts, pk=pk), now=now)
            case _:
                raise BadRequest("Unknown action")
    return redirect("trial", trial_id)


def _roll_out(request: HttpRequest, trial: Trial) -> HttpResponse:
    try:
        operations.roll_out(
            trial,
            _number(request, "group") if request.POST.get("group") else None,
            _number(request, "arm"),
            enters_trials={"enter": True, "spare": False}.get(request.POST.get("trials", "")),
            by=signed_in_user(request),
            now=timezone.now(),
        )
    except operations.ConflictingTrials as question:
        context = {
            "trial": trial,
            "rollout": question.rollout,
            "homes": queries.households_for(question.rollout).count(),
            "in_the_way": question.trials.items(),
        }
        return render(request, "trials/design/roll_out.html", context)
    return redirect("trial", trial.pk)


def _new_draft(request: HttpRequest) -> Trial:
    has_enough_accounts = queries.with_accounts().count() >= 2 * privacy_gate.MIN_HOMES
    return Trial(
        start=timezone.localdate() + timedelta(1),
        audience=Trial.Audience.ACCOUNTS if has_enough_accounts else Trial.Audience.EVERYONE,
        created_by=signed_in_user(request),
    )


def _version(request: HttpRequest) -> int:
    """Return the version of the draft that the analyst's page showed."""
    return _number(request, "version") if "version" in request.POST else 0


def _number(request: HttpRequest, name: str) -> int:
    with suppress(ValueError):
        return int(request.POST.get(name, ""))
    raise BadRequest(f"{name} is not a number")
