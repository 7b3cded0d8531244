"""The analyst's view of the daily patterns, and the moderator's say on which are shown."""

from copy import copy

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.translation import gettext as _

import jobs.queries
from common import privacy_gate
from common.pagination import page_of
from households.access import for_role, signed_in_user
from households.models import Role
from modeling.models import Pattern, PatternRun
from modeling.patterns import heatmap, queries
from modeling.patterns.forms import GuessWordingForm
from questions.models import Kind, Question
from questions.moderation import operations as moderation
from questions.moderation.decisions import AlreadyDecided
from questions.queries import text_matches, yes_no_questions


@for_role(Role.ANALYST)
def patterns(request: HttpRequest) -> HttpResponse:
    live, found = jobs.queries.live_context(), queries.patterns()
    context = {
        "run": PatternRun.objects.last(),
        "page": page_of(request, found),
        "convincing": sum(pattern.beats_chance for pattern in found),
        "untried": yes_no_questions().count() - len(found),
        "min_homes": privacy_gate.MIN_HOMES,
    }
    return render(request, "modeling/patterns/list.html", context | live)


@for_role(Role.ANALYST)
def pattern(request: HttpRequest, question_id: int) -> HttpResponse:
    found = next((each for each in queries.patterns() if each.question_id == question_id), None)
    if found is None:
        raise Http404
    wanted = request.GET.get("explainer")
    tabled = min(found.qualities, key=lambda each: each.explainer != wanted, default=None)
    context = {
        "pattern": found,
        "min_homes": privacy_gate.MIN_HOMES,
        "tabled": tabled,
        "rows": tabled and heatmap.rows_of(tabled),
        "weekdays": WEEKDAYS_ABBR.values(),
    }
    return render(request, "modeling/patterns/pattern.html", context)


@for_role(Role.MODERATOR)
def guessable(request: HttpRequest) -> HttpResponse:
    """List the yes/no questions, with those first that are guessed or could be."""
    search = request.GET.get("q", "")
    asked = yes_no_questions().filter(text_matches("icontains", search))
    convincing = set(Pattern.objects.filter(beats_chance=True).values_list("question", flat=True))
    ranked = sorted(
        asked.select_related("pattern", "network").defer("pattern__explainers"),
        key=lambda each: (not each.may_be_guessed, each.pk not in convincing, each.pk),
    )
    context = {
        "page": page_of(request, ranked),
        "search": search,
        "min_homes": privacy_gate.MIN_HOMES,
    }
    return render(request, "modeling/patterns/guessable.html", context)


@for_role(Role.MODERATOR)
def decide_on_guesses(request: HttpRequest, question_id: int) -> HttpResponse:
    """Allow, reword or stop the guesses about one question."""
    question = get_object_or_404(Question.objects.filter(kind=Kind.YES_NO), pk=question_id)
    action, by, now = request.POST.get("action"), signed_in_user(request), timezone.now()
    form = GuessWordingForm(
        request.POST if action in ("allow", "save") else None, instance=copy(question)
    )
    if action == "stop":
        moderation.stop_guesses(question, by=by, now=now)
        messages.success(request, _("Stopped. No household sees a guess about this any more."))
    elif not yes_no_questions().filter(pk=question.pk).exists():
        messages.error(
            request, _("No model uses this question now, so nothing is guessed about it.")
        )
    elif action == "save" and not question.may_be_guessed:
        messages.error(request, AlreadyDecided(question).messages[0])
    elif form.is_valid():
        moderation.allow_guesses(question, **form.cleaned_data, by=by, now=now)
        messages.success(request, _("Allowed. Homes get a guess once its model beats chance."))
    else:
        context = {"question": question, "form": form}
        return render(request, "modeling/patterns/decide.html", context)
    return redirect("guessable")
