"""Noticing that a household has come back, on whichever page."""

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django_htmx.middleware import HtmxDetails

from audits.milestones import operations
from households.middleware import Handler
from households.queries import household_of


def visit_middleware(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if _is_visit(request, response) and (household := household_of(request.user)):
            operations.note_visit(household, request.session, now=timezone.now())
        return response

    return middleware


def _is_visit(request: HttpRequest, response: HttpResponse) -> bool:
    """Say whether someone opened a page. A tab that was left open fetches itself, by htmx."""
    is_page = response.status_code == 200 and "text/html" in response.get("Content-Type", "")
    return request.method == "GET" and is_page and not HtmxDetails(request)
