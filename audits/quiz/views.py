"""The quiz page."""

from dataclasses import replace
from random import Random

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.audit.queries import audit_of
from audits.day.queries import show_day
from audits.quiz import items
from audits.quiz.forms import QuizForm
from common.formatting import active_language
from households.access import for_household
from households.models import Household
from trials.models import Assignment, Quiz
from trials.quiz import operations as quiz_operations


@for_household
def quiz(request: HttpRequest, household: Household) -> HttpResponse:
    """Set and score the quiz that a household is invited to, or show its last one's answers."""
    now = timezone.now()
    if (assignment := quiz_operations.invitation(household, now=now)) is None:
        finished = Quiz.objects.exclude(finished_at=None)
        taken = finished.filter(assignment__household=household).last()
        answers = taken and [
            (item, item.options[item.right], None if chosen is None else item.options[chosen])
            for item, chosen in zip(quiz_operations.items_of(taken), taken.chosen, strict=True)
        ]
        return render(request, "audits/quiz/quiz.html", {"answers": answers})

    if request.method == "POST" and (opened := Quiz.objects.filter(assignment=assignment).first()):
        form = QuizForm(request.POST, opened)
        if form.is_valid():
            quiz_operations.finish(opened, form.chosen, **form.ratings, now=now)
        elif form.has_error("opened"):
            messages.error(request, _("Your audit has changed, and so have these questions."))
        else:
            return render(request, "audits/quiz/quiz.html", {"form": form})
        return redirect("quiz")
    if not (asked := _items(assignment)):
        return render(request, "audits/quiz/quiz.html")
    form = QuizForm(None, quiz_operations.open_quiz(assignment, asked, now=now))
    return render(request, "audits/quiz/quiz.html", {"form": form})


def _items(assignment: Assignment) -> list[quiz_operations.Item]:
    """Return a household's quiz items. Every arm of a trial is asked about the same pages."""
    household, rng = assignment.household, Random(assignment.pk)
    audit = audit_of(household).audit
    asked = items.about_audit(audit, rng) if audit else []
    if assignment.trial.varies_day:
        for insight in show_day(household, now=timezone.now()).insights[:1]:
            asked += items.about_day(insight, rng)
    return [replace(item, language=active_language()) for item in asked]
