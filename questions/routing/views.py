"""What is being asked and how it is answered, for analysts and operators."""

import numpy as np
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from common.pagination import SearchForm, page_of
from common.refusals import show_refusal
from households.access import for_role, signed_in_user
from households.models import Role
from households.queries import current_study
from questions.models import Answer, Question, Showing, State
from questions.moderation import operations as moderation
from questions.queries import (
    answer_count,
    count_per_question,
    languages_by_key,
    open_questions,
    text_matches,
)
from questions.routing.operations import routing_weights
from questions.routing.sampling import TYPICAL_SITTING, expected_reach

PASSED_OVER = [state for state in State if state != State.ANSWERED]


@for_role(Role.ANALYST)
def routing(request: HttpRequest) -> HttpResponse:
    search = SearchForm(request.GET).words
    ranked = open_questions().order_by("-is_pinned", "-priority", "pk")
    # Page first: SQLite would count the answers to every question before it sorts.
    page = page_of(
        request, ranked.filter(text_matches("icontains", search)).values_list("pk", flat=True)
    )
    on_page = ranked.filter(pk__in=list(page)).select_related("covered_by")
    counted = on_page.annotate(
        shown=count_per_question(Showing.objects.all()),
        answered=answer_count(),
        passed_over=count_per_question(Answer.objects.filter(state__in=PASSED_OVER)),
    )
    shares = _reach()
    context = {
        "page": page,
        "rows": [(question, 100 * shares.get(question.key, 0)) for question in counted],
        "sitting": TYPICAL_SITTING,
        "search": search,
    }
    return render(request, "questions/routing/routing.html", context)


def _reach() -> dict[str, float]:
    """Return each question's reach by key, in the language in which it is highest."""
    weights, languages = routing_weights(), languages_by_key()
    shares: dict[str, float] = {}
    for language in current_study().languages:
        keys = [key for key in weights if language in languages.get(key, ())]
        reach = expected_reach(np.array([weights[key] for key in keys]), TYPICAL_SITTING)
        for key, share in zip(keys, reach, strict=True):
            shares[key] = max(share, shares.get(key, 0))
    return shares


@for_role(Role.OPERATOR)
@require_POST
def pin(request: HttpRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(Question, pk=question_id)
    pinned = request.POST.get("pinned") == "yes"
    said = (
        _("Every home is now asked this first: “%(text)s”") if pinned else _("Unpinned: “%(text)s”")
    )
    with show_refusal(request):
        moderation.pin(question, pinned=pinned, by=signed_in_user(request), now=timezone.now())
        messages.success(request, said % {"text": question.worded.text})
    return redirect(reverse("routing", query=request.GET))
