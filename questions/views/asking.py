from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from households.access import for_household
from households.models import Household
from households.paging import page_of
from questions import asking, queries
from questions.forms import QuestionForm, ReportForm
from questions.likeness import loading
from questions.likeness.comparing import similar_to
from questions.models import Kind


@for_household
def ask(request: HttpRequest, household: Household) -> HttpResponse:
    loading.encoder()  # it loads while the author thinks
    form = QuestionForm(request.POST or None, initial={"kind": Kind.YES_NO})
    if form.is_valid():
        try:
            asking.pose(household, form.instance, now=timezone.now())
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, _("Thank you. A moderator will read your question soon."))
            return redirect("my_questions")
    context = {"form": form, "question": form.preview(), "has_asked": household.questions.exists()}
    return render(request, "questions/ask.html", context)


@for_household
@require_POST
def preview(request: HttpRequest, household: Household) -> HttpResponse:
    question = QuestionForm(request.POST).preview()
    return render(request, "questions/_preview.html", {"question": question})


@for_household
@require_POST
def similar(request: HttpRequest, household: Household) -> HttpResponse:
    try_again = loading.loader.is_nearly_ready
    found = similar_to(QuestionForm(request.POST).preview().text, loading.encoder())
    given = queries.answers_of(household).filter(question__in=found).exclude(value=None)
    answered = set(given.values_list("question", flat=True))
    context = {"similar": found, "answered": answered, "try_again": try_again}
    return render(request, "questions/_similar.html", context)


@for_household
def my_questions(request: HttpRequest, household: Household) -> HttpResponse:
    page = page_of(request, queries.posed_by(household))
    asking.mark_read(page)
    return render(request, "questions/mine.html", {"page": page})


@for_household
def report(request: HttpRequest, household: Household, question_id: int) -> HttpResponse:
    question = get_object_or_404(queries.open_questions(), pk=question_id)
    form = ReportForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            asking.report(household, question, **form.cleaned_data, now=timezone.now())
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, _("Thank you. A moderator will look at that question."))
            return redirect("answer")
    return render(request, "questions/report.html", {"question": question, "form": form})
