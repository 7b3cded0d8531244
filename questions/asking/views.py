"""Pages on which a household poses, follows and reports questions."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from common.pagination import page_of
from common.refusals import show_refusal
from households.access import for_household
from households.models import Household
from questions.asking import operations, subjects
from questions.asking.forms import QuestionForm, ReportForm
from questions.models import Kind, Status
from questions.queries import answerable_by, answers_of, in_readers_language, posed_by
from questions.similarity import operations as similarity


@for_household
def ask(request: HttpRequest, household: Household) -> HttpResponse:
    similarity.encoder()  # it loads while the author thinks
    form = QuestionForm(request.POST or None, initial={"kind": Kind.YES_NO})
    if form.is_valid():
        with show_refusal(form):
            operations.pose(household, form.instance, now=timezone.now())
            messages.success(request, _("Thank you. A moderator will read your question soon."))
            return redirect("my_questions")
    # The gap only chooses the page's opening. It is personal, so it never reaches the question.
    gap = request.GET.get("gap", "")
    context = {
        "form": form,
        "question": form.preview(),
        "has_asked": household.questions.exists(),
        "gap": gap if gap in subjects.PROMPTS else None,
        "prompts": subjects.unasked_prompts(gap),
    }
    return render(request, "questions/asking/ask.html", context)


@for_household
@require_POST
def preview(request: HttpRequest, household: Household) -> HttpResponse:
    question = QuestionForm(request.POST).preview()
    return render(request, "questions/asking/_preview.html", {"question": question})


@for_household
@require_POST
def similar(request: HttpRequest, household: Household) -> HttpResponse:
    """List the open questions that resemble the one being typed."""
    try_again = similarity.loader.is_nearly_ready
    found = similarity.similar_to(QuestionForm(request.POST).preview().text, similarity.encoder())
    found = in_readers_language(found)
    given = answers_of(household).filter(question__in=found).exclude(value=None)
    answered = set(given.values_list("question", flat=True))
    context = {"similar": found, "answered": answered, "try_again": try_again}
    return render(request, "questions/asking/_similar.html", context)


@for_household
def my_questions(request: HttpRequest, household: Household) -> HttpResponse:
    page = page_of(request, posed_by(household))
    operations.mark_read(page)
    return render(request, "questions/asking/mine.html", {"page": page})


@for_household
def report(request: HttpRequest, household: Household, question_id: int) -> HttpResponse:
    question = get_object_or_404(answerable_by(household), status=Status.APPROVED, pk=question_id)
    form = ReportForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with show_refusal(form):
            operations.report(household, question, **form.cleaned_data, now=timezone.now())
            messages.success(request, _("Thank you. A moderator will look at that question."))
            return redirect("answer")
    return render(request, "questions/asking/report.html", {"question": question, "form": form})
