"""The operator's list of starters, and the page on which a moderator merges into one."""

from copy import copy

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from common.refusals import show_refusal
from households.access import for_role, signed_in_user
from households.models import Role
from questions.models import Answer, Question, Status
from questions.moderation import merging
from questions.moderation.forms import MeaningsForm
from questions.moderation.views import after_merging
from questions.starters import operations, queries
from questions.starters.queries import StarterState


@for_role(Role.OPERATOR)
def starters(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        with show_refusal(request):
            messages.success(request, _choose(request))
        return redirect("starters")
    listed = queries.listing()
    context = {
        "listed": listed,
        "on": sum(each.state == StarterState.ON for each in listed),
        "available": sum(each.is_available for each in listed),
    }
    return render(request, "questions/starters/starters.html", context)


def _choose(request: HttpRequest) -> str:
    """Do what the pressed button says, and return the confirmation."""
    by, now = signed_in_user(request), timezone.now()
    match request.POST.dict():
        case {"on": str(key)}:
            operations.choose(on=[key], by=by, now=now)
            return _("That starter is now being asked.")
        case {"drop": str(key)}:
            operations.choose(drop=[key], by=by, now=now)
            return _("That starter is no longer asked. Its answers are kept.")
        case {"action": "all"}:
            operations.choose(on=queries.available_keys(), by=by, now=now)
            return _("The starters are now being asked.")
        case {"action": "only_seeds"}:
            operations.keep_only_seeds(by=by, now=now)
            return _("The starters that are not among the paper's seeds are no longer asked.")
        case {"action": "dismiss"}:
            operations.choose(by=by, now=now)
            return _("Nothing was changed. You can turn starters on here at any time.")
    raise BadRequest("Unknown action")


@for_role(Role.MODERATOR)
def same_as_starter(request: HttpRequest, question_id: int) -> HttpResponse:
    """Show a question beside the starter in the query string, and merge it into that."""
    question = get_object_or_404(Question, pk=question_id)
    available = {each.question.key: each for each in queries.listing() if each.is_available}
    if (listed := available.get(request.GET.get("starter", ""))) is None:
        messages.error(request, _("Choose a starter."))
        return redirect("moderate", question.pk)
    starter = copy(listed.question)
    starter.status = Status.APPROVED  # as it would be
    if problem := merging.mismatch(question, starter):
        messages.error(request, problem)
        return redirect("moderate", question.pk)
    form = MeaningsForm(request.POST or None, question=question, into=starter)
    if form.is_valid():
        with show_refusal(form):
            by, now = signed_in_user(request), timezone.now()
            operations.merge_into_starter(question, starter.key, form.meanings, by=by, now=now)
            return after_merging(request, question, redirect("moderate", question.pk))
    given = Answer.objects.filter(question=question).values_list("value", flat=True)
    context = {
        "question": question,
        "starter": starter,
        "is_off": listed.state != StarterState.ON,
        "beyond": sum(not merging.takes(starter, value) for value in given),
        "form": form,
    }
    return render(request, "questions/starters/same_as_starter.html", context)
