from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from households.access import for_household
from households.models import Household
from households.paging import page_of
from questions import asking
from questions.forms import QuestionForm
from questions.models import Kind


@for_household
def ask(request: HttpRequest, household: Household) -> HttpResponse:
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
def my_questions(request: HttpRequest, household: Household) -> HttpResponse:
    page = page_of(request, household.questions.order_by("-pk"))
    return render(request, "questions/mine.html", {"page": page})
