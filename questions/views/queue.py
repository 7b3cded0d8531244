"""The moderators' lists, and deciding straight from them."""

from functools import partial

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from households.access import for_role, signed_in_user
from households.forms import SearchForm
from households.models import Role
from households.paging import page_of
from questions import merging, moderation, triage
from questions.forms import MergeForm, RejectionForm, SelectionForm
from questions.models import Rule, Status

DECISIONS = {
    "approve": moderation.approve_as_it_stands,
    "keep": moderation.keep,
    "retire": moderation.retire,
}
MAX_REFUSALS_TOLD = 5


@for_role(Role.MODERATOR)
def queue(request: HttpRequest) -> HttpResponse:
    edition = triage.edition()  # before the data, so that nothing is missed
    status = request.GET.get("status", "")
    status = status if status in triage.LISTS else Status.PENDING
    search = SearchForm(request.GET).words
    page, counts = page_of(request, triage.listed(status, search)), triage.counts()
    context = {
        "socket": "/ws/queue/",
        "edition": edition,
        "page": page,
        "cases": [triage.case_of(question) for question in page],
        "status": status,
        "takes_decisions": status in (Status.PENDING, triage.FLAGGED),
        "search": search,
        "tabs": [(name, label, counts[name]) for name, label in triage.LISTS.items()],
        "rules": Rule.choices,
    }
    return render(request, "questions/queue.html", context)


@for_role(Role.MODERATOR)
@require_POST
def decide_many(request: HttpRequest) -> HttpResponse:
    action, selection = request.POST.get("action", ""), SelectionForm(request.POST)
    if action != "reject" and action not in DECISIONS:
        raise BadRequest("Unknown action")
    reason = RejectionForm(request.POST)
    if _is_valid(request, selection) and (action != "reject" or _is_valid(request, reason)):
        decision = DECISIONS.get(action) or partial(moderation.reject, **reason.cleaned_data)
        chosen = selection.cleaned_data["questions"]
        refusals = moderation.decide_each(
            chosen, partial(decision, by=signed_in_user(request), now=timezone.now())
        )
        if done := len(chosen) - len(refusals):
            messages.success(request, _done(action, done))
        for refusal in refusals[:MAX_REFUSALS_TOLD]:
            messages.error(request, refusal.messages[0])
        if more := len(refusals[MAX_REFUSALS_TOLD:]):
            messages.error(request, _("Others already decided: %(count)s.") % {"count": more})
    return _back_to_list(request)


@for_role(Role.MODERATOR)
@require_POST
def merge(request: HttpRequest) -> HttpResponse:
    """The duplicate's page follows, with its undo, unless this came from a list."""
    form = MergeForm(request.POST)
    if _is_valid(request, form):
        try:
            merging.merge(**form.cleaned_data, by=signed_in_user(request), now=timezone.now())
        except ValidationError as error:
            messages.error(request, error.messages[0])
        else:
            texts = {name: question.text for name, question in form.cleaned_data.items()}
            messages.success(request, _("Merged “%(duplicate)s” into “%(into)s”") % texts)
    if "from_list" in request.POST or "duplicate" not in form.cleaned_data:
        return _back_to_list(request)
    return redirect("moderate", form.cleaned_data["duplicate"].pk)


def _is_valid(request: HttpRequest, form: Form) -> bool:
    for errors in form.errors.values():
        messages.error(request, str(errors[0]))
    return form.is_valid()


def _back_to_list(request: HttpRequest) -> HttpResponse:
    return redirect(reverse("queue", query=request.GET))


def _done(action: str, count: int) -> str:
    said = {
        "approve": ngettext("Approved %(count)s question.", "Approved %(count)s questions.", count),
        "reject": ngettext("Rejected %(count)s question.", "Rejected %(count)s questions.", count),
        "keep": ngettext("Kept %(count)s question.", "Kept %(count)s questions.", count),
        "retire": ngettext("Retired %(count)s question.", "Retired %(count)s questions.", count),
    }
    return said[action] % {"count": count}
