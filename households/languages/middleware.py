"""Answering each request in the reader's language."""

from django.http import HttpRequest, HttpResponse
from django.utils import translation

from common.formatting import active_language
from households.languages import operations, queries
from households.middleware import Handler
from households.models import User
from households.queries import current_study


def language_middleware(get_response: Handler) -> Handler:
    """Activate one of the study's languages. Django's own middleware knows only the site's."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with translation.override(_language_for(request)):
            response = get_response(request)
            response.setdefault("Content-Language", active_language())
        return response

    return middleware


def _language_for(request: HttpRequest) -> str:
    offered = current_study().languages
    if len(offered) == 1:
        return queries.main_language()
    if not isinstance(user := request.user, User):
        return queries.language_of_browser(request)
    if user.language not in offered:
        operations.remember(user, queries.language_of_browser(request))  # for their emails
    return user.language
