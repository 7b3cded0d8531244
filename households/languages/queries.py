"""Which of the study's languages someone reads."""

from collections.abc import Iterator

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation.trans_real import parse_accept_lang_header

from households.models import Study, User
from households.queries import current_study


def main_language() -> str:
    return next(iter(current_study().languages))


def chosen_languages() -> list[str]:
    """Return the study's languages without making its row, as while `migrate` adds the starters."""
    return list((Study.objects.first() or Study()).languages)


def name_of(language: str) -> str:
    """Return a language's name for itself, such as Deutsch."""
    return dict(settings.LANGUAGES).get(language, language)


def language_of(user: User | None) -> str:
    """Return the user's choice while the study offers it, and otherwise the main language."""
    return _first_offered(user.language if user else "")


def language_of_browser(request: HttpRequest) -> str:
    """Return the choice made in this browser, or else the best that its settings ask for."""
    return _first_offered(request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, ""), *_asked(request))


def _asked(request: HttpRequest) -> Iterator[str]:
    for language, weight in parse_accept_lang_header(request.headers.get("Accept-Language", "")):
        if weight:
            yield from (language, language.partition("-")[0])


def _first_offered(*wanted: str) -> str:
    offered = current_study().languages
    return next(language for language in (*wanted, *offered) if language in offered)
