"""Pages for answering and reviewing answers, and the analyst's list of careless answering.

Every post redirects, so the pages work with htmx and without.
"""

import re
from dataclasses import dataclass
from typing import Self

from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from common.formatting import active_language
from common.pagination import SearchForm, page_of
from common.refusals import show_refusal
from households.access import for_household, for_role
from households.models import Household, Role
from questions.answering import operations
from questions.answering.careless import flagged
from questions.models import AnswerEvent, Question, State
from questions.queries import (
    answerable,
    answerable_by,
    answers_of,
    answers_to_review,
    first_open_question,
    own_event,
    text_matches,
)
from questions.routing import operations as routing

MAX_LISTED = 50


@dataclass(frozen=True)
class Route:
    """Where answering leads next: through a list of questions, back to a page, or through all."""

    listed: list[int] | None
    back: str | None

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        only, back = request.GET.get("only"), request.GET.get("back")
        listed = None if only is None else _numbers(only)[:MAX_LISTED]
        return cls(listed, back if back in ("review", "audit") else None)

    def query(
        self, *, without: int | None = None, after: AnswerEvent | None = None, notice: str = ""
    ) -> str:
        """Return the query string that carries this route to the next page."""
        parameters = {"back": self.back, "after": after.pk if after else None}
        if notice:
            parameters[notice] = 1
        if self.listed is not None:
            parameters["only"] = ",".join(str(pk) for pk in self.listed if pk != without)
        given = {name: value for name, value in parameters.items() if value is not None}
        return f"?{urlencode(given)}" if given else ""


@for_household
def next_question(request: HttpRequest, household: Household) -> HttpResponse:
    """Show the next question, or the pause at the end of a round."""
    if (listed := Route.of(request).listed) is not None:
        return _show_chosen(request, household, first_open_question(household, listed))
    upcoming = routing.current_round(household)
    if "after" in request.GET and upcoming.done == 0 and upcoming.length > 0:
        return _show(request, household, None, upcoming, is_pause=True)
    question, held_back = routing.next_question(household, now=timezone.now())
    return _show(request, household, question, upcoming, held_back=held_back[:MAX_LISTED])


@for_household
def one_question(request: HttpRequest, household: Household, question_id: int) -> HttpResponse:
    """Show a question that the household chose, or store its response to any question."""
    question = answerable().filter(pk=question_id).first()
    route = Route.of(request)
    if question is None:  # retired since it was shown, or never open
        return redirect(reverse("answer") + route.query(without=question_id, notice="closed"))
    if request.method != "POST":
        question = question.in_force
    if not answerable_by(household).filter(pk=question.pk).exists():
        return redirect(reverse("answer") + route.query(without=question_id, notice="unworded"))
    if request.method != "POST":
        return _show_chosen(request, household, question)
    with show_refusal(form := Form(request.POST)):
        event = _respond(request, household, question)
        if route.back:
            return redirect(reverse(route.back, query={"after": event.pk} if event else None))
        return redirect(reverse("answer") + route.query(without=question.pk, after=event))
    question.refresh_from_db()
    return _show(request, household, question, error=form.non_field_errors()[0])


@for_household
@require_POST
def undo(request: HttpRequest, household: Household, event_id: int) -> HttpResponse:
    event = get_object_or_404(AnswerEvent, pk=event_id, household=household)
    operations.undo(event, now=timezone.now())
    if (route := Route.of(request)).back:
        return redirect(route.back)
    return redirect(reverse("answer_question", args=[event.question_id]) + route.query())


@for_household
def review(request: HttpRequest, household: Household) -> HttpResponse:
    search = SearchForm(request.GET).words
    answers = answers_to_review(household).filter(text_matches("icontains", search, "question__"))
    if skipped := "skipped" in request.GET:
        answers = answers.filter(state=State.SKIPPED)
    context = {
        "page": page_of(request, answers.select_related("question").order_by("-given_at", "pk")),
        "search": search,
        "skipped": skipped,
        "last": _last_event(request, household),
        "route": Route(None, "review"),
    }
    return render(request, "questions/answering/review.html", context)


@for_household
@require_POST
def take_back(request: HttpRequest, household: Household, question_id: int) -> HttpResponse:
    """Take an answer back, even if its question has been retired."""
    given = get_object_or_404(answers_of(household), question_id=question_id)
    event = operations.take_back(household, given.question, now=timezone.now())
    return redirect(reverse("review", query={"after": event.pk}))


def _respond(request: HttpRequest, household: Household, question: Question) -> AnswerEvent | None:
    now = timezone.now()
    if "skip" in request.POST:
        return operations.skip(household, question, now=now)
    if "not_applicable" in request.POST:
        return operations.mark_not_applicable(household, question, now=now)
    question.version = next(iter(_numbers(request.POST.get("version", ""))), question.version)
    typed, fingerprint = request.POST.get("value", ""), request.POST.get("fingerprint", "")
    return operations.answer(household, question, typed, now=now, fingerprint=fingerprint)


def _show_chosen(
    request: HttpRequest, household: Household, question: Question | None
) -> HttpResponse:
    if question:
        routing.note_chosen(household, question, now=timezone.now())
    return _show(request, household, question)


def _show(
    request: HttpRequest,
    household: Household,
    question: Question | None,
    upcoming: routing.Round | None = None,
    **details: object,
) -> HttpResponse:
    answers = answers_to_review(household)
    states = dict(answers.values_list("question", "state"))
    was_seen = question and question.pk in states
    current = (
        answers.select_related("question").filter(question=question).first() if was_seen else None
    )
    language = current.language_to_show if current else active_language()
    context = {
        "question": question and question.only_in(language),
        "fingerprint": question and question.fingerprint(language),
        "current": current,
        "was_closed": "closed" in request.GET,
        "is_unworded": "unworded" in request.GET,
        "typed": request.POST.get("value", ""),
        "round": upcoming or routing.current_round(household),
        "route": Route.of(request),
        "last": _last_event(request, household),
        "answered": list(states.values()).count(State.ANSWERED),
        "skipped": State.SKIPPED in states.values(),
    }
    return render(request, "questions/answering/answer.html", context | details)


def _last_event(request: HttpRequest, household: Household) -> AnswerEvent | None:
    return own_event(household, request.GET.get("after", ""))


def _numbers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,18}", text)]


@for_role(Role.ANALYST)
def careless(request: HttpRequest) -> HttpResponse:
    worst_first = flagged().order_by("-too_fast", "-same_button", "-last_event")
    page = page_of(request, worst_first.select_related("household"))
    rows = [(signs.household.pseudonym, signs) for signs in page]
    return render(request, "questions/answering/careless.html", {"page": page, "rows": rows})
