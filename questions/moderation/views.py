"""The moderators' pages: the queue with its bulk decisions, one question, and the log."""

from collections.abc import Callable
from copy import copy
from functools import partial

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.db import transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from common.pagination import SearchForm, page_of
from common.refusals import show_refusal
from households.access import for_role, has_role, signed_in_user
from households.languages.queries import name_of
from households.models import Role
from households.queries import current_study
from jobs.relay import RevisionConsumer
from questions import queries as question_queries
from questions.models import Kind, Origin, Question, Rule, Status
from questions.moderation import decisions, merging, operations, queries, translating
from questions.moderation.forms import (
    MeaningsForm,
    MergeForm,
    ModerationForm,
    NewQuestionForm,
    RejectionForm,
    SelectionForm,
)
from questions.starters import queries as starter_queries

# The operation behind each button, besides "reject": on a list, and on a question's own page.
IN_BULK = {
    "approve": operations.approve_as_it_stands,
    "keep": operations.keep,
    "retire": operations.retire,
}
WITH_EDITS = {
    "approve": operations.approve,
    "save": operations.edit,
    "reword": operations.reword,
    "replace": operations.replace,
}
AS_IT_STANDS = {"retire": operations.retire, "reopen": operations.reopen, "keep": operations.keep}
MAX_REFUSALS_TOLD = 5


@for_role(Role.MODERATOR)
def queue(request: HttpRequest) -> HttpResponse:
    revision = queries.page_revision()  # before the data, so that nothing is missed
    status = request.GET.get("status", "")
    status = status if status in queries.LISTS else Status.PENDING
    search = SearchForm(request.GET).words
    page, counts = page_of(request, queries.questions_in_list(status, search)), queries.counts()
    counts[queries.UNWORDED] = question_queries.lacking_a_wording().count()
    lists = dict(queries.LISTS)
    if len(current_study().languages) == 1 and not counts[queries.UNWORDED]:
        del lists[queries.UNWORDED]
    context = {
        "socket": "/ws/queue/",
        "revision": revision,
        "page": page,
        "items": [queries.queue_item(question) for question in page],
        "status": status,
        "takes_decisions": status in queries.TO_DO,
        "search": search,
        "tabs": [(name, label, counts[name]) for name, label in lists.items()],
        "rules": Rule.choices,
    }
    return render(request, "questions/moderation/queue.html", context)


@for_role(Role.MODERATOR)
@require_POST
def decide_many(request: HttpRequest) -> HttpResponse:
    """Make one decision on every question that was ticked in a list."""
    action, selection = request.POST.get("action", ""), SelectionForm(request.POST)
    if action not in ["reject", "relabel", *IN_BULK]:
        raise BadRequest("Unknown action")
    reason = RejectionForm(request.POST)
    if _is_valid(request, selection) and (action != "reject" or _is_valid(request, reason)):
        decision: Callable[..., None]
        if action == "relabel":
            decision = partial(translating.relabel, language=request.POST.get("language", ""))
        else:
            decision = IN_BULK.get(action) or partial(operations.reject, **reason.cleaned_data)
        chosen = selection.cleaned_data["questions"]
        refusals = operations.decide_each(
            chosen, partial(decision, by=signed_in_user(request), now=timezone.now())
        )
        if done := len(chosen) - len(refusals):
            messages.success(request, _success_message(action, done))
        for refusal in refusals[:MAX_REFUSALS_TOLD]:
            messages.error(request, refusal.messages[0])
        if more := len(refusals[MAX_REFUSALS_TOLD:]):
            rest = (
                _("Others that were left as they are: %(count)s.")
                if action == "relabel"
                else _("Others already decided: %(count)s.")
            )
            messages.error(request, rest % {"count": more})
    return _back_to_list(request)


@for_role(Role.MODERATOR)
@require_POST
def merge(request: HttpRequest) -> HttpResponse:
    """Merge a duplicate, then return to the list or to the duplicate's page, which has the undo."""
    form = MergeForm(request.POST)
    is_valid = _is_valid(request, form)
    duplicate, into = (form.cleaned_data.get(name) for name in ("duplicate", "into"))
    to_list = "from_list" in request.POST
    back = (
        redirect("moderate", duplicate.pk) if duplicate and not to_list else _back_to_list(request)
    )
    if is_valid and duplicate and into:
        if merging.needs_comparing(duplicate, into):
            return redirect("compare", duplicate.pk, into.pk)
        with show_refusal(request):
            merging.merge(duplicate, into, by=signed_in_user(request), now=timezone.now())
            return after_merging(request, duplicate, back)
    return back


