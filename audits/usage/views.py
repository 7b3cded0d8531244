"""The usage page."""

from datetime import date
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from audits.alerts.queries import current_alert
from audits.audit.views import shared_context
from audits.costs.figures import UsageCosts
from audits.costs.statement import statement_of
from audits.experiments.queries import invitation
from audits.news import operations as news
from audits.summary.cards import cards_of
from audits.tips.queries import first_tip
from audits.usage import charts
from audits.usage.forms import HistoryForm
from audits.usage.history import Against, Zoom, history_of
from audits.usage.queries import Overview, overview_of
from households.access import for_household
from households.models import Household
from trials.participation import operations as participation


@for_household
def usage(request: HttpRequest, household: Household) -> HttpResponse:
    """Show the usage page, or only its history when htmx pages through that."""
    if HtmxDetails(request).target == "history":
        if history := _history(request, household):
            return render(request, "audits/usage/_history.html", history)
        return HttpResponseClientRefresh()
    context = shared_context(household) | {"news": news.news_for(household)}
    context["this_week"] = participation.portal_texts_this_week(household, now=timezone.now())
    context["experiment"] = invitation(household)
    if overview := overview_of(household):
        context |= _comparison(overview) | _history(request, household, overview.last_day)
        alert = current_alert(household)
        context |= {"summary": cards_of(household), "alert": alert}
        context["costs"] = UsageCosts(household, overview.standing, alert)
    else:
        context["has_typed"] = household.typed_entries.exists()
    context["first_tip"] = first_tip(household)
    return render(request, "audits/usage/usage.html", context)


def _comparison(overview: Overview) -> dict[str, Any]:
    standing, similar = overview.standing, overview.similar
    context: dict[str, Any] = {"overview": overview, "standing": standing, "similar": similar}
    context["is_recent"] = standing and standing.is_recent(timezone.localdate())
    if standing and standing.peers and not standing.is_net_metered:
        context["beside"] = charts.beside_others(standing, standing.peers, similar)
        context["line_up"] = charts.line_up(standing, standing.peers)
    return context


def _history(
    request: HttpRequest, household: Household, newest: date | None = None
) -> dict[str, Any]:
    form = HistoryForm(request.GET)
    history = history_of(household, form.value_of("zoom"), form.value_of("day"), newest=newest)
    if history is None:
        return {}
    comparisons = charts.comparisons(history)
    against = form.value_of("against")
    if against not in comparisons:
        against = next(iter(comparisons), Against.OTHERS)
    cards = cards_of(household) if history.zoom == Zoom.MONTH else None
    return {
        "history": history,
        "statement": history.kwh is not None and statement_of(household, history.measured),
        "month": cards and cards.month_of(history.period.start),
        "is_past_summary": cards and cards.summary.begins_after(history.period.start),
        "history_chart": charts.of_history(history, against),
        "zooms": Zoom,
        "comparisons": comparisons,
        "against": against,
    }
