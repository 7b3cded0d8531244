"""The audit page, its one-line summary, and trying out another answer."""

from typing import Any

from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from audits.audit.queries import audit_of, quick_audit_of
from audits.costs import figures
from audits.milestones import operations as milestones
from audits.news import operations as news
from audits.queries import page_revision
from audits.summary.cards import cards_of
from audits.tips.queries import for_cards
from common import privacy_gate
from common.formatting import active_language
from common.refusals import show_refusal
from households.access import for_household
from households.admission.queries import waiting
from households.models import Household
from households.queries import current_study
from meters.usage.household import readings_of
from questions import values
from questions.answering.queries import value_before
from questions.queries import own_event, unseen_questions
from trials.models import Page
from trials.participation import operations as participation
from trials.quiz import operations as quiz


@for_household
def audit(request: HttpRequest, household: Household) -> HttpResponse:
    context = shared_context(household)
    result = audit_of(household)
    explained = result.shown
    context |= {"fit": result.fit, "standing": result.standing, "audit": explained}
    context["summary"] = cards_of(household)
    context["has_own_readings"] = readings_of(household).has_own
    context["team_note"] = _team_note()
    if explained and explained.cards:
        milestones.note_audit_seen(household, request.session)
        context["worth"] = figures.of_cards(household, explained)
        context["tips"] = for_cards(household, [card.question for card in explained.cards])
    if result.audit and result.audit.cards:
        news.note_audit_seen(household)
        now = timezone.now()
        context["offers_quiz"] = quiz.invitation(household, now=now) is not None
        if participation.page_variant_for(household, now=now) == Page.PLAIN_AUDIT:
            context["cards"] = result.audit.cards_by_size
            return render(request, "audits/audit/plain.html", context)
    return render(request, "audits/audit/audit.html", context)


@for_household
def glance(request: HttpRequest, household: Household) -> HttpResponse:
    """Show the audit in one line beside the questions. It loads apart, so answering never waits."""
    result = quick_audit_of(household)
    last = own_event(household, request.GET.get("after", ""))
    context: dict[str, Any] = {"audit": result.shown}
    if result.audit and last:
        context["change"] = result.audit.change_from(last.question, value_before(last))
        context["is_left_out"] = result.audit.leaves_out(last.question)
    return render(request, "audits/audit/_glance.html", context)


@for_household
@require_POST
def what_if(request: HttpRequest, household: Household, question_id: int) -> HttpResponse:
    """Show the estimate for an imagined answer, and store nothing.

    It is a POST to keep even an imagined answer out of URLs and logs.
    """
    explained = quick_audit_of(household).shown
    if explained is None or (card := explained.card_for(question_id)) is None:
        return HttpResponseClientRefresh()
    with show_refusal(form := Form(request.POST)):
        value = values.read(card.question, request.POST.get("value", ""))
        change, counted_as = explained.what_if(card.question, value)
        context = {
            "audit": explained,
            "card": card,
            "answer": values.write(card.question, value),
            "change": change,
            "cost": figures.of_change(household, card, change),
            "counted_as": "" if counted_as is None else values.write(card.question, counted_as),
        }
        return render(request, "audits/audit/_what_if.html", context)
    return render(request, "audits/audit/_what_if.html", {"error": form.non_field_errors()[0]})


def _team_note() -> str:
    """Return the study's note on outside factors, if it has one in the reader's language."""
    wording = current_study().worded
    return wording.outside_factors if wording.language == active_language() else ""


def shared_context(household: Household) -> dict[str, Any]:
    """Return the template context that the audit and usage pages share."""
    occupancy = next(reversed(readings_of(household).occupancies), None)
    return {
        # Read before the page's data, so that a fit in between brings a refresh.
        "revision": page_revision(),
        "socket": "/ws/audit/",
        "has_meter": occupancy is not None and occupancy.end is None,
        "occupancy": occupancy,
        "is_waiting": lambda: not occupancy and waiting().filter(pk=household.pk).exists(),
        "has_questions": unseen_questions(household).exists,  # asked only where it is shown
        "min_homes": privacy_gate.MIN_HOMES,
    }
