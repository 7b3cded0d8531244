"""A household's tips, and the moderators' library."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from audits.costs.comparison import comparison_of
from audits.costs.queries import prices_of
from audits.day.queries import day_of, show_day
from audits.models import Tip, TipMark
from audits.summary.queries import summary_of
from audits.tips import conditions, operations, queries
from audits.tips.forms import TipForm
from audits.tips.ranking import apart
from common.formatting import active_language
from common.pagination import SearchForm, page_of
from households.access import for_household, for_role
from households.admission.queries import admitted
from households.models import Household, Role
from households.queries import current_study
from meters.usage.household import readings_of
from tariffs.queries import offered


@for_household
def my_tips(request: HttpRequest, household: Household) -> HttpResponse:
    ranked = queries.fitting(household, show_day(household, now=timezone.now()))
    habits, investments = apart(ranked)
    summary = summary_of(household)
    context = {
        "first": next(iter(ranked), None),
        "habits": habits,
        "investments": investments,
        "has_readings": readings_of(household).span(),
        "is_summarised": summary is not None,
        "is_net_metered": summary and summary.is_net_metered,
        "lacks_prices": not prices_of(household) and any(each.has_figure for each in ranked),
        "tariffs": comparison_of(household) if prices_of(household) and offered() else None,
        "has_ifs": any(each.doubts for each in ranked),
        "marks": queries.marks_of(household),
    }
    return render(request, "audits/tips/mine.html", context)


@for_household
@require_POST
def mark(request: HttpRequest, household: Household, tip_id: int) -> HttpResponse:
    tip = queries.markable(household).filter(pk=tip_id).first()
    state = request.POST.get("state")
    if state not in ["", *TipMark.State.values]:
        raise BadRequest("Unknown state")
    marked = tip and operations.mark(household, tip, state, now=timezone.now())
    if not HtmxDetails(request):
        return redirect("my_tips")
    if tip is None:  # it was withdrawn while the page was open
        return HttpResponseClientRefresh()
    context = {"tip": tip, "mark": marked, "holds_page": marked}
    if HtmxDetails(request).current_url_abs_path != reverse("my_tips"):
        return render(request, "audits/tips/_mark.html", context)
    first = next(iter(queries.fitting(household, day_of(household))), None)
    return render(request, "audits/tips/_after_marking.html", context | {"first": first})


@for_role(Role.MODERATOR)
def library(request: HttpRequest) -> HttpResponse:
    search = SearchForm(request.GET).words
    counts = {
        state: Count("marks", filter=Q(marks__state=state, marks__household__in=admitted()))
        for state in TipMark.State.values
    }
    page = page_of(request, queries.matching(search).annotate(**counts).order_by("-pk"))
    context = {
        "page": page,
        "rows": [
            (tip, conditions.in_words(tip), conditions.is_broken(tip), _missing(tip))
            for tip in page
        ],
        "search": search,
        "without_tips": queries.questions_without_tips(),
    }
    return render(request, "audits/tips/library.html", context)


@for_role(Role.MODERATOR)
def edit(request: HttpRequest, tip_id: int | None = None) -> HttpResponse:
    if tip_id is None:
        tip = Tip(language=active_language())
    else:
        tip = get_object_or_404(queries.all_tips(), pk=tip_id)
    data = request.POST if request.method == "POST" else None
    form = TipForm(data, instance=tip, tie=request.GET.get("tie", ""))
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved: “%(text)s”") % {"text": tip.worded.title})
        return redirect("tips")
    return render(request, "audits/tips/edit.html", {"form": form, "tip": tip})


def _missing(tip: Tip) -> list[str]:
    """Name the study's languages in which no household is shown this tip."""
    return [name for code, name in current_study().languages.items() if code not in tip.wordings]
