"""The language of an error page that comes before the study's languages are known."""

from django.http import HttpRequest, HttpResponse
from django.utils import translation

from households.middleware import Handler


def browser_language_middleware(get_response: Handler) -> Handler:
    """Go by the browser alone, which takes no database, until a later middleware knows better."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with translation.override(translation.get_language_from_request(request)):
            return get_response(request)

    return middleware
