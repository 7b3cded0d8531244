"""The analyst's page of exports, and their download."""

from allauth.account.decorators import reauthentication_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from common.pagination import page_of
from common.refusals import show_refusal
from energyminder.exports import hours, operations, storage
from energyminder.exports.forms import ExportForm
from energyminder.models import Disclosure
from households.access import for_role, signed_in_user
from households.models import Role
from jobs.queries import live_context
from modeling.analyses.queries import finished_analyses


@for_role(Role.ANALYST)
def exports(request: HttpRequest) -> HttpResponse:
    if request.method == "POST" and (form := ExportForm(request.POST)).is_valid():
        hourly = form.cleaned_data["hourly"]
        with show_refusal(request):
            operations.request_export(by=signed_in_user(request), now=timezone.now(), hourly=hourly)
        return redirect("exports")
    live = live_context()
    newest = storage.recent(now=timezone.now()).first()
    context = {
        "form": ExportForm(),
        "why_no_hours": hours.obstacle(),
        "export": newest,
        "is_available": newest and storage.is_available(newest),
        "analysis": finished_analyses().first(),
        "page": page_of(request, Disclosure.objects.order_by("-pk")),
    }
    return render(request, "energyminder/exports/exports.html", context | live)


@for_role(Role.ANALYST)
@reauthentication_required
def download(request: HttpRequest, export_id: int) -> HttpResponseBase:
    now, channel = timezone.now(), Disclosure.Channel.PAGE
    export = get_object_or_404(storage.recent(now=now), pk=export_id)
    with show_refusal(request):
        return operations.download(export, by=signed_in_user(request), channel=channel, now=now)
    return redirect("exports")
