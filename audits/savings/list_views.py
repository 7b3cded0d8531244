"""The analyst's pages for what lists of meters saved."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

import jobs.queries
from audits.costs.queries import default_prices
from common.file_messages import in_words
from common.pagination import page_of
from common.period import Period
from common.tables.errors import BadFile
from households.access import for_role, signed_in_user
from households.models import Role
from modeling.methods.savings.results import Verdict
from modeling.savings import operations, queries, wording
from modeling.savings.forms import ListForm
from modeling.savings.results import LeftOut


@for_role(Role.ANALYST)
def lists(request: HttpRequest) -> HttpResponse:
    form = ListForm(request.POST, request.FILES) if request.method == "POST" else ListForm()
    if form.is_valid():
        name, user = form.cleaned_data["name"], signed_in_user(request)
        try:
            return redirect(
                "savings_list", operations.start(name, form.read(), form.end, by=user).pk
            )
        except BadFile as error:
            form.add_error(None, in_words(error.message))
    context = {"form": form, "page": page_of(request, queries.savings_lists())}
    return render(request, "audits/savings/lists.html", context)


@for_role(Role.ANALYST)
def one_list(request: HttpRequest, list_id: int) -> HttpResponse:
    live = jobs.queries.live_context()
    found = get_object_or_404(queries.savings_lists(), pk=list_id)
    context: dict[str, Any] = {"list": found, "job": found.job, "warning": wording.WARNING}
    context |= live if found.job.is_unfinished else {}
    if total := found.total:
        context |= {"total": total, "headline": wording.headline(total)}
        context |= {"explanation": wording.explanation(total), "left_out": wording.left_out(total)}
    if total and (saving := total.saving):
        context["chart"] = wording.chart(saving, total.homes)
        context["held_back"] = total.left_out.get(LeftOut.PRIVACY)
        if total.verdict != Verdict.UNCLEAR and (prices := default_prices()):
            period = Period.window_to(found.last_day, total.mean_days)
            prices = prices.at_a_use_of(saving.expected_kwh / total.homes / len(period))
            context["worth"] = prices.worth(saving.saved, during=period)
    return render(request, "audits/savings/list.html", context)
