"""allauth's hooks for the utility's sign-in."""

import logging
from typing import Any

from allauth.core import context
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from allauth.socialaccount.providers.base import AuthError, AuthProcess
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from common.refusals import show_refusal
from energyminder.sign_in import confirming, operations, queries
from households.accounts.adapters import AccountAdapter
from households.models import Household, User
from households.queries import household_of
from households.study.operations import is_closed
from meters.models import Occupancy
from meters.queries import current_occupancy

logger = logging.getLogger(__name__)


class CustomerAdapter(AccountAdapter):
    """The site's accounts, of which some have the utility's sign-in and no password."""

    def get_reauthentication_methods(self, user: User) -> list[dict[str, str]]:
        """Offer the utility only to those with neither a password nor a second factor."""
        by_utility = {
            "id": confirming.METHOD,
            "description": _("Sign in again"),
            "url": reverse("account_utility_confirm"),
        }
        return super().get_reauthentication_methods(user) or [by_utility]

    def is_reauthentication_required(self, **details: Any) -> bool:
        is_confirmed = context.request is not None and confirming.is_recent(context.request)
        return not is_confirmed and super().is_reauthentication_required(**details)

    def post_login(self, request: HttpRequest, user: User, **details: Any) -> HttpResponse:
        """Lead a customer to their meter if that needs them. Any second factor has been given."""
        response = super().post_login(request, user, **details)
        if queries.customer_of(user) and (household := household_of(user)) and not is_closed():
            if left := operations.follow_claim(household, now=timezone.now()):
                _say_unlinked(request, left)
            if _meter_needs_a_look(household, is_new=details["signup"]):
                response["Location"] = reverse("utility_meter")
        return response


def _say_unlinked(request: HttpRequest, left: Occupancy) -> None:
    said = _(
        "%(name)s no longer names meter %(id)s for you, so we have unlinked it. You keep your "
        "earlier readings. If you still live there, tell the people who run the study."
    )
    messages.info(request, said % {"name": settings.OIDC["NAME"], "id": left.meter.identifier})


def _meter_needs_a_look(household: Household, *, is_new: bool) -> bool:
    named = queries.named_meters(household, now=timezone.now()) or []
    if occupancy := current_occupancy(household):
        return queries.seems_left(occupancy, named)
    return is_new or any(not each.obstacle for each in named)


class UtilityAdapter(DefaultSocialAccountAdapter):
    def get_provider(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        from energyminder.sign_in.provider import Utility

        return Utility(request)

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        sociallogin.token = None  # or it would wait in the session during a sign-up
        process = sociallogin.state["process"]
        user = request.user if process == AuthProcess.CONNECT else sociallogin.user
        if isinstance(user, User) and user.roles:
            # Or whoever runs the provider could act as the study's staff.
            raise ImmediateHttpResponse(failure(request, "staff", status=403))
        if process == AuthProcess.REDIRECT:
            with show_refusal(request):
                confirming.accept(request, sociallogin)

    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> User:
        """Keep only the address in the form. allauth would prefer the provider's."""
        sociallogin.email_addresses = [
            each for each in sociallogin.email_addresses if each.email == form.cleaned_data["email"]
        ]
        return super().save_user(request, sociallogin, form)

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: SocialAccount) -> str:
        return reverse("account")

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: Any,
        error: str | None = None,
        exception: Exception | None = None,
        extra_context: dict[str, Any] | None = None,
    ) -> None:
        if error == AuthError.CANCELLED:
            messages.info(request, _("You did not sign in, and nothing has changed."))
            page = "account" if request.user.is_authenticated else "account_login"
            raise ImmediateHttpResponse(redirect(page))
        if "state" not in (extra_context or {}):
            raise ImmediateHttpResponse(failure(request, "expired", status=400))
        raise ImmediateHttpResponse(provider_failure(request, exception))


def provider_failure(request: HttpRequest, error: Exception | None) -> HttpResponse:
    """Log what was wrong with the provider's answer, and return the page that says so."""
    logger.error("The utility's sign-in failed at %s", error or "authorisation: it was refused")
    return failure(request, "provider", status=502)


def failure(request: HttpRequest, cause: str, *, status: int) -> HttpResponse:
    return render(request, "energyminder/sign_in/failed.html", {"cause": cause}, status=status)
