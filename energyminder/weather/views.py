"""The operator's Weather page."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from common.file_messages import size_in_words
from common.refusals import show_refusal
from energyminder.weather import operations
from energyminder.weather.forms import FileForm, PlaceForm, SearchForm
from energyminder.weather.queries import day_at, readings_period, trouble
from energyminder.weather.reading import MAX_BYTES
from energyminder.weather.tasks import fetch_weather, is_due
from households.access import for_role
from households.models import Role
from jobs.operations import enqueue
from jobs.queries import live_context
from weather import charts, queries
from weather.coverage import Coverage
from weather.fetching import open_meteo
from weather.fetching import operations as fetching
from weather.operations import remove_uploaded

MOST_GAPS_SHOWN = 5


@for_role(Role.OPERATOR)
def weather(request: HttpRequest) -> HttpResponse:
    form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
    if form.is_valid():
        given = form.cleaned_data
        with show_refusal(form, "file"):
            stored = operations.import_upload(
                given["file"], given["encoding"], given["dates"], now=timezone.now()
            )
            messages.success(request, str(stored))
            return redirect("weather")
    return _render(request, form)


@for_role(Role.OPERATOR)
def find_town(request: HttpRequest) -> HttpResponse:
    """Search only on a POST, so that no link or prefetch sends anything out."""
    form, towns = SearchForm(request.POST or None), None
    if form.is_valid():
        try:
            towns = open_meteo.search(form.cleaned_data["town"])
        except open_meteo.NoAnswer as error:
            form.add_error("town", str(error))
    context = {
        "form": form,
        "towns": towns,
        "place": queries.place(),
        "can_fetch": open_meteo.is_on(),
        "has_key": bool(settings.WEATHER_KEY),
    }
    return render(request, "energyminder/weather/find_town.html", context)


@for_role(Role.OPERATOR)
@require_POST
def change(request: HttpRequest) -> HttpResponse:
    """Do what the button that was pressed says."""
    with show_refusal(request):
        match request.POST.get("action"):
            case "choose" if (form := PlaceForm(request.POST)).is_valid():
                fetching.choose_place(**form.cleaned_data)
                enqueue(fetch_weather)
            case "resume":
                fetching.resume()
                enqueue(fetch_weather)
            case "stop":
                fetching.stop()
            case "forget":
                fetching.forget_place()
                messages.success(request, _("The place and its weather are removed."))
            case "remove_uploaded":
                remove_uploaded()
                messages.success(request, _("The weather from files is removed."))
            case _:
                return HttpResponseBadRequest()
    return redirect("weather")


def _render(request: HttpRequest, form: FileForm) -> HttpResponse:
    live, now = live_context(), timezone.now()
    daily = queries.daily_weather()
    coverage = Coverage.of(daily, readings_period(), day_at(now))
    context: dict[str, Any] = {
        "form": form,
        "most_bytes": MAX_BYTES,
        "most_size": size_in_words(MAX_BYTES),
        "coverage": coverage,
        "gaps": coverage.gaps[::-1][:MOST_GAPS_SHOWN],
        "more_gaps": len(coverage.gaps[MOST_GAPS_SHOWN:]),
        "old_forecasts": queries.days_left_as_forecast(before=day_at(now)),
        "chart": coverage.shown and charts.temperatures(daily, coverage.shown),
        "place": queries.place(),
        "is_due": is_due(now),
        "summary": queries.summary(),
        "trouble": trouble(now=now),
        "can_fetch": open_meteo.is_on(),
    }
    return render(request, "energyminder/weather/weather.html", context | live)
