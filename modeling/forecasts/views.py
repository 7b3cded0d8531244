"""The analyst's view of how earlier forecasts fared."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from households.access import for_role
from households.models import Role
from modeling.forecasts import queries
from modeling.forecasts.network.views import run_context
from modeling.forecasts.summary import Section


@for_role(Role.ANALYST)
def forecasts(request: HttpRequest) -> HttpResponse:
    context, backtest = run_context(), queries.backtest()
    assessments = context["run"].assessments if context["run"] else []
    # The backtest follows the readings, and the network does not. They share a table until then.
    sections = [
        Section(score, next((each for each in assessments if each.backtest == score), None))
        for score in (backtest.scores if backtest else [])
    ]
    is_outdated = len(assessments) > sum(bool(each.network) for each in sections)
    context |= {"backtest": backtest, "sections": sections, "is_outdated": is_outdated}
    return render(request, "modeling/forecasts/forecasts.html", context)
