"""One question before a moderator."""

import re
from copy import copy

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from households.access import for_role, signed_in_user
from households.models import Role
from households.paging import page_of
from questions import decisions, merging, moderation, queries, triage
from questions.forms import ModerationForm, RejectionForm
from questions.models import Kind, Origin, Question, Status

WITH_EDITS = {"approve": moderation.approve, "save": moderation.edit, "replace": moderation.replace}
AS_IT_STANDS = {"retire": moderation.retire, "reopen": moderation.reopen, "keep": moderation.keep}


@for_role(Role.MODERATOR)
def moderate(request: HttpRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(triage.prepared(Question.objects.all()), pk=question_id)
    action = request.POST.get("action")
    form = ModerationForm(request.POST if action in WITH_EDITS else None, instance=copy(question))
    rejection = RejectionForm(request.POST if action == "reject" else None)
    frozen = False
    try:
        if action and _decide(request, action, question, form, rejection):
            return _onward(request, question, action)
    except moderation.MeaningChanged as error:
        form.add_error(None, error)
        frozen = True
    except ValidationError as error:
        if not (action == "save" and isinstance(error, decisions.AlreadyDecided)):
            messages.error(request, error.messages[0])
            return redirect("moderate", question.pk)
        form.add_error(None, error)  # what was typed stays, and can be saved after a look
    context = {
        "question": question,
        "case": triage.case_of(question),
        "needs_a_look": queries.needing_a_look().filter(pk=question.pk).exists(),
        "targets": question.status in merging.MERGEABLE and merging.possible_targets(question),
        "form": form,
        "rejection": rejection,
        "offer_replacement": frozen and question.status == Status.APPROVED,
        "is_frozen": queries.is_frozen(question),
        "decisions": queries.decisions().filter(question=question),
    }
    return render(request, "questions/moderate.html", context)


@for_role(Role.MODERATOR)
def add(request: HttpRequest) -> HttpResponse:
    draft = Question(origin=Origin.EXPERT, kind=Kind.YES_NO)
    form = ModerationForm(request.POST or None, instance=draft)
    if form.is_valid():
        moderation.add(form.instance, by=signed_in_user(request), now=timezone.now())
        messages.success(request, _("The question is now being asked."))
        return redirect("moderate", form.instance.pk)
    return render(request, "questions/add.html", {"form": form})


@for_role(Role.MODERATOR)
def log(request: HttpRequest) -> HttpResponse:
    return render(request, "questions/log.html", {"page": page_of(request, queries.decisions())})


@transaction.atomic
def _decide(
    request: HttpRequest, action: str, question: Question, form: ModerationForm, why: RejectionForm
) -> bool:
    """False when a form needs mending first."""
    by, now = signed_in_user(request), timezone.now()
    if re.fullmatch("[0-9]{1,9}", seen := request.POST.get("decisions_seen", "")):
        decisions.check_unchanged(question, decisions_seen=int(seen))
    if action in AS_IT_STANDS:
        AS_IT_STANDS[action](question, by=by, now=now)
    elif form.is_valid():
        WITH_EDITS[action](form.instance, by=by, now=now)
    elif why.is_valid():
        moderation.reject(question, **why.cleaned_data, by=by, now=now)
    elif form.is_bound or why.is_bound:
        return False
    else:
        raise BadRequest("Unknown action")
    return True


def _onward(request: HttpRequest, question: Question, action: str) -> HttpResponse:
    """After a review, straight to the next question that waits."""
    said = {
        "approve": _("Approved: “%(text)s”"),
        "reject": _("Rejected: “%(text)s”"),
        "replace": _("Retired “%(text)s”. Its new wording is now being asked."),
        "retire": _("Retired: “%(text)s”"),
        "reopen": _("Reopened: “%(text)s”"),
        "keep": _("Kept: “%(text)s”"),
        "save": _("Saved: “%(text)s”"),
    }
    question.refresh_from_db()
    messages.success(request, said[action] % {"text": question.text})
    if action not in ("approve", "reject"):
        return redirect("moderate", question.pk)
    waiting = (
        Question.objects.filter(status=Status.PENDING, pk__gt=question.pk).order_by("pk").first()
    )
    return redirect("moderate", waiting.pk) if waiting else redirect("queue")
