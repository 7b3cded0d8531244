"""Links that open the site in one language, such as /fr/join/K7M-2XP-4RT/ on a letter."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_safe

from households.queries import current_study


def in_language(path: str, language: str) -> str:
    """Return the path that opens this one in a language. A study with only one needs none."""
    offered = current_study().languages
    return f"/{language}{path}" if language in offered and len(offered) > 1 else path


@login_not_required
@require_safe
def open_in_language(request: HttpRequest, language: str, path: str) -> HttpResponse:
    """Choose the language for this browser. Whoever is signed in keeps their own choice."""
    target = request.get_full_path().removeprefix(f"/{language}")
    if not url_has_allowed_host_and_scheme(target, allowed_hosts=None):
        raise Http404
    response = HttpResponseRedirect(target)
    if language in current_study().languages:  # a letter outlasts a language that is dropped
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME,
            language,
            max_age=settings.LANGUAGE_COOKIE_AGE,
            secure=settings.LANGUAGE_COOKIE_SECURE,
            httponly=settings.LANGUAGE_COOKIE_HTTPONLY,
            samesite=settings.LANGUAGE_COOKIE_SAMESITE,
        )
    return response