@for_role(Role.MODERATOR)
def compare(request: HttpRequest, question_id: int, into_id: int) -> HttpResponse:
    """Show a duplicate beside a question in another language, and merge it into that."""
    question, into = (get_object_or_404(Question, pk=pk) for pk in (question_id, into_id))
    back = redirect("moderate", question.pk)
    if problem := merging.mismatch(question, into):
        messages.error(request, problem)
        return back
    form = MeaningsForm(request.POST or None, question=question, into=into)
    if form.is_valid():
        with show_refusal(form):
            by, now = signed_in_user(request), timezone.now()
            merging.merge(question, into, form.meanings, by=by, now=now)
            return after_merging(request, question, back)
    context = {"question": question, "into": into, "form": form}
    return render(request, "questions/moderation/compare.html", context)


def after_merging(request: HttpRequest, duplicate: Question, back: HttpResponse) -> HttpResponse:
    """Confirm a merge, and offer the duplicate's wording in a language that the other lacks."""
    into = Question.objects.get(absorbed__duplicate=duplicate)
    texts = {"duplicate": duplicate.worded.text, "into": into.worded.text}
    messages.success(request, _("Merged “%(duplicate)s” into “%(into)s”") % texts)
    for language in question_queries.missing_languages(into):
        if language in duplicate.wordings:
            return redirect(reverse("translate", args=[into.pk], query={"language": language}))
    return back


def _is_valid(request: HttpRequest, form: Form) -> bool:
    """Say whether the form is valid, and show its errors as messages on the next page."""
    for errors in form.errors.values():
        messages.error(request, str(errors[0]))
    return form.is_valid()


def _back_to_list(request: HttpRequest) -> HttpResponse:
    return redirect(reverse("queue", query=request.GET))


def _success_message(action: str, count: int) -> str:
    said = {
        "approve": ngettext("Approved %(count)s question.", "Approved %(count)s questions.", count),
        "reject": ngettext("Rejected %(count)s question.", "Rejected %(count)s questions.", count),
        "keep": ngettext("Kept %(count)s question.", "Kept %(count)s questions.", count),
        "retire": ngettext("Retired %(count)s question.", "Retired %(count)s questions.", count),
        "relabel": ngettext(
            "Set the language of %(count)s question.",
            "Set the language of %(count)s questions.",
            count,
        ),
    }
    return said[action] % {"count": count}


@for_role(Role.MODERATOR)
def moderate(request: HttpRequest, question_id: int) -> HttpResponse:
    """Show one question to a moderator, and carry out the decision on it."""
    question = get_object_or_404(queries.with_queue_details(Question.objects.all()), pk=question_id)
    action = request.POST.get("action")
    form = ModerationForm(request.POST if action in WITH_EDITS else None, instance=copy(question))
    rejection = RejectionForm(request.POST if action == "reject" else None)
    frozen, is_starter = False, starter_queries.is_starter(question)
    try:
        if action and _decide(request, action, question, form, rejection):
            return _redirect_after(request, question, action)
    except operations.MeaningChanged as error:
        is_the_same = _("Homes have answered this starter. Does your wording mean the same?")
        form.add_error(None, is_the_same if is_starter else error)
        frozen = True
    except operations.StarterIsFixed as error:
        form.add_error(None, error)
    except ValidationError as error:
        if not (action == "save" and isinstance(error, decisions.AlreadyDecided)):
            messages.error(request, error.messages[0])
            return redirect("moderate", question.pk)
        form.add_error(None, error)  # what was typed stays, and can be saved after a look
    context = {
        "question": question,
        "original": question.only_in(question.language),
        "drafts": translating.drafts(question),
        "is_translatable": question.status in translating.TRANSLATABLE,
        "item": queries.queue_item(question),
        "needs_a_look": question_queries.flagged_questions().filter(pk=question.pk).exists(),
        "targets": question.status in merging.MERGEABLE and merging.possible_targets(question),
        "form": form,
        "rejection": rejection,
        "is_starter": is_starter,
        "starters": question.status in merging.MERGEABLE and starter_queries.of_its_kind(question),
        "offer_rewording": frozen and is_starter,
        "offer_replacement": frozen and question.status == Status.APPROVED and not is_starter,
        "is_frozen": question_queries.is_frozen(question),
        "decisions": question_queries.decisions().filter(question=question),
    }
    return render(request, "questions/moderation/moderate.html", context)


