"""The pages for files, which serve a household for its own and an operator for the utility's."""

from datetime import date
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from common.charts import Chart, Series
from common.file_messages import in_words, size_in_words
from common.formatting import written
from common.pagination import page_of
from common.refusals import show_refusal
from households.access import for_role, signed_in_user
from households.models import Household, Role
from households.queries import absolute_url
from households.study.operations import is_closed
from meters import queries
from meters.formats.detection import OWN_DESCRIPTION
from meters.imports import operations as imports
from meters.models import Import, SavedMapping, Upload
from meters.uploads import operations
from meters.uploads.choices import Choices, most_bytes
from meters.uploads.forms import (
    AskAgainForm,
    EncodingForm,
    FileForm,
    MappingForm,
    MetersForm,
    QuestionForm,
    SettingsForm,
    UploadForm,
)

Owner = Household | None
FORMS: dict[str, type[UploadForm]] = {
    "settings": SettingsForm,
    "encoding": EncodingForm,
    "table": MappingForm,
    "meters": MetersForm,
    "question": QuestionForm,
    "notes": AskAgainForm,
}
SHOWN_UPLOADS = 10
SETTLED = [Upload.Step.STORED, Upload.Step.HELD]


def files(request: HttpRequest, owner: Owner) -> HttpResponse:
    """Show the log of imports, and take a new file."""
    form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
    if form.is_valid():
        with show_refusal(form, "file"):
            upload = operations.receive(
                form.cleaned_data["file"],
                Choices(),
                owner=owner,
                channel=Import.Channel.PAGE,
                by=signed_in_user(request),
                now=timezone.now(),
            )
            return _go(request, "upload", upload.pk)
    context = {
        "owner": owner,
        "form": form,
        "most_bytes": most_bytes(owner),
        "most_size": size_in_words(most_bytes(owner)),
        "open_uploads": _uploads(owner).exclude(step__in=SETTLED)[:SHOWN_UPLOADS],
        "held": imports.held_imports().filter(owner=owner)[:SHOWN_UPLOADS],
        "page": page_of(request, queries.import_log(owner)),
        "mappings": SavedMapping.objects.filter(owner=owner).order_by("name"),
        "has_meter": owner and queries.current_occupancy(owner),
        "feed_url": absolute_url(reverse("v1:feed-list"), request),
    }
    return render(request, f"meters/uploads/{'own' if owner else 'utility'}_files.html", context)


def upload(request: HttpRequest, owner: Owner, upload_id: int) -> HttpResponse:
    """Show an upload's step, and take the forms that say how to read it."""
    upload = get_object_or_404(_uploads(owner), pk=upload_id)
    if HtmxDetails(request):
        if not upload.is_busy:
            return HttpResponseClientRefresh()
        return render(request, "meters/uploads/_progress.html", {"upload": upload})
    sent = request.POST.get("form")
    forms = {
        name: form(request.POST if name == sent else None, upload)
        for name, form in FORMS.items()
        if name == "settings" or name in upload.preview
    }
    if sent in forms and (form := forms[sent]).is_valid():
        with show_refusal(request):
            operations.read_again(upload, **form.changes)
        return _go(request, "upload", upload.pk)
    report = upload.result.report if upload.result else upload.preview.get("report", {})
    context = {
        "owner": owner,
        "upload": upload,
        "forms": forms if upload.path.exists() and not is_closed() else {},
        "sent": sent,
        # None was found, or the one that nearly any bytes fit.
        "encoding_in_doubt": upload.preview.get("encoding") in ("", "windows-1252"),
        "left_out": _left_out(upload),
        "notes": [in_words(note) for note in upload.preview.get("notes", [])],
        "correctable": [Upload.Step.READY, Upload.Step.REFUSED, Upload.Step.FAILED],
        "report": report,
        "formats": [
            _(name) if name == OWN_DESCRIPTION else name for name in report.get("formats", [])
        ],
        "skipped": [in_words(reason) for reason in report.get("skipped", [])],
        "chart": (usage := upload.preview.get("usage")) and _chart(usage),
        "has_meter": owner and queries.current_occupancy(owner),
    }
    return render(request, "meters/uploads/page.html", context)


@require_POST
def confirm(request: HttpRequest, owner: Owner, upload_id: int, seen: int) -> HttpResponse:
    upload = get_object_or_404(_uploads(owner), pk=upload_id)
    if upload.state not in (Upload.Step.STORING, Upload.Step.STORED):  # or it was a double click
        with show_refusal(request):
            operations.confirm(upload, seen=seen, replaces="replace" in request.POST)
    return _go(request, "upload", upload.pk)


@require_POST
def discard(request: HttpRequest, owner: Owner, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(_uploads(owner), pk=upload_id)
    with show_refusal(request):
        operations.discard(upload, now=timezone.now())
        messages.success(request, _("The file was discarded, and nothing of it is stored."))
    return _go(request, "files")


@require_POST
def undo(request: HttpRequest, owner: Owner, import_id: int) -> HttpResponse:
    source = _import(owner, import_id)
    done = _("Undone. Any readings that it had replaced count again.")
    if not source.published_at:
        done = _("Discarded. The stored readings stay as they are.")
    with show_refusal(request):
        imports.undo(source, now=timezone.now())
        messages.success(request, done)
    return _go(request, "files")


@for_role(Role.OPERATOR)
@require_POST
def accept(request: HttpRequest, import_id: int) -> HttpResponse:
    with show_refusal(request):
        imports.accept(_import(None, import_id))
        messages.success(request, _("These readings count now. You can undo that in the log."))
    return redirect("utility:files")


@require_POST
def forget_mapping(request: HttpRequest, owner: Owner, mapping_id: int) -> HttpResponse:
    get_object_or_404(SavedMapping, owner=owner, pk=mapping_id).delete()
    messages.success(request, _("The description is forgotten. Its readings stay."))
    return _go(request, "files")


def _import(owner: Owner, number: int) -> Import:
    held = imports.held_imports().filter(owner=owner)
    return get_object_or_404(queries.import_log(owner) | held, pk=number)


def _uploads(owner: Owner) -> QuerySet[Upload]:
    kept = Upload.objects.filter(owner=owner).exclude(step=Upload.Step.DISCARDED)
    return kept.select_related("job", "result").order_by("-pk")


def _go(request: HttpRequest, page: str, *args: int) -> HttpResponse:
    """Redirect to a page of the same owner: the household's, or the utility's."""
    scope = request.resolver_match and request.resolver_match.namespace
    return redirect(f"{scope}:{page}", *args)


def _left_out(upload: Upload) -> list[str]:
    """Return the columns that look like energy, but that the description does not name."""
    mapping = upload.choices["mapping"] or {}
    taken = [*mapping.get("used", []), *mapping.get("sent_out", [])]
    return [name for name in upload.preview.get("table", {}).get("energy", []) if name not in taken]


def _chart(usage: dict[str, Any]) -> Chart:
    heading, spelling = (_("Month"), "M Y") if usage["by_month"] else (_("Day"), "j M Y")
    series = [Series(_("Used"), "bars", usage["import_kwh"])]
    if any(usage["export_kwh"]):
        series.append(Series(_("Sent to the grid"), "other bars", usage["export_kwh"]))
    labels = [written(date.fromisoformat(day), spelling) for day in usage["days"]]
    return Chart("preview", heading, labels, series, gaps=usage["gaps"])
