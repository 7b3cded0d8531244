"""A household's way through an experiment.

It has one address, which always shows the step that is due, so neither Back nor a reload leads to
an earlier one. Each form names its step, and one from an earlier step is ignored.
"""

from random import SystemRandom
from typing import Any

import cattrs
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from audits.day import charts
from audits.day.charts import View
from audits.day.insight import Insight
from audits.experiments import operations, queries
from audits.experiments.drawing import CHOICE_TASKS, MEMORY_TASKS
from audits.experiments.examples import Example
from audits.experiments.forms import MemoryForm
from audits.experiments.options import TIPS, Option
from audits.models import ChoiceTask, Experiment, MemoryTask
from households.access import for_household
from households.models import Household


@for_household
def take_part(request: HttpRequest, household: Household) -> HttpResponse:
    experiment, respondent = queries.invitation(household), queries.newest_respondent(household)
    if experiment and not respondent:
        return _introduction(request, experiment, household)
    match experiment and respondent and queries.next_task(respondent):
        case MemoryTask(hidden_at=None) as task:
            return _reading(request, task)
        case MemoryTask() as task:
            return _recalling(request, task)
        case ChoiceTask() as task:
            return _choosing(request, task)
    return render(request, "audits/experiments/over.html", {"respondent": respondent})


@for_household
@require_POST
def decline(request: HttpRequest, household: Household) -> HttpResponse:
    if experiment := queries.invitation(household):
        operations.decline(experiment, household, now=timezone.now())
        messages.success(request, _("That's fine. We won't invite you to this one again."))
    return redirect("usage")


def _introduction(
    request: HttpRequest, experiment: Experiment, household: Household
) -> HttpResponse:
    if request.POST.get("step") == "start":
        operations.accept(experiment, household, rng=SystemRandom(), now=timezone.now())
        return redirect("take_part")
    return _page(request, "introduction", {"step": "start"})


def _reading(request: HttpRequest, task: MemoryTask) -> HttpResponse:
    step = f"reading {task.pk}"
    if request.POST.get("step") == step:
        operations.hide(task, now=timezone.now())
        return redirect("take_part")
    if request.method == "GET":
        operations.show(task, now=timezone.now())
    insight = _insight(task)
    context = {"insight": insight, "chart": charts.of_insight(insight, View(task.view))}
    return _page(request, "reading", context | _place(task, step))


def _recalling(request: HttpRequest, task: MemoryTask) -> HttpResponse:
    step = f"recalling {task.pk}"
    form = MemoryForm(request.POST if request.POST.get("step") == step else None, task)
    if form.is_valid():
        operations.answer(task, form.answers, **form.ratings, now=timezone.now())
        return redirect("take_part")
    return _page(request, "recalling", {"form": form} | _place(task, step))


def _choosing(request: HttpRequest, task: ChoiceTask) -> HttpResponse:
    step, chosen = f"choosing {task.pk}", request.POST.get("chosen", "")
    if request.POST.get("step") == step and chosen in ChoiceTask.Chosen.values:
        operations.choose(task, chosen, now=timezone.now())
        return redirect("take_part")
    insight, tips = _insight(task), TIPS[task.example["subject"]]
    cards = [
        (option, charts.of_insight(insight, View(option.view)), tips[option.tip])
        for option in cattrs.structure(task.options, list[Option])
    ]
    return _page(request, "choosing", {"insight": insight, "cards": cards} | _place(task, step))


def _page(request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
    """Show a step, unless the request is a form that was meant for another."""
    if request.method == "POST" and request.POST.get("step") != context["step"]:
        return redirect("take_part")
    return render(request, f"audits/experiments/{name}.html", context)


def _place(task: MemoryTask | ChoiceTask, step: str) -> dict[str, Any]:
    """Return where a task stands in its part, and in the whole."""
    before, of = (0, MEMORY_TASKS) if isinstance(task, MemoryTask) else (MEMORY_TASKS, CHOICE_TASKS)
    done, total = before + task.position - 1, MEMORY_TASKS + CHOICE_TASKS
    return {"step": step, "position": task.position, "of": of, "done": done, "total": total}


def _insight(task: MemoryTask | ChoiceTask) -> Insight:
    return cattrs.structure(task.example, Example).insight(timezone.localdate())
