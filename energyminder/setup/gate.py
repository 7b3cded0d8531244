"""A closed study changes no more. What is not named here is refused, also a page added later."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRefresh
from rest_framework.permissions import SAFE_METHODS

from households.lifecycle import refuse_if_closed
from households.queries import current_study

SIGNING_IN = ("account_", "mfa_")
STILL_WRITABLE = {
    # A household's rights.
    *["download_own_data", "move_out", "withdraw_own", "delete_own", "take_back", "undo"],
    *["what_if", "subscribe", "unsubscribe", "api_tokens", "revoke_token", "demo"],
    # Analysts go on until the purge.
    *["analyses", "cancel_analysis", "repeat_analysis", "groups", "exports"],
    *["v1:analysis-list", "v1:analysis-cancel", "v1:analysis-repeat"],
    *["v1:grouping-list", "v1:export-list"],
    # So does the operator.
    *["checklist", "close_study", "study_settings", "send_test_mail", "cancel_job"],
    *["people", "person", "reset_link", "drop_second_factor"],
    *["withdraw", "delete_person", "erase_meter", "meter", "cancel_link", "reopen_link"],
}
ONLY_FOR_WRITING = {
    *["answer", "answer_question", "report_question", "ask", "quiz"],
    *["consent", "link_meter", "own:files", "typed", "v1:question-next"],
    *["add_question", "add_tip", "new_trial", "letters", "print_letters", "letters_csv"],
}


class ClosedStudyMiddleware(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *arguments: Any
    ) -> HttpResponse | None:
        name = request.resolver_match.view_name if request.resolver_match else ""
        writes = request.method not in SAFE_METHODS or name in ONLY_FOR_WRITING
        if not writes or name in STILL_WRITABLE or name.startswith(SIGNING_IN):
            return None
        try:
            refuse_if_closed(current_study())
        except ValidationError as error:
            if name.startswith("v1:"):
                return JsonResponse({"detail": error.messages[0]}, status=403)
            if "HX-Request" in request.headers:
                return HttpResponseClientRefresh()
            status = 200 if request.method in SAFE_METHODS else 403
            return render(request, "site/closed.html", status=status)
        return None
