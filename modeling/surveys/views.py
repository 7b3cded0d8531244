"""The operator's pages for importing a survey tool's export."""

from collections import defaultdict
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from common.file_messages import in_words, size_in_words
from common.formatting import grouped
from common.refusals import show_refusal
from households.access import for_role
from households.models import Role
from modeling.models import SurveyUpload
from modeling.surveys import uploads
from modeling.surveys.exports.sheets import LIMITS, MAX_COLUMNS
from modeling.surveys.forms import ColumnForm, FileForm, PreviewForm

Step = SurveyUpload.Step

COLUMNS_ON_A_PAGE = 200  # each has up to four fields, and Django takes a thousand


@for_role(Role.OPERATOR)
def surveys(request: HttpRequest) -> HttpResponse:
    form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
    if form.is_valid():
        return redirect("survey", uploads.receive(**form.cleaned_data, now=timezone.now()).pk)
    context = {
        "form": form,
        "most_bytes": LIMITS.bytes,
        "most_size": size_in_words(LIMITS.bytes),
        "most_columns": grouped(MAX_COLUMNS),
        "most_cells": grouped(LIMITS.cells),
        "uploads": SurveyUpload.objects.only("name", "step", "created_at").order_by("-pk"),
    }
    return render(request, "modeling/surveys/surveys.html", context)


@for_role(Role.OPERATOR)
def survey(request: HttpRequest, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(SurveyUpload.objects.select_related("job"), pk=upload_id)
    is_working = upload.step in (Step.READING, Step.STORING)
    if HtmxDetails(request):
        if is_working and upload.job.is_unfinished:
            return render(request, "modeling/surveys/_progress.html", {"upload": upload})
        return HttpResponseClientRefresh()
    if upload.step == Step.CHOOSING or (upload.step == Step.READY and "column" in request.GET):
        return _choose_column(request, upload)
    if upload.step == Step.READY:
        return _preview(request, upload)
    if request.method == "POST":
        return redirect("survey", upload.pk)
    return _render(request, "outcome", upload, is_working=is_working and upload.job.is_unfinished)


@for_role(Role.OPERATOR)
@require_POST
def discard(request: HttpRequest, upload_id: int) -> HttpResponse:
    with show_refusal(request):
        uploads.discard(get_object_or_404(SurveyUpload, pk=upload_id))
    return redirect("surveys")


def _choose_column(request: HttpRequest, upload: SurveyUpload) -> HttpResponse:
    initial = {"seen": upload.job_id, "column": upload.household_column}
    form = ColumnForm(upload.candidates, request.POST or None, initial=initial)
    if form.is_valid():
        with show_refusal(request):
            given = form.cleaned_data
            uploads.choose_column(upload, given["column"], seen=given["seen"])
        return redirect("survey", upload.pk)
    return _render(request, "column", upload, form=form)


def _preview(request: HttpRequest, upload: SurveyUpload) -> HttpResponse:
    columns = upload.preview["columns"]
    never_stored = defaultdict(list)
    for column in columns:
        column["reason"] = in_words(column["reason"])
        if column["is_final"]:
            never_stored[column["reason"]].append(column["title"])
    open_to_change = [column for column in columns if not column["is_final"]]
    page = Paginator(open_to_change, COLUMNS_ON_A_PAGE).get_page(request.GET.get("page"))
    form = PreviewForm(list(page), request.POST or None, initial={"seen": upload.job_id})
    if form.is_valid():
        corrections, seen = form.corrections(), form.cleaned_data["seen"]
        # Corrections are always shown before they are stored, whichever button was pressed.
        is_confirmed = "store" in request.POST and not corrections
        if is_confirmed and not form.cleaned_data["has_consent"]:
            form.add_error("has_consent", _("Import only households that have agreed."))
        else:
            with show_refusal(request):
                if is_confirmed:
                    uploads.confirm(upload, seen=seen)
                else:
                    uploads.correct(upload, corrections, seen=seen)
            return redirect(request.get_full_path())
    shown = {"form": form, "page": page, "never_stored": dict(never_stored)}
    return _render(request, "preview", upload, **shown)


def _render(request: HttpRequest, name: str, upload: SurveyUpload, **context: Any) -> HttpResponse:
    context |= {
        "upload": upload,
        "problem": in_words(upload.problem),
        "notes": [in_words(note) for note in upload.preview.get("notes", [])],
    }
    return render(request, f"modeling/surveys/{name}.html", context)
