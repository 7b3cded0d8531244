"""The page on which a moderator words a question in another language."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from common.refusals import show_refusal
from households.access import for_role, signed_in_user
from households.models import Role
from questions.models import Question
from questions.moderation import decisions, translating
from questions.moderation.concerns import concerns_about
from questions.moderation.forms import TranslationForm
from questions.queries import is_frozen
from questions.starters.queries import is_starter

SAVES = ["save", "reword", "correct"]


@for_role(Role.MODERATOR)
def translate(request: HttpRequest, question_id: int) -> HttpResponse:
    """Show the original beside its wording in the query string's language, and save that."""
    question = get_object_or_404(Question, pk=question_id)
    drafts = {each.language: each for each in translating.drafts(question)}
    draft = drafts.get(request.GET.get("language", ""))
    if draft is None or question.status not in translating.TRANSLATABLE:
        return redirect("moderate", question.pk)
    action = request.POST.get("action", "")
    form = TranslationForm(request.POST if action in SAVES else None, question, draft)
    is_refused = False
    if request.method == "POST" and (not form.is_bound or form.is_valid()):
        with show_refusal(form if form.is_bound else request):
            try:
                return _carry_out(request, action, question, form)
            except translating.WordingIsFrozen:
                is_refused = True
                raise
        if not form.is_bound:
            return redirect(request.get_full_path())
    context = {
        "question": question,
        "draft": draft,
        "form": form,
        "decisions_seen": question.decisions.count(),
        "has_answers": is_frozen(question),
        "is_answered": translating.is_answered(question, draft.language),
        "is_refused": is_refused,
        "is_starter": is_starter(question),
    }
    return render(request, "questions/moderation/translate.html", context)


@transaction.atomic
def _carry_out(
    request: HttpRequest, action: str, question: Question, form: TranslationForm
) -> HttpResponse:
    if action not in [*SAVES, "withdraw", "set_apart"]:
        raise BadRequest("Unknown action")
    by, now, language = signed_in_user(request), timezone.now(), form.language
    decisions.check_unchanged(question, decisions_seen=request.POST.get("decisions_seen", ""))
    said = _("That wording is no longer asked.")
    if action == "withdraw":
        translating.withdraw(question, language, by=by, now=now)
    if action in ("set_apart", "correct"):
        translating.set_apart(question, language, by=by, now=now)
        said = _("The wrong wording is now a retired question, which has its answers.")
    if action in SAVES:
        translating.save(
            question,
            language,
            form.wording,
            means_the_same=form.cleaned_data["means_the_same"] or action == "reword",
            keep_answers=action == "reword",
            by=by,
            now=now,
        )
        for concern in concerns_about(translating.worded_as(question, language, form.wording)):
            messages.warning(request, concern.label)
    messages.success(request, _("The wording is saved.") if action in ("save", "reword") else said)
    return redirect("moderate", question.pk)
