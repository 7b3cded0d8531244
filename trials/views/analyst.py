from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

import jobs.queries
from households import privacy
from households.access import for_role, signed_in_user
from households.models import Role
from households.paging import page_of
from jobs.operations import enqueue
from trials import designing, queries, understanding
from trials.forms import ARM_FIELDS, ArmsForm, TrialForm
from trials.models import Trial
from trials.tables import Tables
from trials.tasks import prepare_trials


@for_role(Role.ANALYST)
def trials(request: HttpRequest) -> HttpResponse:
    page, today = page_of(request, queries.trials()), timezone.localdate()
    rows = [(trial, trial.status_on(today)) for trial in page]
    return render(request, "trials/list.html", {"page": page, "rows": rows})


@for_role(Role.ANALYST)
def design(request: HttpRequest, trial_id: int | None = None) -> HttpResponse:
    draft = _new_draft(request) if trial_id is None else get_object_or_404(Trial, pk=trial_id)
    if draft.started_at:
        return redirect("trial", draft.pk)
    data = request.POST if request.method == "POST" else None
    stored = [dict(arm) for arm in draft.arms.values(*ARM_FIELDS)[1:]] if draft.pk else []
    form, arms = TrialForm(data, instance=draft), ArmsForm(data, initial=stored)
    if form.is_valid() and arms.is_valid():
        try:
            designing.save_draft(draft, arms.arms)
        except ValidationError as error:
            messages.error(request, error.messages[0])
        enqueue(prepare_trials)
        return redirect("trial", draft.pk)
    return render(request, "trials/design.html", {"form": form, "arms": arms, "trial": draft})


@for_role(Role.ANALYST)
def trial(request: HttpRequest, trial_id: int) -> HttpResponse:
    live, today = jobs.queries.live_context(), timezone.localdate()
    found = get_object_or_404(queries.trials(), pk=trial_id)
    context: dict[str, Any] = {
        "trial": found,
        "status": found.status_on(today),
        "min_homes": privacy.MIN_HOMES,
    }
    if found.assigned_at is None:
        homes = queries.audience(found.audience)
        context["obstacle"] = designing.obstacle(found, now=timezone.now())
        context["reach"] = [
            (arm, homes.filter(pk__in=queries.reachable(arm)).count())
            for arm in found.arms.all()[1:]
        ]
        return render(request, "trials/draft.html", context | live)
    scores = understanding.by_measure(found)
    context |= {
        "tables": found.report and Tables(found, found.report, today),
        "homes": queries.assignments(found).count(),
        "scores": [(understanding.MEASURES[measure], row) for measure, row in scores.items()],
    }
    return render(request, "trials/trial.html", context | live)


@for_role(Role.ANALYST)
@require_POST
def act(request: HttpRequest, trial_id: int) -> HttpResponse:
    found, now = get_object_or_404(Trial, pk=trial_id), timezone.now()
    try:
        match request.POST.get("action"):
            case "start":
                designing.start(found, version=_number(request, "version"), now=now)
                enqueue(prepare_trials)
            case "discard":
                designing.discard(found)
                return redirect("trials")
            case "stop" if found.started_at:
                designing.stop(found, now=now)
            case "roll_out":
                group = _number(request, "group") if request.POST.get("group") else None
                designing.roll_out(
                    found, group, _number(request, "arm"), by=signed_in_user(request), now=now
                )
            case "stop_rollout":
                designing.stop(
                    get_object_or_404(queries.rollouts(found), pk=_number(request, "rollout")),
                    now=now,
                )
            case _:
                raise BadRequest("Unknown action")
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect("trial", trial_id)


def _new_draft(request: HttpRequest) -> Trial:
    has_enough_accounts = queries.with_accounts().count() >= 2 * privacy.MIN_HOMES
    return Trial(
        start=timezone.localdate() + timedelta(1),
        audience=Trial.Audience.ACCOUNTS if has_enough_accounts else Trial.Audience.EVERYONE,
        created_by=signed_in_user(request),
    )


def _number(request: HttpRequest, name: str) -> int:
    with suppress(ValueError):
        return int(request.POST.get(name, ""))
    raise BadRequest(f"{name} is not a number")
