"""Refusing changes to a closed study. What is not named here is refused, also a new page."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails
from rest_framework.permissions import SAFE_METHODS

from households.study.operations import CLOSED, is_closed

SIGNING_IN = ("account_", "mfa_")
STILL_WRITABLE = {
    # A household's rights.
    *["download_own_data", "move_out", "withdraw_own", "delete_own"],
    *["language", "what_if", "subscribe", "unsubscribe", "api_tokens", "revoke_token", "demo"],
    # Or an alert would lead the usage page until the purge.
    *["dismiss_alert", "v1:dismiss_alert"],
    # Analysts go on until the purge.
    *["analyses", "cancel_analysis", "repeat_analysis", "delete_analysis", "groups", "exports"],
    *["v1:analysis-list", "v1:analysis-cancel", "v1:analysis-repeat"],
    *["v1:grouping-list", "v1:export-list"],
    *["networks", "cancel_comparison", "forecast_network", "cancel_forecast_network"],
    *["savings_lists", "v1:savings-list"],
    # So does the operator.
    *["checklist", "close_study", "study_settings", "send_test_mail", "cancel_job"],
    *["people", "person", "reset_link", "drop_second_factor"],
    *["withdraw", "delete_person", "erase_meter", "meter", "cancel_link", "reopen_link"],
    "discard_survey",
}
ONLY_FOR_WRITING = {
    *["answer", "answer_question", "report_question", "ask", "quiz", "take_part"],
    *["consent", "link_meter", "own:files", "typed", "v1:question-next"],
    *["add_question", "add_tip", "edit_tip", "decide_on_guesses", "new_trial", "edit_trial"],
    *["letters", "print_letters", "letters_csv", "surveys", "survey", "find_town"],
    *["edit_change", "date_tip"],
    *["mailings", "print_reports", "reports_csv"],
    *["same_as_starter", "compare", "translate"],
    "utility_meter",
    *["add_tariff", "add_prices", "edit_prices", "add_own_prices", "edit_own_prices"],
}


def can_post(name: str) -> bool:
    """Say whether the URL of this name takes a form now. Templates ask before they show one."""
    return name in STILL_WRITABLE or name.startswith(SIGNING_IN) or not is_closed()


def can_open(name: str) -> bool:
    """Say whether the URL of this name shows its page now. Templates ask before they link to it."""
    return name not in ONLY_FOR_WRITING or not is_closed()


class ClosedStudyMiddleware(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *arguments: Any
    ) -> HttpResponse | None:
        name = request.resolver_match.view_name if request.resolver_match else ""
        only_reads = request.method in SAFE_METHODS
        if can_open(name) if only_reads else can_post(name):
            return None
        if name.startswith("v1:"):
            return JsonResponse({"detail": CLOSED}, status=403)
        if HtmxDetails(request):
            return HttpResponseClientRefresh()
        return render(request, "energyminder/setup/closed.html", status=200 if only_reads else 403)
