"""Switching language."""

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.views import i18n
from django.views.decorators.http import require_POST

from households.languages import operations
from households.models import User
from households.queries import current_study


@login_not_required
@require_POST
def choose_language(request: HttpRequest) -> HttpResponse:
    """Keep the choice in the account and in the browser, and go back to the page."""
    if (language := request.POST.get("language", "")) not in current_study().languages:
        raise BadRequest
    if isinstance(request.user, User):
        operations.remember(request.user, language)
    return i18n.set_language(request)
