"""The operator's page of home reports, and their sheets and table."""

from collections.abc import Iterator

from allauth.account.decorators import reauthentication_required
from django.db.models import Count, Max, Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from audits.reports.sheets import Sheet, merge_rows
from common.pagination import page_of
from common.refusals import show_refusal
from common.tables.writing import to_csv
from energyminder.mailings import files, operations, storage
from energyminder.mailings.forms import MailingForm
from energyminder.mailings.months import printable_months
from energyminder.models import Disclosure, Mailing
from households.access import for_role, signed_in_user
from households.models import Role
from households.queries import absolute_url
from jobs.models import Status
from jobs.queries import live_context
from meters.queries import of_unknown_residents
from trials.mailings.queries import current_trial


@for_role(Role.OPERATOR)
def mailings(request: HttpRequest) -> HttpResponse:
    """Show the prepared mailing and the log, and let the operator order another."""
    live, now = live_context(), timezone.now()
    months, trial = printable_months(), current_trial()
    order = Mailing(posted_on=timezone.localdate())
    form = MailingForm(request.POST or None, instance=order, months=months, trial=trial)
    if form.is_valid():
        with show_refusal(form):
            operations.request_mailing(order, now=now)
            return redirect("mailings")
    context: dict[str, object] = {
        "form": form if months else None,
        "trial": trial,
        "unknown_residents": of_unknown_residents().count(),
        "address": absolute_url("/", request),
        "page": page_of(request, Disclosure.objects.exclude(report_month=None).order_by("-pk")),
    }
    if mailing := storage.kept(now=now).last():
        ends = {"first": Min("meter__identifier"), "last": Max("meter__identifier")}
        parts = mailing.entries.exclude(part=None).values("part").order_by("part")
        context |= {
            "mailing": mailing,
            "parts": parts.annotate(sheets=Count("pk"), **ends),
            "held_back": mailing.entries.filter(part=None).count(),
        }
    return render(request, "energyminder/mailings/mailings.html", context | live)


@for_role(Role.OPERATOR)
@reauthentication_required
def print_part(request: HttpRequest, mailing_id: int, part: int) -> HttpResponse:
    """Show one part of a mailing, ready to print."""
    with show_refusal(request):
        context = {
            "sheets": list(_sheets(request, mailing_id, part)),
            "address": absolute_url("/", request),
        }
        return render(request, files.TEMPLATE, context)
    return redirect("mailings")


@for_role(Role.OPERATOR)
@reauthentication_required
def table(request: HttpRequest, mailing_id: int) -> HttpResponse:
    """Return a whole mailing as a CSV file, for a mail merge."""
    with show_refusal(request):
        rows = merge_rows(_sheets(request, mailing_id, None))
        attachment = {"Content-Disposition": 'attachment; filename="reports.csv"'}
        return HttpResponse(to_csv(rows), content_type="text/csv", headers=attachment)
    return redirect("mailings")


def _sheets(request: HttpRequest, mailing_id: int, part: int | None) -> Iterator[Sheet]:
    now = timezone.now()
    mailing = get_object_or_404(storage.kept(now=now), pk=mailing_id, job__status=Status.DONE)
    entries = operations.hand_over(mailing, part, by=signed_in_user(request), now=now)
    return operations.sheets(entries, operations.join_codes(), request)