@for_role(Role.MODERATOR)
def add(request: HttpRequest) -> HttpResponse:
    draft = Question(origin=Origin.EXPERT, kind=Kind.YES_NO)
    form = NewQuestionForm(request.POST or None, instance=draft)
    if form.is_valid():
        operations.add(form.instance, by=signed_in_user(request), now=timezone.now())
        messages.success(request, _("The question is now being asked."))
        _warn_of_missing_wordings(request, form.instance)
        return redirect("moderate", form.instance.pk)
    return render(request, "questions/moderation/add.html", {"form": form})


@for_role(Role.MODERATOR)
def log(request: HttpRequest) -> HttpResponse:
    page = page_of(request, question_queries.decisions())
    return render(request, "questions/moderation/log.html", {"page": page})


@transaction.atomic
def _decide(
    request: HttpRequest,
    action: str,
    question: Question,
    form: ModerationForm,
    reason: RejectionForm,
) -> bool:
    """Carry out the action, or return False if a form needs mending first."""
    by, now = signed_in_user(request), timezone.now()
    decisions.check_unchanged(question, decisions_seen=request.POST.get("decisions_seen", ""))
    if action in AS_IT_STANDS:
        AS_IT_STANDS[action](question, by=by, now=now)
    elif action == "relabel":
        translating.relabel(question, request.POST.get("language", ""), by=by, now=now)
    elif form.is_valid():
        WITH_EDITS[action](form.instance, by=by, now=now)
    elif reason.is_valid():
        operations.reject(question, **reason.cleaned_data, by=by, now=now)
    elif form.is_bound or reason.is_bound:
        return False
    else:
        raise BadRequest("Unknown action")
    return True


def _redirect_after(request: HttpRequest, question: Question, action: str) -> HttpResponse:
    """Confirm the action. After a review, go straight to the next question that waits."""
    said = {
        "approve": _("Approved: “%(text)s”"),
        "reject": _("Rejected: “%(text)s”"),
        "replace": _("Retired “%(text)s”. Its new wording is now being asked."),
        "retire": _("Retired: “%(text)s”"),
        "reopen": _("Reopened: “%(text)s”"),
        "keep": _("Kept: “%(text)s”"),
        "save": _("Saved: “%(text)s”"),
        "reword": _("Saved: “%(text)s”"),
        "relabel": _("Saved: “%(text)s”"),
    }
    question.refresh_from_db()
    messages.success(request, said[action] % {"text": question.worded.text})
    if action == "replace" and translating.drafts(question):
        messages.warning(request, _("Its other languages are not asked until you confirm them."))
    _warn_of_missing_wordings(request, question)
    if action not in ("approve", "reject"):
        return redirect("moderate", question.pk)
    later = Question.objects.filter(status=Status.PENDING, pk__gt=question.pk)
    waiting = later.order_by("pk").first()
    return redirect("moderate", waiting.pk) if waiting else redirect("queue")


def _warn_of_missing_wordings(request: HttpRequest, question: Question) -> None:
    missing = ", ".join(map(name_of, question_queries.missing_languages(question)))
    if missing and question.status == Status.APPROVED:
        # Translators: the languages are a list of their own names, such as "Deutsch, Español".
        warning = _("It is not asked in these languages until it has a wording: %(languages)s.")
        messages.warning(request, warning % {"languages": missing})


class QueueConsumer(RevisionConsumer):
    """The websocket that tells an open queue when it is out of date."""

    revision = staticmethod(queries.page_revision)

    def is_allowed(self) -> bool:
        return has_role(self.scope["user"], Role.MODERATOR)
