"""The “Your day” page, reactions to its guesses, and the analysts' gallery of its views."""

from dataclasses import replace
from datetime import datetime

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from audits.costs import figures
from audits.costs.queries import default_prices
from audits.day import charts
from audits.day.charts import View
from audits.day.insight import example
from audits.day.queries import day_of, show_day
from audits.tips import queries as tip_queries
from households.access import for_household, for_role, has_role
from households.models import Household, Role
from households.queries import current_study
from modeling.patterns import operations as patterns
from modeling.patterns import queries
from trials.participation import operations as participation
from trials.quiz import operations as quiz

REACTIONS = {"right": True, "wrong": False, "": None}


@for_household
def day(request: HttpRequest, household: Household) -> HttpResponse:
    # Read before the page's data, so that a fit in between brings a refresh.
    live = {"socket": "/ws/day/", "revision": queries.page_revision()}
    now = timezone.now()
    found, views = show_day(household, now=now), _views_for(request, household, now)
    if not found.insights:  # the other views show nothing but a guess
        views = [each for each in views if each in charts.LOOKS] or views
    view = next((each for each in views if each == request.GET.get("view")), views[0])
    context = {
        "day": found,
        "views": views,
        "view": view,
        "cards": [(insight, charts.of_insight(insight, view)) for insight in found.insights],
        "worth": figures.of_guesses(household, found.insights),
        "chart": found.profile
        and charts.of_profile(found.profile, view if view in charts.LOOKS else View.BARS, []),
        "week_chart": found.profile and charts.of_weekdays_and_weekends(found.profile),
        "base_load_cost": found.profile and figures.of_base_load(household, found.profile),
        "offers_quiz": found.insights and quiz.invitation(household, now=now),
        "tips": tip_queries.shortlist(tip_queries.fitting(household, found)),
        "has_marks": household.tipmark_set.exists(),
    }
    return render(request, "audits/day/day.html", context | live)


def _views_for(request: HttpRequest, household: Household, now: datetime) -> list[View]:
    """Return the views that a household can switch between. The page opens with the first."""
    if (page := participation.page_variant_for(household, now=now)) and page.day_view:
        return [View(page.day_view)]
    default = current_study().day_view
    if default and participation.is_in_day_trial(household, now=now):
        default = ""  # or adopting a view would change the control halfway through
    others = list(View) if has_role(request.user, Role.ANALYST) else []
    return list(dict.fromkeys([*charts.usual_views(default), *others]))


@for_household
@require_POST
def react(request: HttpRequest, household: Household, question_id: int) -> HttpResponse:
    """Store whether the household says that a guess is right."""
    if (said := request.POST.get("reaction")) not in REACTIONS:
        raise BadRequest("Unknown reaction")
    insight = day_of(household).insight_about(question_id)
    if insight is None or request.POST.get("guess") != str(int(insight.says_yes)):
        # The page is out of date, and the reaction is to a guess that no longer stands.
        return HttpResponseClientRefresh() if HtmxDetails(request) else redirect("day")
    patterns.record_reaction(insight.guess, is_right=REACTIONS[said], now=timezone.now())
    if not HtmxDetails(request):
        return redirect("day")
    context = {"insight": replace(insight, is_right=REACTIONS[said])}
    return render(request, "audits/day/_reaction.html", context)


@for_role(Role.ANALYST)
def variants(request: HttpRequest) -> HttpResponse:
    """Show every view of a guess, on a made-up home."""
    insight = example(timezone.localdate())
    offered = charts.usual_views(current_study().day_view)
    cards = [(view, view in offered, charts.of_insight(insight, view)) for view in View]
    context = {"insight": insight, "cards": cards}
    context["cost"] = figures.of_hours(default_prices(), insight)
    return render(request, "audits/day/variants.html", context)
