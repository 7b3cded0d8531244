"""The operator's page on the state of the readings."""

from django.contrib import messages
from django.db.models import Avg, Count, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from django.views.decorators.http import require_POST

import jobs.queries
from common.charts import Chart, Series
from common.formatting import written
from common.pagination import page_of
from common.period import Period
from households.access import for_role
from households.models import Role
from meters.health import tasks
from meters.imports import operations as imports
from meters.models import Checkup, Health, Import, Meter, Upload
from meters.occupancies import operations as occupancies
from meters.usage.daily import MIN_COVERAGE

LISTS = {
    "implausible": (pgettext_lazy("several meters", "Implausible"), ~Q(doubt="")),
    "stale": (pgettext_lazy("several meters", "Stale"), Q(is_stale=True)),
    "patchy": (gettext_lazy("With gaps"), Q(is_stale=False, coverage__lt=MIN_COVERAGE)),
    "decided": (gettext_lazy("Decided by hand"), ~Q(meter__ruling="")),
}


@for_role(Role.OPERATOR)
def data(request: HttpRequest) -> HttpResponse:
    """Show the last checkup, and one list of the meters that need a look."""
    live = jobs.queries.live_context()
    shown = wanted if (wanted := request.GET.get("list", "")) in LISTS else "implausible"
    meters = Health.objects.filter(LISTS[shown][1]).select_related("meter__owner__user")
    counts = {name: Count("pk", filter=condition) for name, (_label, condition) in LISTS.items()}
    fed = Upload.objects.filter(channel=Import.Channel.FEED).select_related("job")
    totals = Health.objects.aggregate(meters=Count("pk"), covered=Avg("coverage"), **counts)
    context = {
        "shown": shown,
        "tabs": [(name, label, totals[name]) for name, (label, _condition) in LISTS.items()],
        "page": page_of(request, meters.order_by("meter__identifier", "pk")),
        "totals": totals,
        "is_outdated": tasks.is_outdated(),
        "has_held": imports.held_imports().exists(),
        "last_feed": fed.order_by("pk").last(),
    }
    if (checkup := Checkup.objects.first()) and checkup.last_day:
        days = Period.window_to(checkup.last_day, len(checkup.meters_by_day)).days
        series = [Series(_("Meters with readings"), "bars", checkup.meters_by_day)]
        labels = [written(day, "j M") for day in days]
        context |= {
            "checkup": checkup,
            "is_behind": timezone.localdate() - checkup.last_day > tasks.STALE_AFTER,
            "chart": Chart("coverage", _("Day"), labels, series, unit=_("Meters")),
        }
    return render(request, "meters/health/data.html", context | live)


@for_role(Role.OPERATOR)
@require_POST
def rule(request: HttpRequest, meter_id: int) -> HttpResponse:
    """Record whether the operator wants a meter counted in averages and models."""
    meter = get_object_or_404(Meter, pk=meter_id)
    if (ruling := request.POST.get("ruling")) not in Meter.Ruling.values:
        return HttpResponseBadRequest()
    occupancies.set_ruling(meter, Meter.Ruling(ruling), now=timezone.now())
    messages.success(request, _("Saved. Averages and models follow in a moment."))
    return redirect("meter", meter.pk) if "on_its_page" in request.POST else redirect("data")
