"""Signing in at the utility again, where anyone else would be asked for their password."""

import time

from allauth.account import app_settings
from allauth.account.authentication import get_authentication_records
from allauth.account.internal.flows.login import record_authentication
from allauth.socialaccount.models import SocialLogin
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _

from energyminder.sign_in import claims

METHOD = "utility"
AFRESH = {"prompt": "login", "max_age": "0"}  # or the provider's own session would be enough


def accept(request: HttpRequest, login: SocialLogin) -> None:
    """Note that the user has proved who they are. Refuse another customer, and an old sign-in."""
    if login.user != request.user:
        raise ValidationError(_("That was another customer's account. Please use your own."))
    if login.state["auth_time"] < login.state["started_at"] - claims.CLOCK_ERROR:
        cause = _("%(name)s did not confirm that you have just signed in.")
        raise ValidationError(cause % {"name": login.provider.name})
    record_authentication(request, login.user, METHOD, reauthenticated=True)


def is_recent(request: HttpRequest) -> bool:
    """Say whether they did so within the time for which a password would count."""
    since = time.time() - app_settings.REAUTHENTICATION_TIMEOUT
    records = get_authentication_records(request, request.user)
    return any(each["method"] == METHOD and each["at"] > since for each in records)
