"""The page that says how the study is going."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from common.charts import Chart, Series
from common.formatting import written
from energyminder.progress import queries
from energyminder.progress.activity import Day
from energyminder.status.queries import check_services
from households.access import for_role, signed_in_user
from households.models import Role
from meters.imports.operations import held_imports


@for_role(Role.ANALYST)
def progress(request: HttpRequest) -> HttpResponse:
    now = timezone.now()
    overview = queries.overview(now=now)
    stages = overview.funnel
    context: dict[str, Any] = {
        "overview": overview,
        "most": max(stage.homes for stage in stages),
        "stops": [stage for stage in stages if stage.stopped_before],
        "charts": _charts(overview.days),
        "mailings": [day for day in overview.days if day.has_mailing],
    }
    if signed_in_user(request).is_operator:  # this is their first page, so trouble must show here
        context["faults"] = sum(not check.is_well for check in check_services(now=now))
        context["has_held"] = held_imports().exists()
    return render(request, "energyminder/progress/progress.html", context)


def _charts(days: list[Day]) -> list[tuple[Chart, int]]:
    """Return a chart and a total for each kind of event, or nothing if every day was quiet."""
    if all(day.is_quiet for day in days):
        return []
    labels = [written(day.day, "j M") for day in days]
    marked = [place for place, day in enumerate(days) if day.has_mailing]
    counts = {
        _("Joins"): [day.joins for day in days],
        _("Answers"): [day.answers for day in days],
        _("Questions posed"): [day.questions for day in days],
    }
    return [
        (
            Chart("by-day", _("Day"), labels, [Series(title, "bars", each)], title, marked=marked),
            sum(each),
        )
        for title, each in counts.items()
    ]
